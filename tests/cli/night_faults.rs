//! A night that goes wrong leaves a true record, and fails `status --check`.

use std::fs;
use std::process::{Child, Command};

use serde_json::json;

use crate::night::{ANALYZE, IMPORT, history, with_night};
use crate::support::{
    Fault, FaultyEngine, Output, Reply, Sandbox, Sites, game, game_from, gated, lichess_game,
    wait_until,
};

fn whole_night() -> Sandbox {
    with_night(&format!("{IMPORT}{ANALYZE}[classify]\n[report]\n"))
}

#[track_caller]
fn assert_calls_the_operator(sandbox: &Sandbox, reason: &str) {
    sandbox.attempt("status --check").exits(1).warns(reason);
}

/// A night that is held in its third game, and has recorded the first.
fn held_night(sandbox: &Sandbox) -> Child {
    let night = gated(sandbox.command("night night.toml"), "f2f3").spawn().unwrap();
    wait_until("the night is in its third game", || {
        sandbox.path("waiting").exists() && history(sandbox, "games_analysed")[0][0].is_u64()
    });
    night
}

fn release(sandbox: &Sandbox) {
    fs::remove_file(sandbox.path("waiting")).unwrap();
}

#[test]
fn without_an_engine_the_other_steps_are_done_and_the_backlog_grows() {
    let sandbox = whole_night();
    sandbox.koga("night night.toml");
    sandbox.write("inbox/more.pgn", game("lichess1", "1. e4 {[%eval 0.2]}"));
    Output::of(sandbox.command("night night.toml").env("KOGA_ENGINE", "./gone"))
        .exits(1)
        .warns("these steps failed: analyze\n");
    assert_eq!(
        history(&sandbox, "outcome games_analysed games_waiting games_on_lichess"),
        json!([["ok", 3, 0, 0], ["failed", null, 1, 1]])
    );
    assert_calls_the_operator(&sandbox, "night 2 failed: analyze: the engine `./gone`");
    assert_calls_the_operator(&sandbox, "left the backlog growing, from 0 to 1 game");
    assert!(fs::read_to_string(sandbox.path("status.json")).unwrap().contains("./gone"));

    sandbox.koga("night night.toml");
    sandbox.koga("status --check");
}

#[test]
fn a_failed_fetch_names_its_user_until_that_player_is_removed() {
    let sandbox = with_night(&format!("players = 'members.txt'\n[fetch]\n{ANALYZE}"));
    let sites = Sites::new();
    sites.play([lichess_game("ann", "annsgame", 0), lichess_game("bob", "bobsgame", 0)]);
    sandbox.write("members.txt", "lichess:ann\nlichess:bob\n");
    sites.fetch(&sandbox, "lichess ann").exits(0);
    sites.spoil("ann", |_| Reply::new(503, ""));
    Output::of(&mut sites.serve(sandbox.command("night night.toml"))).exits(1);
    assert_eq!(history(&sandbox, "outcome games_added games_analysed"), json!([["failed", 1, 2]]));
    assert_calls_the_operator(&sandbox, "fetch: lichess:ann: ");

    sandbox.koga("remove player ann");
    assert_calls_the_operator(&sandbox, "fetch: lichess:(removed): ");
    let backlog = fs::read_to_string(sandbox.path("koga-data/work/backlog.json")).unwrap();
    assert!(backlog.contains("bob") && !backlog.contains("ann"));
}

#[test]
fn a_killed_night_is_known_at_once_and_the_next_goes_on() {
    let sandbox = whole_night();
    let mut night = held_night(&sandbox);
    sandbox.koga("status --check").prints("running in its analyze step");
    night.kill().unwrap();
    night.wait().unwrap();
    release(&sandbox);
    assert_calls_the_operator(&sandbox, "night 1 was killed: analyze: ");

    sandbox.koga("night night.toml");
    assert_eq!(
        sandbox.sql("select outcome, step, games_added as added, games_on_koga as n from history"),
        [
            json!({"outcome": "killed", "step": "analyze", "added": 3, "n": null}),
            json!({"outcome": "ok", "step": null, "added": 0, "n": 3}),
        ]
    );
    sandbox.koga("status --check");
}

#[test]
fn a_night_that_overlaps_another_does_nothing_and_says_so() {
    let sandbox = whole_night();
    let first = held_night(&sandbox);
    sandbox.attempt("night night.toml").exits(1).warns("another night was still running");
    assert_eq!(history(&sandbox, "outcome"), json!([["running"], ["skipped"]]));
    sandbox.koga("analyze --game scholars --nodes 900").prints("Analysed 1 game ");
    release(&sandbox);
    Output::from(first.wait_with_output().unwrap()).exits(0);
    assert_eq!(history(&sandbox, "outcome games_analysed"), json!([["ok", 3], ["skipped", null]]));
    assert_calls_the_operator(&sandbox, "night 2 was skipped");
}

#[test]
fn sigterm_ends_the_night_with_its_games_counted() {
    let sandbox = whole_night();
    let engine = FaultyEngine::always(Fault::Hang, "f2f3");
    let night = engine.serve(sandbox.command("night night.toml")).spawn().unwrap();
    wait_until("the engine hangs", || engine.has_failed());
    Output::of(Command::new("kill").arg(night.id().to_string())).exits(0);
    Output::from(night.wait_with_output().unwrap()).exits(130);
    assert_eq!(engine.alive(), 0);
    assert_eq!(
        history(&sandbox, "outcome step games_analysed"),
        json!([["interrupted", "analyze", 2]])
    );
    assert_calls_the_operator(&sandbox, "night 1 was interrupted");
}

#[test]
fn engine_restarts_and_failed_games_are_counted() {
    let sandbox = whole_night();
    let engine = FaultyEngine::always(Fault::Crash, "f2f3");
    let night = || Output::of(&mut engine.serve(sandbox.command("night night.toml --json")));
    let row = night().exits(0).json();
    assert_eq!([&row["games_analysed"], &row["games_failed"]], [2, 1]);
    assert!(row["engine_restarts"].as_u64().unwrap() > 0);

    assert!(row["notes"].as_str().unwrap().starts_with("analyze: game foolmate: the engine"));
    // The engine worked on the others, so this game's failure says nothing against it.
    night().exits(0);

    sandbox.write("inbox/more.pgn", game("foolish2", "1. f3 e6"));
    for _ in 0..2 {
        night().exits(1).warns("the engine failed on 2 games and finished none");
    }
    let mended = sandbox.json("night night.toml");
    assert_eq!([&mended["games_analysed"], &mended["games_failed"]], [2, 0]);
    sandbox.koga("status --check").prints("4 done, 0 waiting, 0 failed");
}

#[test]
fn a_night_in_which_the_engine_hangs_until_the_time_is_up_fails() {
    let sandbox = with_night(&format!("{IMPORT}{ANALYZE}max_time = '1s'\n"));
    let engine = FaultyEngine::always(Fault::Hang, " moves ");
    Output::of(&mut engine.serve(sandbox.command("night night.toml"))).exits(1);
    assert_calls_the_operator(&sandbox, "before the engine had finished any game");
}

#[test]
fn a_start_that_the_engine_refuses_fails_no_night_and_is_named_once() {
    let sandbox = with_night(&format!("{IMPORT}{ANALYZE}"));
    let four_rooks = "4k3/8/8/8/8/8/PPPPPPPP/RR2K1RR w - - 0 1";
    sandbox.write("inbox/first.pgn", game_from("fourrook", four_rooks, "1. e4"));
    let engine = FaultyEngine::always(Fault::Crash, "RR2K1RR");
    for _ in 0..2 {
        Output::of(&mut engine.serve(sandbox.command("night night.toml"))).exits(0);
    }
    assert_eq!(history(&sandbox, "games_failed games_waiting"), json!([[1, 0], [0, 0]]));
    let told = sandbox.koga("history").prints("game fourrook: it starts with more promoted pieces");
    assert_eq!(told.stdout.matches("fourrook").count(), 1);
    sandbox.koga("status --check");
}

#[test]
fn a_closed_account_is_a_note_and_a_site_that_knows_nobody_a_failure() {
    let (sandbox, sites) = (with_night("players = 'members.txt'\n[fetch]\n"), Sites::new());
    sites.play([lichess_game("ann", "annsgame", 0)]);
    for (members, code) in [("x", 0), ("x y z ann", 0), ("ann x y z", 1), ("x y", 1), ("ann x", 0)]
    {
        let lines = members.split(' ').map(|name| format!("lichess:user{name}\n"));
        sandbox.write("members.txt", lines.collect::<String>().replace("userann", "ann"));
        Output::of(&mut sites.serve(sandbox.command("night night.toml"))).exits(code);
    }
    sandbox.koga("status --check");
    sandbox
        .koga("history")
        .prints("fetch: lichess:userx: the site has no such")
        .prints("User-Agent");
}

#[test]
fn a_classify_during_the_night_takes_no_cards_from_its_row() {
    let sandbox = whole_night();
    let night = held_night(&sandbox);
    assert!(sandbox.json("classify")["cards_added"].as_u64().unwrap() > 0);
    release(&sandbox);
    Output::from(night.wait_with_output().unwrap()).exits(0);
    assert_eq!(history(&sandbox, "cards_added"), json!([[sandbox.count("cards")]]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_night_that_is_killed_while_it_imports_has_its_games_counted() {
    let sandbox = with_night(IMPORT);
    sandbox.write("later.pgn", game("bythehand", "1. c4"));
    let killed_with_games = (1..200).any(|at| {
        drop(fs::remove_dir_all(sandbox.path("koga-data")));
        assert_eq!(sandbox.with_disk_fault("kill", at, "night night.toml").code, None);
        sandbox.path("koga-data/games/000000.parquet").exists()
    });
    assert!(killed_with_games);
    assert_eq!(history(&sandbox, "outcome games_added"), json!([["killed", 3]]));
    sandbox.koga("import later.pgn");
    sandbox.koga("night night.toml");
    assert_eq!(history(&sandbox, "games_added games"), json!([[3, null], [0, 4]]));
}

#[test]
fn a_night_that_does_not_come_is_overdue() {
    let sandbox = with_night(&format!("overdue_after = 0\n{IMPORT}"));
    sandbox.koga("night night.toml");
    assert_calls_the_operator(&sandbox, "a night is overdue");
}

#[test]
fn a_damaged_history_stops_no_work_and_can_be_mended() {
    let sandbox = with_night(IMPORT);
    sandbox.koga("night night.toml");
    sandbox.write("koga-data/history/nights.parquet", "damaged");
    sandbox.write("night.toml", format!("{ANALYZE}[classify]"));
    sandbox.attempt("night night.toml").exits(1).warns("not in the history").prints("Classified 3");
    assert_calls_the_operator(&sandbox, "nights.parquet is damaged");
    sandbox.koga("verify --mend");
    sandbox.koga("night night.toml");
    sandbox.koga("status --check");
}
