//! The library's public API, against the command.

use koga::{Classification, Eval, Game, Rules};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::{SAMPLE, Sandbox, game};

const STRICT: &str = "big_drop = 15\nenough_points = 3\nblunder = 25\n";

/// Each sample game with its id.
fn sample_games() -> Vec<(String, Game)> {
    let texts = SAMPLE.split("[Event ").skip(1).map(|rest| format!("[Event {rest}"));
    let id =
        |text: &str| text.split_once("[Site \"https://lichess.org/").unwrap().1[..8].to_owned();
    texts.map(|text| (id(&text), Game::from_pgn(&text).unwrap())).collect()
}

/// A game's moves, cards and sides, each as an array of the columns that `stored_rows` selects.
fn rows(id: &str, game: &Classification) -> Vec<Value> {
    let micro = |number: Option<f64>| number.map(|number| (number * 1e6).round() as i64);
    let mut rows = vec![
        json!([id, "white", micro(game.white_accuracy)]),
        json!([id, "black", micro(game.black_accuracy)]),
    ];
    for m in &game.moves {
        let (before, after) = (micro(m.win_before), micro(m.win_after));
        rows.push(json!([id, m.ply, m.color, m.san, before, after, m.mark, m.rule, m.reason]));
        for c in &m.cards {
            rows.push(json!([id, m.ply, c.tab, c.motif, c.punished, c.default_view, c.sentence]));
        }
    }
    rows
}

fn stored_rows(sandbox: &Sandbox) -> Vec<Value> {
    let rows = sandbox.sql(
        "select json_array(game_id, color, round(accuracy * 1e6)::bigint) as row from sides \
         union all select json_array(game_id, ply, color, san, round(win_before * 1e6)::bigint, \
         round(win_after * 1e6)::bigint, mark, rule, reason) from moves \
         union all select json_array(game_id, ply, tab, motif, punished, default_view, sentence) \
         from cards",
    );
    rows.into_iter().map(|mut row| row["row"].take()).collect()
}

#[track_caller]
fn assert_same(mut ours: Vec<Value>, mut stored: Vec<Value>) {
    ours.sort_by_cached_key(Value::to_string);
    stored.sort_by_cached_key(Value::to_string);
    assert_eq!(ours.iter().zip(&stored).find(|(ours, stored)| ours != stored), None);
    assert_eq!(ours.len(), stored.len());
    assert!(ours.iter().any(|row| row[2] == "blunders"), "there is no card to compare");
}

#[test]
fn stored_evals_get_the_verdicts_of_the_command() {
    let sandbox = Sandbox::with_fixture();
    let stored =
        sandbox.sql("select game_id, cp, mate, line from evals where source = 'koga' order by ply");
    let eval = |row: &Value| {
        let score = |column: &str| row[column].as_i64().map(|n| n as i32);
        let eval = score("mate").map_or_else(|| Eval::cp(score("cp").unwrap()), Eval::mate);
        eval.with_line(row["line"].as_str().unwrap_or_default())
    };
    for rules in ["", STRICT] {
        sandbox.write("rules.toml", rules);
        sandbox.koga("classify --rules rules.toml --replace");
        let rules = Rules::from_toml(rules).unwrap();
        let ours = sample_games().into_iter().flat_map(|(id, game)| {
            let evals: Vec<_> = stored.iter().filter(|r| r["game_id"] == id).map(eval).collect();
            rows(&id, &koga::classify(&game, &evals, &rules).unwrap())
        });
        assert_same(ours.collect(), stored_rows(&sandbox));
    }
}

#[test]
fn evals_in_the_pgn_get_the_verdicts_of_the_command() {
    let annotated = game(
        "withline",
        "1. e4 { [%eval 0.2] } e5 { [%eval 0.2] } 2. Qh5 { [%eval -0.3] } Nc6 { [%eval -0.3] } \
         3. Bc4 { [%eval -0.3] } Nf6?? { Checkmate is now unavoidable. g6 was best. } \
         { [%eval #1] } (3... g6 4. Qf3 Nf6 5. Ne2) 4. Qxf7#",
    );
    let sandbox = Sandbox::with_games(&format!("{SAMPLE}\n{annotated}"));
    sandbox.koga("run games.pgn --no-engine");
    let annotated = Game::from_pgn(&annotated).unwrap();
    assert_eq!(annotated.evals().unwrap()[5], Eval::cp(-30).with_line("g7g6 h5f3 g8f6 g1e2"));

    let games = sample_games().into_iter().chain([("withline".to_owned(), annotated)]);
    let ours = games.filter_map(|(id, game)| {
        Some(rows(&id, &koga::classify(&game, game.evals()?, &Rules::default()).unwrap()))
    });
    assert_same(ours.flatten().collect(), stored_rows(&sandbox));
}

#[test]
fn moves_and_castling_may_be_written_either_way() {
    let last = |moves: &str, castling: &str| {
        let mut evals = vec![Eval::cp(20); 8];
        evals[6] = Eval::cp(200).with_line(castling);
        let game = Game::from_pgn(moves).unwrap();
        let last = koga::classify(&game, &evals, &Rules::default()).unwrap().moves.remove(6);
        (last.san, last.mark)
    };
    let best = ("O-O".to_owned(), Some("best"));
    assert_eq!(last("1. e4 a6 2. Nf3 h6 3. Bc4 a5 4. O-O", "e1h1"), best);
    assert_eq!(last("e2e4 a7a6 g1f3 h7h6 f1c4 a6a5 e1g1", "e1g1"), best);
    assert_eq!(last("1. e4 a6 2. Nf3 h6 3. Bc4 a5 4. O-O", "d2d4").1, Some("blunder"));
}

#[test]
fn text_that_is_not_one_game_is_refused() {
    let two = game("11111111", "1. e4") + &game("22222222", "1. d4");
    let cases = [
        ("", "PGN: the text holds no game"),
        ("<html>Not found</html>", "this is not PGN"),
        ("1. e4 e5\n2. Ke3 *", "PGN:2: "),
        ("[Variant \"Atomic\"]\n\n1. e4 *", "neither chess nor Chess960"),
        ("1. e4 -- 2. d4 *", "stop after ply 1, at a null move"),
        (&two, "PGN:11: a second game starts here"),
    ];
    for (text, complaint) in cases {
        let error = Game::from_pgn(text).unwrap_err().to_string();
        assert!(error.contains(complaint), "{text}: {error}");
    }
    let error = Rules::from_toml("big_dorp = 1").unwrap_err().to_string();
    assert_eq!(error, "unknown key `big_dorp`; the nearest is `tabs.big_drop`");
}

#[test]
fn evals_that_do_not_fit_the_game_are_refused() {
    let game = Game::from_pgn("1. e4").unwrap();
    let refusal =
        |evals: &[Eval]| koga::classify(&game, evals, &Rules::default()).unwrap_err().to_string();
    let level = || Eval::cp(0);
    assert_eq!(game.evals(), None);
    assert_eq!(
        refusal(&[level()]),
        "the game needs 2 evals, one for the start and one after each move, but has 1"
    );
    assert_eq!(
        refusal(&[level().with_line("e2e4 Nf6"), level()]),
        "eval 0, at the start: move 2 of its line, `Nf6`, is not UCI, such as g1f3"
    );
    assert_eq!(
        refusal(&[level(), level().with_line("e2e4")]),
        "eval 1, after 1.e4: move 1 of its line, `e2e4`, is not legal"
    );
    assert_eq!(
        refusal(&[level(), Eval::mate(0)]),
        "eval 1, after 1.e4: it is mate in 0, but the position is not checkmate"
    );
}

fn any_eval() -> impl Strategy<Value = Eval> {
    let extreme = || prop::sample::select(vec![i32::MIN, -1, 1, 2, i32::MAX]);
    prop_oneof![
        (-900..900).prop_map(Eval::cp),
        extreme().prop_map(Eval::cp),
        extreme().prop_map(Eval::mate),
        Just(Eval::unknown()),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_scores_give_a_verdict_on_every_move(scores in prop::collection::vec(any_eval(), 8)) {
        let game = Game::from_pgn("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#").unwrap();
        let lines = ["d2d4", "d7d5 e4d5", "g1f3", "g8f6", "c4f7 e8f7", "g7g6", "h5e5 c6e5", ""];
        let evals: Vec<_> = scores.into_iter().zip(lines).map(|(e, l)| e.with_line(l)).collect();
        let moves = koga::classify(&game, &evals, &Rules::default()).unwrap().moves;
        prop_assert_eq!(moves.len(), 7);
        prop_assert_eq!(moves[6].mark, Some("best"));
        let mut chances = moves.iter().flat_map(|m| [m.win_before, m.win_after]).flatten();
        prop_assert!(chances.all(|chance| (0.0..=100.0).contains(&chance)));
    }
}
