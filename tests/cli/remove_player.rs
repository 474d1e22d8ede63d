//! A removed player is gone, and stays gone.

use std::fs;

use serde_json::json;

use crate::night::{history, with_night};
use crate::support::{Consumer, Output, QUICK, Reply, Sandbox, Sites, game, python};

/// Each side hangs the queen, and so has a card.
const QUEENS: &str = "1. e4 e5 2. Nf3 Qg5 3. Nxg5 h6 4. Qg4 hxg5 5. Qxd7+ Bxd7";

fn between(id: &str, white: &str, black: &str, moves: &str) -> String {
    game(id, moves)
        .replace("\"a\"", &format!("\"{white}\""))
        .replace("\"b\"", &format!("\"{black}\""))
}

/// The files of a folder that have one of the words in their path, their bytes or their decoded rows.
fn files_with(sandbox: &Sandbox, folder: &str, words: &str) -> String {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/support/search.py");
    Output::of(python().arg(script).arg(sandbox.path(folder)).args(words.split(' ')))
        .exits(0)
        .stdout
}

fn ids(sandbox: &Sandbox, table: &str) -> serde_json::Value {
    let rows = sandbox.sql(&format!("select distinct game_id from {table} order by 1"));
    rows.iter().map(|row| row["game_id"].clone()).collect()
}

#[test]
fn no_byte_or_row_has_the_name_or_the_games_and_the_nights_bring_nothing_back() {
    let night = "players = 'members.txt'\n[fetch]\n[import]\ninbox = 'inbox'\n\
                 [analyze]\nnodes = 300\n[classify]";
    let (sandbox, sites) = (with_night(night), Sites::new());
    let night = || Output::of(&mut sites.serve(sandbox.command("night night.toml")));
    sandbox.write("members.txt", "chesscom:bob\nchesscom:rival\nlichess:zquill\nlichess:dora\n");
    sandbox.koga("players --alias Quill,Zoe lichess:zquill chesscom:rival");
    sites.archive("bob", "2025/01", [1]);
    sites.archive("rival", "2025/01", []);
    let tags = "[WhiteFideId \"4455667\"]\n[Termination \"zquill resigned\"]\n[Result";
    let mut inbox = [
        between("goneaway", "zquill", "guest", QUEENS),
        between("doraskep", "ZQuill", "dora", QUEENS).replace("[Result", tags),
        between("dorasown", "dora", "guest", "1. e4")
            .replace("[Result", "[Annotator \"Zoe Quill\"]\n[Result"),
        "[white \"zquill\"]\n\n1. e5 *\n\n[Event \"x\"]\n[Black zquill]\n\n1. e5 *\n\n".to_owned(),
        between("dorasbad", "dora", "guest", "1. e5 { as Zoe Quill plays it }"),
    ]
    .concat();
    sandbox.write("inbox/first.pgn", &inbox);
    sandbox
        .write("inbox/QUILL, ZOE.pgn", game("cutshort", "1. e4") + "[White \"c\"]\n\n1. e4 e5 2.");
    sites.spoil("zquill", |_| Reply::new(503, ""));
    sites.spoil("dora", |_| Reply::new(200, ""));
    night().exits(1);
    sandbox.koga("classify --name other");
    sandbox.koga("dismiss chesscom-1#3 --why against-zquill");
    fs::create_dir(sandbox.path("koga-data/work/set-aside")).unwrap();
    sandbox.write("koga-data/work/set-aside/games-000000.parquet.1", "PAR1 zquill");
    let mut consumer = Consumer::default();
    consumer.pull(&sandbox, "");
    let stale = consumer.clone();
    let words = "quill rival goneaway 4455667";
    let found = files_with(&sandbox, "koga-data", words);
    for place in ["history/", "imports/", "rejects/", "work/feed/", "work/cursors/", "dismissals/"]
    {
        assert!(found.contains(place), "{place} is not among {found}");
    }

    let removed = sandbox.json("remove player lichess:zquill");
    assert_eq!([&removed["games"], &removed["games_kept"]], [1, 2]);
    assert_eq!(files_with(&sandbox, "koga-data", words), "");
    let cards = sandbox.cards_by_id("cards");
    for table in ["cards", "other_cards"] {
        let left =
            format!("select distinct player, opponent from {table} where game_id = 'doraskep'");
        assert_eq!(sandbox.sql(&left), [json!({"player": "dora", "opponent": null})]);
    }
    assert!(consumer.pull(&sandbox, "")[2] > 0 && consumer.cards == cards);
    assert_eq!(sandbox.count("rejects where contains(text, 'dorasbad')"), 1);
    sandbox.koga("explain doraskep#9").prints("player was removed");

    // The member's month and the inbox's file both grow.
    sites.archive("bob", "2025/01", [2]);
    sites.spoil("dora", |_| Reply::new(200, ""));
    inbox += &between("gonelate", "guest", "zquill", QUEENS);
    sandbox.write("inbox/first.pgn", &inbox);
    sites.requests();
    night().exits(1).prints("left out (removed: 4)");
    assert!(sites.requests().iter().all(|(request, _)| !request.target.contains("zquill")));
    assert!(history(&sandbox, "error")[1][0].as_str().unwrap().contains("(removed).pgn"));
    let kept = json!(["chesscom-1", "chesscom-2", "cutshort", "doraskep", "dorasown"]);
    assert_eq!(ids(&sandbox, "games"), kept);
    let mut renewed = sandbox.cards_by_id("cards");
    renewed.retain(|id, _| !id.starts_with("chesscom-2"));
    assert!(renewed == cards);

    sandbox.koga("snapshot copy");
    sandbox.koga("verify -d copy");
    for folder in ["koga-data", "copy"] {
        assert_eq!(files_with(&sandbox, folder, &format!("{words} gonelate")), "");
    }
    // Only the dataset itself can tell a consumer which cards went.
    stale.ask(&sandbox, "").exits(0).prints("goneaway");
    stale.ask(&sandbox, "-d copy").exits(3);
    consumer.pull(&sandbox, "-d copy");
    assert_eq!(sandbox.json("import inbox/first.pgn -d copy")["added"], 0);
}

#[test]
fn a_removal_holds_in_a_merge_until_it_is_lifted() {
    let games = [
        between("withdora", "zquill", "dora", QUEENS),
        between("goneaway", "guest", "zquill", "1. e4"),
    ];
    let sandbox = Sandbox::with_games(&games.concat());
    sandbox.write("members.txt", "dora\nzquill\n");
    sandbox.koga(&format!("run games.pgn {QUICK} --players members.txt"));
    sandbox.koga("snapshot before");
    let (rows, tree) = (sandbox.results(), sandbox.tree("koga-data"));
    sandbox.koga("remove player zquill --dry-run").prints("with 2 games").prints("--keep-against");
    assert!(sandbox.tree("koga-data") == tree);

    sandbox
        .koga("remove player zquill --keep-against members.txt")
        .prints("1 game against members");
    assert_eq!(sandbox.json("remove player zquill")["games"], 0);
    assert_eq!(sandbox.json("import before")["left_out_by_filter"], json!({"removed": 1}));
    sandbox.koga("import games.pgn --players members.txt").warns("was removed");
    assert_eq!(files_with(&sandbox, "koga-data", "zquill goneaway"), "");
    sandbox.attempt("cards blunders --player zquill").exits(2);

    // Without its record, nothing would keep the player out.
    fs::rename(sandbox.path("koga-data/removed.json"), sandbox.path("removed.json")).unwrap();
    sandbox.attempt("import games.pgn").exits(1).warns("removed.json");
    sandbox.attempt("verify").exits(1).prints("removed.json");
    fs::rename(sandbox.path("removed.json"), sandbox.path("koga-data/removed.json")).unwrap();

    sandbox.attempt("remove player dora --undo").exits(2);
    sandbox.koga("remove player zquill --undo");
    sandbox.koga(&format!("run games.pgn {QUICK}")).prints("1 new game; 1 updated");
    assert_eq!(sandbox.results(), rows);
}

#[test]
fn one_account_goes_alone_and_a_player_needs_no_game_to_be_removed() {
    let on_chesscom = |pgn: String| pgn.replace("lichess.org/", "www.chess.com/game/live/");
    let sandbox = Sandbox::with_games(
        &[
            between("lichessg", "ann", "guest", "1. e4"),
            on_chesscom(between("7", "ann", "guest", "1. e4")),
            on_chesscom(between("8", "ann", "guest", "1. e5")),
            between("badgames", "zquill", "guest", "1. e5"),
        ]
        .concat(),
    );
    sandbox.koga("import games.pgn");
    sandbox.attempt("remove player zqiull").exits(2).warns("no game");
    sandbox.koga("remove player zquill");
    sandbox.koga("remove player lichess:ann");
    sandbox.attempt("remove player ann").exits(2).warns("`chesscom:ann`");
    sandbox.koga("import games.pgn");
    assert_eq!(ids(&sandbox, "games"), json!(["chesscom-7"]));
    assert_eq!(
        sandbox.sql("select contains(text, '\"ann\"') as ann from rejects"),
        [json!({"ann": true})]
    );
    assert_eq!(sandbox.json("import games.pgn --player ann")["duplicates"], 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_removal_is_finished_by_the_same_command() {
    let games = [
        between("withdora", "zquill", "dora", QUEENS),
        between("goneaway", "zoe", "guest", QUEENS),
    ];
    let sandbox = Sandbox::with_games(&games.concat());
    sandbox.write("members.txt", "dora");
    sandbox.koga(&format!("run games.pgn {QUICK}"));
    sandbox.koga("players --alias zquill zoe");
    sandbox.koga("snapshot whole");
    let remove = "remove player zoe --keep-against members.txt";
    sandbox.koga(&format!("{remove} -d whole"));
    let mut consumer = Consumer::default();
    consumer.pull(&sandbox, "");

    let mut calls = (1..).step_by(4);
    let kills = calls.position(|n| sandbox.with_disk_fault("kill", n, remove).code == Some(0));
    assert!(kills > Some(3));
    assert_eq!(files_with(&sandbox, "koga-data", "zquill goneaway"), "");
    for dataset in ["koga-data", "whole"] {
        sandbox.koga(&format!("verify -d {dataset}"));
        sandbox.koga(&format!("classify -d {dataset}"));
    }
    assert_eq!(sandbox.json("review withdora"), sandbox.json("review withdora -d whole"));
    consumer.pull(&sandbox, "");
    assert!(consumer.cards == sandbox.cards_by_id("cards"));
}
