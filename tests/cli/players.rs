//! Names, aliases and `koga players`.

use crate::support::{Sandbox, game};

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
