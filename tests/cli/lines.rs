//! The `lines` pipeline: Lichess's scores with our lines.

use serde_json::json;

use crate::support::{NOT_LIGHT, QUICK, Sandbox, game};

const LINES: &str = "--pipeline lines --nodes 1000";

/// In `knightup`, 1...e5 drops 0.30 and 3.Nxe5 a knight. `noscores` has no evals.
fn sandbox() -> Sandbox {
    let moves = "1. e4 {[%eval 0.0]} e5 {[%eval 0.3]} 2. Nf3 {[%eval 0.3]} Nc6 {[%eval 0.3]} \
                 3. Nxe5 {[%eval -4.5]} Nxe5 {[%eval -4.5]} 4. d4 {[%eval -4.5]}";
    let sandbox = Sandbox::with_games(&(game("knightup", moves) + &game("noscores", "1. d4 d5")));
    sandbox.koga("import games.pgn");
    sandbox
}

#[test]
fn it_keeps_lichesss_scores_and_settles_a_drop_that_lacked_a_line() {
    let sandbox = sandbox();
    sandbox.koga("classify").prints("without an engine line: 1.").prints("--pipeline lines");
    sandbox.koga("analyze --pipeline lines");
    assert!(!sandbox.koga("classify").stderr.contains("warning"));

    let scores = |analysis: &str| {
        let rows = format!("evals where analysis like '{analysis}' and ply > 0 order by ply");
        sandbox.sql(&format!("select game_id, ply, source, cp, mate from {rows}"))
    };
    assert_eq!(scores("lines-%"), scores("lichess"));
    let searched = sandbox.sql("select list(ply order by ply) as plies from evals where nodes > 0");
    assert_eq!(searched, [json!({"plies": [4, 5]})]);
    let cards = sandbox.sql("select ply, reason, eval_source from moves where blunders_tab");
    assert_eq!(cards, [json!({"ply": 5, "reason": "hung_piece", "eval_source": "lichess"})]);
}

#[test]
fn games_without_lichesss_evals_are_not_in_its_backlog() {
    let sandbox = sandbox();
    let passed_over = "passing over 1 game without Lichess's evals";
    sandbox.koga(&format!("analyze {LINES}")).prints("Analysed 1 game ").prints(passed_over);
    sandbox.koga("status").prints("1 done, 0 waiting, 0 failed, 1 without Lichess's evals, of 2");

    sandbox.write("games.pgn", game("noscores", "1. d4 {[%eval 0.2]} d5 {[%eval 0.2]}"));
    sandbox.koga("import games.pgn");
    let summary = sandbox.json(&format!("analyze {LINES}"));
    assert_eq!(
        [&summary["analysed"], &summary["without_lichess_evals"], &summary["nodes"]],
        [1, 0, 0]
    );
}

#[test]
fn it_counts_as_lichesss_and_ranks_between_standard_and_review() {
    let sandbox = sandbox();
    let rests_on = |flags: &str| {
        sandbox.koga(&format!("classify {flags}"));
        let rows = sandbox.sql("select analysis from sides where game_id = 'knightup'");
        rows[0]["analysis"].as_str().unwrap().split('-').next().unwrap().to_owned()
    };
    sandbox.koga(&format!("analyze {LINES}"));
    sandbox.koga(&format!("analyze --pipeline review --no-recheck {QUICK}"));
    assert_eq!(rests_on("--evals mixed"), "lines");
    assert_eq!(rests_on("--evals koga"), "review");
    sandbox.koga(&format!("analyze {NOT_LIGHT}"));
    assert_eq!(rests_on("--evals mixed"), "standard");
    assert_eq!(rests_on("--evals lichess"), "lines");
    assert_eq!(rests_on("--analysis lichess"), "lichess");
}

#[test]
fn rules_that_look_below_its_search_are_warned_of_every_time() {
    let sandbox = sandbox();
    sandbox.koga(&format!("analyze {LINES}"));
    sandbox.write("fine.toml", "[tabs]\nsmall_drop_cp = 20");
    let warning = "Lines are lacking for 1 move ";
    sandbox.koga("classify --rules fine.toml").warns(warning);
    let again = sandbox.koga("classify --json").warns(warning).json();
    assert_eq!([&again["classified"], &again["coverage"]["unsearched"]], [0, 1]);
    assert_eq!(sandbox.sql("select san from moves where unsearched"), [json!({"san": "e5"})]);

    sandbox.koga(&format!("analyze {NOT_LIGHT}"));
    assert!(!sandbox.koga("classify").stderr.contains("warning"));
}
