//! The nightly backlog: its order, who is in it, upgrades, and what `status` says.

use serde_json::{Value, json};

use crate::support::{Fault, FaultyEngine, NOT_LIGHT, Output, QUICK, SHORT_GAMES, Sandbox, game};

/// A game of one move, on a day of January.
fn played(id: &str, white: &str, day: u32, comment: &str) -> String {
    game(id, &format!("1. h4 {comment}"))
        .replace("White \"a\"", &format!("White \"{white}\""))
        .replace("Black \"b\"", &format!("Black \"{id}\""))
        .replace("2025.01.01", &format!("2025.01.{day:02}"))
}

fn club() -> Sandbox {
    let games = [
        played("anne0003", "Anne", 3, ""),
        played("anne0005", "Anne", 5, "{ [%eval -0.4] }"),
        played("bert0001", "Bert", 1, ""),
        played("anne0004", "anne", 4, ""),
        played("cleo0002", "Cleo", 2, "").replace("Rated", "Casual"),
    ];
    let sandbox = Sandbox::with_games(&games.concat());
    sandbox.koga("import games.pgn");
    sandbox
}

/// The games that a night takes, in their order: an engine that fails on each has them named.
fn taken(flags: &str) -> String {
    let sandbox = club();
    sandbox.write("members.txt", "lichess:ANNE\nCleo\nNewcomer\n");
    let engine = FaultyEngine::always(Fault::Nonsense, "h2h4");
    let night = sandbox.command(&format!("analyze {QUICK} --workers 1 {flags}"));
    let said = Output::of(&mut engine.serve(night)).exits(1).stderr;
    let ids = said.lines().filter_map(|line| line.strip_prefix("game ")?.get(..8));
    ids.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_newest_can_go_first() {
    assert_eq!(taken("--order newest"), "anne0005 anne0004 anne0003 cleo0002 bert0001");
}

#[test]
fn the_oldest_can_go_first_and_only_judged_games() {
    assert_eq!(taken("--order oldest --judged"), "bert0001 anne0003 anne0004 anne0005");
}

#[test]
fn games_without_evals_can_go_first() {
    assert_eq!(taken("--order no-evals-first --player anne"), "anne0004 anne0003 anne0005");
}

#[test]
fn a_fair_night_gives_each_member_a_turn() {
    assert_eq!(taken("--order fair --players members.txt"), "anne0005 cleo0002 anne0004 anne0003");
}

fn standing(status: &Value) -> [u64; 3] {
    ["done", "waiting", "failed"].map(|key| status[key].as_u64().unwrap())
}

#[test]
fn status_follows_the_pipeline_last_used() {
    let sandbox = club();
    let before = sandbox.json("status");
    assert_eq!((standing(&before), &before["nights_left"]), ([0, 5, 0], &Value::Null));

    sandbox.koga(&format!("analyze {QUICK} --player anne --max-time 2h"));
    let after = sandbox.json("status");
    assert_eq!(standing(&after), [3, 2, 0]);
    assert_eq!((&after["nights_left"], &after["night_hours"]), (&json!(1), &json!(2.0)));
    assert_eq!(standing(&sandbox.json("status --judged")), [3, 1, 0]);
    assert_eq!(standing(&sandbox.json("status --pipeline review")), [0, 5, 0]);
    sandbox.write("members.txt", "anne\nBret\n");
    sandbox.koga("status --players members.txt").warns("is by: Bret.");
    sandbox
        .koga("status")
        .prints("(300 nodes): 3 done, 2 waiting, 0 failed")
        .prints("1 night of 2h");
    sandbox.attempt("status --player anna").exits(2).warns("did you mean `Anne`");
}

#[test]
fn after_an_upgrade_finished_games_stay_finished_until_they_are_asked_for() {
    let sandbox = club();
    sandbox.koga(&format!("analyze {QUICK} --player anne"));
    let engine = FaultyEngine::always(Fault::Upgrade, "Stockfish 99");
    let night = |flags: &str| {
        Output::of(&mut engine.serve(sandbox.command(&format!("analyze {QUICK} {flags}")))).exits(0)
    };
    let games_by_analysis = || {
        let status = sandbox.json("status");
        let analyses = status["analyses"].as_array().unwrap().iter();
        analyses
            .map(|a| (a["engine"] == "Stockfish 99", a["games"].as_u64().unwrap()))
            .collect::<Vec<_>>()
    };
    night("").prints("Analysed 2 games");
    assert_eq!(games_by_analysis(), [(true, 2), (false, 3), (false, 1)]);
    assert_eq!(sandbox.json("classify --evals koga")["classified"], 5);

    assert_eq!(standing(&sandbox.json("status")), [5, 0, 0]);
    assert_eq!(standing(&sandbox.json("status --redo-older")), [2, 3, 0]);
    night("--redo-older").prints("Analysed 3 games");
    assert_eq!(games_by_analysis(), [(true, 5), (false, 3), (false, 1)]);
    assert_eq!(sandbox.json("classify")["classified"], 3);
    assert_eq!(sandbox.count("(select distinct analysis from moves)"), 1);
}

#[test]
fn classify_does_only_what_is_new_and_moves_a_game_to_our_evals() {
    let sandbox = club();
    assert_eq!(sandbox.json("classify")["classified"], 1);
    assert_eq!(sandbox.json("classify")["classified"], 0);
    assert_eq!(sandbox.count("moves where eval_source = 'lichess'"), 1);

    sandbox.koga(&format!("analyze {NOT_LIGHT}"));
    assert_eq!(sandbox.json("classify")["classified"], 5);
    assert_eq!(sandbox.count("moves where eval_source = 'lichess'"), 0);

    sandbox.write("more.pgn", &*SHORT_GAMES);
    assert_eq!(sandbox.json(&format!("run more.pgn {NOT_LIGHT}"))["classified"], 3);
    let piecemeal = sandbox.results();
    sandbox.koga("remove run default");
    assert_eq!(sandbox.json("classify")["classified"], 8);
    assert_eq!(sandbox.results(), piecemeal);
}

#[test]
fn another_choice_of_evals_redoes_only_the_batches_that_it_changes() {
    let sandbox = club();
    assert_eq!(sandbox.json("classify --evals lichess")["classified"], 1);
    let on_lichess = sandbox.results();
    assert_eq!(sandbox.json("classify --evals mixed")["classified"], 0);
    assert_eq!(sandbox.results(), on_lichess);
    sandbox.koga("verify");
    assert_eq!(sandbox.json("classify --evals lichess --replace")["classified"], 1);

    sandbox.koga(&format!("analyze {QUICK}"));
    assert_eq!(sandbox.json("classify --evals koga")["classified"], 5);
    assert_eq!(sandbox.count("moves where eval_source = 'lichess'"), 0);
}
