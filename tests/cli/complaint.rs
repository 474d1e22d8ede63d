//! A second opinion on single games, and which of a game's analyses counts.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Output, QUICK, SHORT_GAMES, Sandbox, game, game_from, gated, wait_until};

fn pipelines_used(sandbox: &Sandbox) -> Value {
    sandbox.koga("classify");
    let query = "select distinct game_id, split_part(analysis, '-', 1) as name from sides";
    let rows = sandbox.sql(query).into_iter();
    rows.map(|row| (row["game_id"].as_str().unwrap().to_owned(), row["name"].clone())).collect()
}

#[test]
fn a_game_is_searched_by_the_link_on_its_card() {
    let at = |id: &str, site: &str| {
        game(id, "1. f3 e5 2. g4 Qh4#").replace(&format!("https://lichess.org/{id}"), site)
    };
    let event = "https://lichess.org/broadcast/open/round-1/AbCdEfGh";
    let games = [
        SHORT_GAMES.clone(),
        at("chesscom", "https://www.chess.com/game/live/77"),
        at("instudy1", "https://lichess.org/study/AbCdEfGh/IjKlMnOp"),
        at("inevent1", event),
        at("inevent2", event).replace("\"a\"", "\"c\""),
    ];
    let sandbox = Sandbox::with_games(&games.concat());
    sandbox.koga(&format!("run games.pgn {QUICK}"));
    let cards = sandbox.sql("select distinct game_id, link from cards where san = 'g4' order by 1");
    let (shared, own): (Vec<_>, Vec<_>) = cards.iter().partition(|card| card["link"] == event);
    assert_eq!((shared.len(), own.len()), (2, 3));
    let flags: String =
        own.iter().map(|card| format!(" --game {}", card["link"].as_str().unwrap())).collect();
    sandbox.koga(&format!("analyze --nodes 301{flags}")).prints("Analysed 3 games");
    sandbox.koga("classify");
    let searched = sandbox
        .sql("select game_id from evals where ply = 0 group by 1 having count(*) = 2 order by 1");
    assert_eq!(Vec::from_iter(searched.iter().map(|row| &row["game_id"])), {
        Vec::from_iter(own.iter().map(|card| &card["game_id"]))
    });

    sandbox.attempt(&format!("analyze --game {event}")).exits(2).warns("2 games have the link");
    sandbox.attempt("analyze --game nosuchid").exits(2).warns("no game `nosuchid`");
}

#[test]
fn a_deep_search_goes_on_beside_the_backlog_and_leaves_its_status_alone() {
    // Both positions end in a mate at once, so a million nodes are never needed.
    let short = game_from("backrank", "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1", "1. Ra8#");
    let sandbox = Sandbox::with_games(&(short + &SHORT_GAMES));
    sandbox.koga("import games.pgn");
    let backlog = sandbox.command(&format!("analyze {QUICK} --workers 1 --order imported"));
    let backlog = gated(backlog, "f2f3").spawn().unwrap();
    wait_until("the backlog is in its last game", || sandbox.path("waiting").exists());

    sandbox.koga("analyze --game backrank#1 --pipeline deep").prints("Analysed 1 game ");
    assert_eq!(pipelines_used(&sandbox)["backrank"], "deep");
    fs::remove_file(sandbox.path("waiting")).unwrap();
    Output::from(backlog.wait_with_output().unwrap()).exits(0).prints("Analysed 4 games");
    sandbox.koga("status").prints("Pipeline standard (300 nodes): 4 done, 0 waiting");
    sandbox.koga("status --pipeline deep").prints("(1,000,000 nodes): 1 done, 3 waiting");
}

#[test]
fn a_far_weaker_search_replaces_a_better_one_only_when_asked() {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox.koga("import games.pgn");
    sandbox.koga("analyze --pipeline fast --game foolmate");
    let weak =
        sandbox.koga("analyze --nodes 200 --no-recheck --json").warns("far weaker than fast");
    let expected = json!({"foolmate": "fast", "scholars": "standard", "shilling": "standard"});
    assert_eq!(pipelines_used(&sandbox), expected);

    let name = weak.json()["analysis"].clone();
    sandbox.koga(&format!("classify --name trial --analysis {}", name.as_str().unwrap()));
    assert_eq!(sandbox.sql("select distinct analysis from trial_sides")[0]["analysis"], name);
}

#[test]
fn a_game_waits_to_be_classified_only_once_it_has_evals() {
    let with_evals = |id| game(id, "1. e4 {[%eval 0.2]}");
    let sandbox = Sandbox::with_games(&(with_evals("lichess1") + &SHORT_GAMES));
    sandbox.koga("run games.pgn --no-engine").prints("3 games wait for evals");
    sandbox.write("more.pgn", with_evals("lichess2") + &game("noevals1", "1. d4"));
    sandbox.koga("import more.pgn");
    sandbox.koga("status").prints("4 games wait for evals; 1 game waits to be classified");
    sandbox.koga(&format!("analyze {QUICK} --game lichess2 --game foolmate")).warns("very light");
    sandbox.koga("status").prints("3 games wait for evals; 2 games wait to be classified");
}
