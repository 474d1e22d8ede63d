//! `koga cards`: each filter and order gives what the same question gives in SQL.

use serde_json::{Value, json};

use crate::support::{Output, SAMPLE, Sandbox, game, game_from};

const BY_DATE: &str = "date desc, time desc, game_id, ply";

/// The sample games, and two older ones that miss a fork: with 5 seconds left, and of a pawn.
fn classified() -> Sandbox {
    let missed_fork = game_from(
        "missfork",
        "r4k2/pp3ppp/8/3N4/8/8/PP3PPP/6K1 b - - 0 30",
        "30... Ke8 { [%eval 3.0] [%clk 0:01:00] } 31. h3?? { Blunder. Nc7+ was best. } \
         { [%eval -4.0] [%clk 0:00:05] } (31. Nc7+ Kd7 32. Nxa8 Kc6 33. Kf1)",
    );
    let pawn_fork = game_from(
        "pawnfork",
        "5k2/8/8/8/4p3/8/8/3Q2K1 b - - 0 30",
        "30... Ke8 { [%eval 2.0] [%clk 0:01:00] } 31. Kh1? { Mistake. Qa4+ was best. } \
         { [%eval 0.0] [%clk 0:00:50] } (31. Qa4+ Kd8 32. Qxe4 Kd7)",
    );
    let sandbox = Sandbox::with_games(&(missed_fork + &pawn_fork + SAMPLE));
    sandbox.koga("run games.pgn --no-engine");
    sandbox
}

fn listed(sandbox: &Sandbox, args: &str) -> Value {
    let list = sandbox.json(&format!("cards {args}"));
    list["cards"].as_array().unwrap().iter().map(|c| json!([c["game_id"], c["ply"]])).collect()
}

fn select(condition: &str, order: &str) -> String {
    format!(
        "(select list(json_array(game_id, ply) order by {order}) from cards
          where tab = 'tactics' and default_view and ({condition}))"
    )
}

#[test]
fn each_filter_keeps_the_cards_that_it_names() {
    let filters = [
        ("", "true"),
        ("--player majedd1414", "player = 'Majedd1414'"),
        ("--game https://lichess.org/oBJ0oVy6", "game_id = 'oBJ0oVy6'"),
        ("--min-clock 95", "clock >= 95"),
        ("--max-clock 1:35", "clock <= 95"),
        ("--no-time-trouble", "clock >= 20"),
        ("--motif fork", "motif = 'fork'"),
        ("--motif fork --motif skewer", "motif in ('fork', 'skewer')"),
        ("--phase opening,endgame", "phase != 'middlegame'"),
        ("--cause Fork", "coalesce(cause, motif) = 'fork'"),
        ("--cause free-piece,fork", "coalesce(cause, motif) in ('free_piece', 'fork')"),
        (
            "--opening B00-C99",
            "game_id in (select game_id from games where (tags->>'ECO') between 'B00' and 'C99')",
        ),
        ("--punished", "punished"),
        ("--missed", "not punished"),
        ("--reply-played", "reply_played"),
        ("--confirmed", "confirmed"),
        ("--no-pawn-targets", "not pawn_target"),
        ("--speed rapid", "speed = 'rapid'"),
        ("--since 2025-05-01", "date >= '2025-05-01'"),
        ("--until 2025-01-01", "date <= '2025-01-01'"),
        ("--motif fork --speed blitz", "motif = 'fork' and speed = 'blitz'"),
    ];
    let sandbox = classified();
    let lists = filters.map(|(_, condition)| select(condition, BY_DATE)).join(", ");
    let expected = &sandbox.sql(&format!("select [{lists}] as lists"))[0]["lists"];
    for (index, (flags, _)) in filters.iter().enumerate() {
        assert_eq!(listed(&sandbox, &format!("tactics {flags}")), expected[index], "{flags}");
        assert!(index == 0 || expected[index] != expected[0], "{flags} has nothing to hide");
    }
}

#[test]
fn a_cause_lists_the_cards_that_it_heads() {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify");
    let heading = "coalesce(cause, motif, if(punished, 'lost_material', 'missed_material'))";
    let causes = sandbox.sql(&format!(
        "select {heading} as key, count(*) as cards from cards where tab = 'blunders' group by all"
    ));
    assert!(causes.len() > 3);
    for cause in causes {
        let typed = cause["key"].as_str().unwrap().replace('_', " ").to_uppercase();
        let mut command = sandbox.command("cards blunders --json --cause");
        assert_eq!(Output::of(command.arg(&typed)).json()["total"], cause["cards"], "{typed}");
    }
    sandbox.attempt("cards blunders --cause luck").exits(2).warns("hung_piece, ignored_threat");
}

#[test]
fn the_limit_comes_after_the_sort() {
    let sandbox = classified();
    let query = format!("select {} as list", select("true", "win_before - win_after desc"));
    let expected = sandbox.sql(&query)[0]["list"].as_array().unwrap().clone();
    assert_eq!(listed(&sandbox, "tactics --sort cost"), json!(expected));
    assert_eq!(listed(&sandbox, "tactics --sort cost --limit 2"), json!(expected[..2]));

    let text = sandbox.koga("cards tactics --limit 2");
    let text = text.prints(&format!("{} cards, of which the first 2", expected.len()));
    assert_eq!(text.stdout.matches("win chance").count(), 2);
}

#[test]
fn a_deep_tactic_is_listed_only_on_request() {
    let sandbox = Sandbox::with_games(&game_from(
        "mateintw",
        "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 b - - 0 30",
        "30... Rb8 { [%eval #2] } 31. g4?? { Lost forced checkmate sequence. Re8+ was best. } \
         { [%eval 0.0] } (31. Re8+ Rxe8 32. Rxe8#)",
    ));
    // With this, a mate in 2 has depth 2.
    sandbox.write("deep.toml", "[tabs]\nshallow_mate_moves = 1\n");
    sandbox.koga("run games.pgn --no-engine --rules deep.toml");
    assert_eq!(listed(&sandbox, "tactics"), json!([]));
    assert_eq!(listed(&sandbox, "tactics --depth 1"), json!([]));
    assert_eq!(listed(&sandbox, "tactics --depth 2"), json!([["mateintw", 2]]));
}

#[test]
fn a_run_without_confirmations_is_renewed_before_it_is_filtered_by_them() {
    let sandbox = Sandbox::with_format_1();
    let cards = "blunders --run released";
    sandbox.attempt(&format!("cards {cards} --confirmed")).exits(2).warns("--name released");
    let before = listed(&sandbox, cards);
    sandbox.koga("classify --name released");
    assert_eq!(listed(&sandbox, cards), before);
    assert_eq!(sandbox.count("released_cards where confirmed is null"), 0);
    assert_ne!(listed(&sandbox, &format!("{cards} --confirmed")), json!([]));
}

#[test]
fn an_empty_list_says_that_the_players_game_lacks_lines() {
    let moves =
        "1. e4 { [%eval 0.2] } e5 { [%eval 0.2] } 2. Nf3 { [%eval 0.2] } Qh4 { [%eval 9.0] }";
    let sandbox = Sandbox::with_games(&game("hangsque", moves));
    sandbox.koga("run games.pgn --no-engine");
    sandbox
        .koga("cards blunders --player b")
        .prints("0 cards")
        .prints("1 game has no engine lines");
}
