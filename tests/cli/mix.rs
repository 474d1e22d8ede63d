//! `koga mix`: the shares, the agreement, and the mates that one source misses.

use serde_json::{Value, json};

use crate::support::{
    Fault, FaultyEngine, Output, QUICK, SHORT_GAMES, Sandbox, game, game_from, wait_until,
};

const CONFIRM: &str = "mix --confirm --workers 1 --max-nodes 150000";

/// Four games with a mate that only one source sees. The last has none, and is not soon exhausted.
fn with_lone_mates() -> Sandbox {
    let games = [
        game("theymiss", "1. f3 {[%eval -0.7]} e5 {[%eval -0.7]} 2. g4 {[%eval -3.0]} Qh4#"),
        game_from("we0miss0", "6k1/8/8/3K4/8/8/8/R7 w - - 0 1", "1. Ke5 {[%eval #5]}"),
        game_from("deaddraw", "8/8/8/8/8/k7/P7/K7 w - - 95 80", "80. Kb1 {[%eval #5]}"),
        game("openplay", "1. d4 {[%eval #-40]}"),
    ];
    let sandbox = Sandbox::with_games(&games.concat());
    sandbox.koga("run games.pgn --nodes 30 --no-recheck");
    sandbox
}

fn counts(mix: &Value) -> [u64; 4] {
    ["real", "no_mate", "cut_off", "not_searched"].map(|k| mix["lone_mates"][k].as_u64().unwrap())
}

fn confirmations(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.sql("select * from confirmations order by game_id, ply")
}

#[test]
fn the_shares_follow_month_speed_player_and_analysis() {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox.koga(&format!("run games.pgn {QUICK}"));
    let later = game("lichess1", "1. e4 {[%eval 0.2]} e5 {[%eval 0.2]} 2. Nf3 {[%eval 0.2]}");
    let later = later.replace("2025.01", "2025.02").replace("300+0", "900+0");
    sandbox.write("later.pgn", later.replace("\"a\"", "\"A2\"").replace("\"b\"", "\"c\""));
    sandbox.koga("run later.pgn --no-engine");
    sandbox.koga("players --alias a A2");

    let mix = sandbox.json("mix");
    let games =
        json!({"total": 4, "koga": 3, "lichess": 1, "koga_share": 0.75, "lichess_share": 0.25});
    assert_eq!(mix["all"]["games"], games);
    assert_eq!(mix["all"]["moves"]["koga_share"], 21.0 / 24.0);
    assert_eq!(mix["all"]["cards"]["koga"], sandbox.count("cards where default_view"));
    let split = |by: &str, unit: &str| -> Value {
        let groups = mix[by].as_array().unwrap().iter();
        groups.map(|g| json!([g["name"], g[unit]["koga"], g[unit]["lichess"]])).collect()
    };
    assert_eq!(split("by_month", "games"), json!([["2025-01", 3, 0], ["2025-02", 0, 1]]));
    assert_eq!(split("by_speed", "moves"), json!([["blitz", 21, 0], ["rapid", 0, 3]]));
    assert_eq!(split("by_player", "games"), json!([["a", 3, 1], ["b", 3, 0], ["c", 0, 1]]));
    assert_eq!(split("by_player", "moves"), json!([["a", 11, 2], ["b", 10, 0], ["c", 0, 1]]));
    assert_eq!([&mix["analyses"][0]["games_in_run"], &mix["analyses"][1]["games_in_run"]], [3, 1]);
    sandbox
        .koga("mix --by-player --limit 1")
        .prints("75.0%")
        .prints("2 more players")
        .prints("No game has both");
    assert!(!sandbox.koga("mix --limit 1").stdout.contains("more players"));
}

#[test]
fn a_gap_between_the_rates_of_cards_is_named_with_what_closes_it() {
    // Lichess's scores show the drop, but only a line shows that the bishop is lost.
    let moves = "1. e4 {[%eval 0.2]} e5 {[%eval 0.2]} 2. Ba6 {[%eval -2.9]} h6 {[%eval 0.2]}";
    let one = |number: u32| {
        let white = if number < 20 { "\"ours\"" } else { "\"theirs\"" };
        game(&format!("game{number:04}"), moves).replace("\"a\"", white)
    };
    let sandbox = Sandbox::with_games(&(0..40).map(one).collect::<String>());
    sandbox.write("club.txt", "ours\ntheirs\n");
    sandbox.koga("run games.pgn --no-engine");
    let rates = || sandbox.json("mix --players club.txt")["card_rates"].clone();
    assert_eq!(rates()["differ"], Value::Null);

    sandbox.koga("analyze --pipeline fast --nodes 2500 --workers 1 --player ours");
    sandbox.koga("classify");
    let cards =
        |rates: &Value| [0, 1, 2].map(|row| rates["rows"][row]["blunders"].as_u64().unwrap());
    assert_eq!((cards(&rates()), &rates()["differ"]), ([20, 0, 0], &json!(true)));
    sandbox
        .koga("mix --players club.txt")
        .prints("different rates")
        .prints("adds them to 20 games");

    sandbox.koga("analyze --pipeline lines --nodes 500 --workers 1 --player theirs");
    sandbox.koga("classify");
    assert_eq!((cards(&rates()), &rates()["differ"]), ([20, 20, 0], &json!(false)));
}

#[test]
fn the_agreement_is_that_of_two_runs_side_by_side() {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify");
    sandbox.koga("classify --name theirs --evals lichess");
    let both = &sandbox.json("mix")["both"];
    assert_eq!(*both, sandbox.json("mix --run theirs")["both"]);

    let overlap = |test: &str| {
        let (a, b) = (format!("a.{test}"), format!("b.{test}"));
        format!("{{koga: count_if({a}), lichess: count_if({b}), 'both': count_if({a} and {b})}}")
    };
    let moves = sandbox.sql(&format!(
        "select count(*) as moves, count_if(a.mark = b.mark) as same, {} as blunder, {} as cards \
         from moves a join theirs_moves b using (game_id, ply) \
         where b.win_before is not null and b.win_after is not null",
        overlap("mark = 'blunder'"),
        overlap("blunders_tab"),
    ));
    assert_eq!([&both["moves"], &both["marks"]["same"]], [&moves[0]["moves"], &moves[0]["same"]]);
    for key in ["koga", "lichess", "both"] {
        assert_eq!(both["marks"]["blunder"][key], moves[0]["blunder"][key]);
        assert_eq!(both["cards"]["blunders"][key], moves[0]["cards"][key]);
    }
    assert!(both["marks"]["blunder"]["both"].as_u64() > Some(0));

    let cp =
        |t: &str| format!("coalesce(1000 * sign({t}.mate), greatest(-1000, least(1000, {t}.cp)))");
    let evals = sandbox.sql(&format!(
        "select count(*) as n, avg(abs({} - {})) as mean from evals a join evals b \
         using (game_id, ply) where a.source = 'koga' and b.source = 'lichess' and a.nodes > 0 \
         and coalesce(b.cp, b.mate) is not null",
        cp("a"),
        cp("b"),
    ));
    assert_eq!(
        [&both["positions"], &both["cp_difference"]["mean"]],
        [&evals[0]["n"], &evals[0]["mean"]]
    );
}

#[test]
fn confirming_says_who_missed_a_real_mate_and_what_was_cut_off() {
    let sandbox = with_lone_mates();
    let mix = sandbox.json("mix");
    assert_eq!(counts(&mix), [0, 0, 0, 4]);
    assert_eq!(mix["lone_mates"]["seen_only_by"], json!({"koga": 1, "lichess": 3}));
    assert_eq!(mix["lone_mates"]["positions"][0]["koga"], json!({"cp": null, "mate": -1}));

    let text = sandbox.koga(CONFIRM).prints("Real mates: 2. koga missed 1, and Lichess 1.");
    text.prints("No mate found at depth 30: 1.").prints("Cut off before depth 30: 1.");
    assert_eq!(sandbox.count("confirmations where finding = 'no_mate' and depth = 30"), 1);
    assert_eq!(counts(&sandbox.json("mix --limit 1")), [2, 1, 1, 0]);
    assert_eq!(sandbox.json(CONFIRM)["confirm"]["searched"], 0);
    assert_eq!(sandbox.json("mix --confirm --max-nodes 150001")["confirm"]["searched"], 1);
    assert_eq!(sandbox.count("confirmations"), 4);
}

#[test]
fn a_killed_search_goes_on_to_the_same_rows() {
    let (clean, sandbox) = (with_lone_mates(), with_lone_mates());
    clean.koga(&CONFIRM.replace("--workers 1", "--workers 2"));
    let engine = FaultyEngine::always(Fault::Hang, "d2d4");
    let mut koga = engine.serve(sandbox.command(CONFIRM)).spawn().unwrap();
    wait_until("the last search hangs", || engine.has_failed());
    koga.kill().unwrap();
    koga.wait().unwrap();
    wait_until("the engines are gone", || engine.alive() == 0);
    assert_eq!(sandbox.json(CONFIRM)["confirm"]["searched"], 1);
    assert_eq!(confirmations(&sandbox), confirmations(&clean));
}

#[test]
fn a_position_that_breaks_the_engine_stays_unsearched() {
    let (sandbox, engine) = (with_lone_mates(), FaultyEngine::always(Fault::Crash, "g2g4"));
    let attempt = || Output::of(&mut engine.serve(sandbox.command(CONFIRM)));
    attempt().exits(0).warns("theymiss#3: the engine stopped").prints("Not searched yet: 1.");
    attempt().exits(1).warns("the engine failed on every position");
}

#[test]
fn a_replaced_game_loses_its_confirmations() {
    let sandbox = with_lone_mates();
    sandbox.koga("mix --confirm --max-nodes 100");
    sandbox.write("games.pgn", game("openplay", "1. d4 d5"));
    sandbox.koga("import games.pgn");
    assert_eq!(sandbox.count("confirmations where game_id = 'openplay'"), 0);
    assert_eq!(sandbox.count("confirmations"), 3);
}

#[test]
fn the_search_flags_need_confirm_and_time_can_run_out() {
    let sandbox = with_lone_mates();
    sandbox.attempt("mix --max-nodes 5").exits(2).warns("--confirm");
    sandbox.attempt("mix --confirm --max-nodes 0").exits(2);
    sandbox.koga("mix --confirm --max-time 0").prints("Not searched yet: 4.");
    assert_eq!(sandbox.count("confirmations"), 0);
}
