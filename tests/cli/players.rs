//! Names, aliases and `koga players`.

use serde_json::json;

use crate::support::{QUICK, Sandbox, game};

/// One player under three names, who allows a mate in each game.
fn club() -> Sandbox {
    let lost = |id: &str, name: &str| {
        game(id, "1. f3 { [%eval -0.5] } e5 { [%eval -0.6] } 2. g4 { [%eval #-1] } Qh4#")
            .replace("[White \"a\"]", &format!("[White \"{name}\"]"))
    };
    let games = [
        lost("game0001", "Réti, Richard"),
        lost("game0002", "Richard Réti"),
        lost("game0003", "hyper1924"),
    ];
    let sandbox = Sandbox::with_games(&games.concat());
    sandbox.koga("run games.pgn --no-engine");
    sandbox
}

#[test]
fn a_name_matches_in_any_case_and_order_and_through_its_aliases() {
    let sandbox = club();
    let cards =
        |name: &str| sandbox.json(&format!("cards blunders --player {name}"))["total"].clone();
    assert_eq!((cards("RÉTI,richard"), cards("Hyper1924")), (2.into(), 1.into()));

    sandbox.koga("players --alias Réti,Richard HYPER1924");
    assert_eq!((cards("RÉTI,richard"), cards("Hyper1924")), (3.into(), 3.into()));
    let listed = sandbox.json("players hyper");
    assert_eq!((&listed["total"], &listed["players"][0]["games"]), (&1.into(), &3.into()));
    assert_eq!(listed["players"][0]["name"], "Réti,Richard");
    sandbox.koga("players").prints("2 players.").prints("2025-01-01");

    sandbox.koga("players --unalias hyper1924");
    assert_eq!(cards("Hyper1924"), 1);
    sandbox.attempt("players --unalias hyper1924").exits(2).warns("is no alias");
}

#[test]
fn a_name_that_matches_nobody_gets_near_ones() {
    let sandbox = club();
    sandbox.attempt("cards tactics --player hyper1942").exits(2).warns("did you mean `hyper1924`?");
    sandbox.attempt("cards tactics --player Reti").exits(2).warns("`Réti, Richard`");
    sandbox.attempt("players zzzz").exits(2).warns("`koga players` lists");
    sandbox.koga("players --alias b hyper1942").warns("did you mean `hyper1924`?");
}

/// `ann` allows a mate once on Lichess, twice on chess.com and once over the board.
fn namesakes() -> Sandbox {
    let lost = |site: &str| {
        game("", "1. f3 e5 2. g4 Qh4#")
            .replace("https://lichess.org/", site)
            .replace("\"a\"", "\"ann\"")
    };
    let sites =
        ["https://lichess.org/game0001", "https://www.chess.com/game/live/7", "Chess.com", "Leeds"];
    Sandbox::with_games(&sites.map(lost).concat())
}

#[test]
fn one_name_on_two_sites_is_two_players_until_an_alias_joins_them() {
    let sandbox = namesakes();
    let both = "`chesscom:ann` or `lichess:ann` or `other:ann`";
    sandbox.attempt("run games.pgn --no-engine --player ann").exits(2).warns(both);
    sandbox.koga(&format!("run games.pgn {QUICK}"));
    let cards = |name: &str| {
        let listed = sandbox.json(&format!("cards blunders --player {name}"));
        listed["total"].as_u64().unwrap()
    };
    assert_eq!(["lichess:ann", "chesscom:ANN", "other:ann"].map(cards), [1, 2, 1]);
    assert_eq!(sandbox.count("cards where tab = 'blunders' and site = 'chesscom'"), 2);
    let listed = sandbox.json("players ann");
    assert_eq!(listed["total"], 3);
    let first = ["name", "site", "player", "games"].map(|key| &listed["players"][0][key]);
    assert_eq!(json!(first), json!(["ann", "chesscom", "chesscom:ann", 2]));
    sandbox.koga("mix --by-player").prints("chesscom:ann").prints("other:ann");

    sandbox.write("club.txt", "ann");
    for command in [
        "cards blunders --player ann",
        "xray ann",
        "export pgn --player ann",
        "status --players club.txt",
        "remove player ann",
        "players --alias Anne ann",
    ] {
        sandbox.attempt(command).exits(2).warns(both);
    }
    sandbox.koga("players --alias chesscom:ann other:ann");
    assert_eq!(cards("other:ann"), 3);
    sandbox.attempt("xray ann").exits(2).warns(both);
    sandbox.koga("players --alias lichess:ann other:ann");
    assert_eq!(cards("ann"), 4);
    assert_eq!(sandbox.json("import games.pgn -d one --player chesscom:ann")["added"], 2);
}

#[test]
fn an_alias_without_a_site_holds_on_every_site_and_a_new_one_takes_in_no_stranger() {
    let sandbox = namesakes();
    sandbox.koga("import games.pgn --player lichess:ann");
    sandbox.koga("players --alias Anne ann");
    sandbox.koga("import games.pgn");
    assert_eq!(sandbox.json("players Anne")["players"][0]["accounts"], json!(["lichess:ann"]));

    sandbox.write("koga-data/aliases.json", r#"[["Anne", "ann"]]"#);
    assert_eq!(sandbox.json("players ann")["players"][0]["games"], 4);
    sandbox.koga("players --unalias chesscom:ann");
    assert_eq!(sandbox.json("players Anne")["players"][0]["games"], 2);
}

#[test]
fn older_formats_know_their_sites_without_a_migration() {
    for (format, run, total) in [("format-1", "released", 1), ("format-2", "default", 0)] {
        let sandbox = Sandbox::with_dataset(format);
        let cards = |name| format!("cards blunders --run {run} --player {name}");
        let own = sandbox.json(&cards("lichess:Meridyan"));
        assert!(own["total"] == total && own == sandbox.json(&cards("handle,Club")), "{format}");
        sandbox.koga(&format!("xray lichess:Meridyan --run {run}"));
        assert_eq!(sandbox.json("players Meridyan")["players"][0]["site"], "lichess");
    }
}

#[test]
fn an_empty_value_is_refused() {
    let sandbox = club();
    for command in ["cards blunders", "import games.pgn", "export pgn", "status"] {
        sandbox.attempt(&format!("{command} --player=")).exits(2).warns("'--player' is empty");
    }
    sandbox.attempt("players --unalias=").exits(2).warns("'--unalias' is empty");
}

#[test]
fn an_import_that_finds_its_name_to_fit_two_players_keeps_no_game() {
    let sandbox = namesakes();
    sandbox.koga("import games.pgn --player lichess:ann");
    let before = sandbox.sql("select game_id from games");
    for command in ["import", "run --no-engine"] {
        sandbox
            .attempt(&format!("{command} games.pgn --player ann"))
            .exits(2)
            .warns("chesscom:ann");
        assert_eq!(sandbox.sql("select game_id from games"), before);
    }
    sandbox.koga("verify");
}
