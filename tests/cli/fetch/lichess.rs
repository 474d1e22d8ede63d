//! No game of Lichess's is lost or doubled.

use serde_json::{Value, json};

use super::results;
use crate::support::{DAY, Reply, Sandbox, Sites, lichess_game};

fn game(number: i64, after: i64) -> Value {
    lichess_game("ann", &format!("game{number:04}"), after)
}

fn changed(mut game: Value, field: &str, value: impl Into<Value>) -> Value {
    game[field] = value.into();
    game
}

fn in_play(game: Value) -> Value {
    changed(changed(changed(game, "status", "started"), "moves", "f3"), "winner", Value::Null)
}

fn analysed(game: Value) -> Value {
    changed(game, "analysis", json!([{"eval": -60}, {"eval": -55}, {"mate": -1}]))
}

fn sites_with(games: impl IntoIterator<Item = Value>) -> (Sandbox, Sites) {
    let sites = Sites::new();
    sites.play(games);
    (Sandbox::new(), sites)
}

#[test]
fn each_fetch_brings_what_is_new_with_its_clocks_and_evals() {
    let (sandbox, sites) = sites_with((0..250).map(|n| game(n, n * DAY)));
    sites.fetch(&sandbox, "lichess Ann").exits(0).prints("lichess:Ann: 250 new games.");
    sites.requests();
    sites.fetch(&sandbox, "lichess ann").exits(0).prints("lichess:ann: 0 new games.");
    let since = game(0, 248 * DAY)["createdAt"].to_string();
    assert_eq!(sites.requests()[0].0.parameter("since"), Some(&*since));
    // One began with the newest, one was listed late.
    sites.play([game(250, 249 * DAY), game(251, 249 * DAY - 1000), analysed(game(252, 260 * DAY))]);
    sites.fetch(&sandbox, "lichess ann").exits(0).prints("3 new games.");
    assert_eq!(sandbox.count("games where len(clocks) = 4 and rated"), 253);
    assert_eq!(sandbox.count("evals where source = 'lichess' and cp = -60"), 1);
    sites.fetch(&sandbox, "lichess ann --again").exits(0).prints("0 new games; 253 already there.");
}

#[test]
fn requests_are_bounded_and_lose_no_game_of_an_instant_that_they_share() {
    let instants = (0..330).map(|n| if (90..220).contains(&n) { 90 } else { n / 3 * 3 });
    let (sandbox, sites) = sites_with(instants.zip(0..).map(|(at, n)| game(n, at * DAY)));
    sites.fetch(&sandbox, "lichess ann").exits(0).prints("lichess:ann: 330 new games.");
    let sizes =
        sites.requests().into_iter().map(|(own, _)| own.parameter("max").unwrap().to_owned());
    assert_eq!(Vec::from_iter(sizes), ["100", "100", "200", "100"]);
}

#[test]
fn a_game_in_play_comes_when_it_ends_however_long_ago_it_began() {
    let slow = [1, 2, 3].map(|n| in_play(game(n, n)));
    let (sandbox, sites) = sites_with(slow.into_iter().chain([game(4, 100 * DAY)]));
    sites.fetch(&sandbox, "lichess ann").exits(0).prints("1 new game; 3 still in play.");
    sites.requests();
    sites.fetch(&sandbox, "lichess ann").exits(0).prints("0 new games; 3 still in play.");
    assert_eq!(sites.requests().len(), 3, "new games, games in play, new analyses");
    sites.play([game(1, 1)]);
    sites.delete("game0002");
    // A break while it is being asked for must not pass for its deletion.
    sites.spoil("ongoing=true&since=1735689600000&until", |reply| reply.cut(0));
    sites.fetch(&sandbox, "lichess ann").exits(1).prints("3 still in play");
    sites.fetch(&sandbox, "lichess ann").exits(0).prints("1 new game; 1 still in play.");
    assert_eq!((sandbox.count("games"), sandbox.count("games where plies = 4")), (2, 2));
}

#[test]
fn a_game_that_is_analysed_later_gains_its_evals() {
    let (sandbox, sites) = sites_with([game(1, 0), game(2, 20 * DAY), game(3, 30 * DAY)]);
    sites.fetch(&sandbox, "lichess ann").exits(0);
    sites.play([game(1, 0), game(2, 20 * DAY), game(3, 30 * DAY)].map(analysed));
    sites.play([game(4, 90 * DAY)]);
    sites.fetch(&sandbox, "lichess ann").exits(0).prints("1 new game; 2 updated.");
    sites.fetch(&sandbox, "lichess ann --again").exits(0).prints("0 new games; 1 updated;");
    assert_eq!(sandbox.count("evals where cp = -60"), 3);
}

#[test]
fn a_slow_game_gains_its_evals_once_if_it_ended_lately_and_is_wanted() {
    let ended = game(0, 101 * DAY)["createdAt"].clone();
    let slow = [(1, 0), (2, 40 * DAY), (3, 95 * DAY)]
        .map(|(number, began)| changed(game(number, began), "lastMoveAt", ended.clone()));
    let (sandbox, sites) = sites_with(slow.clone().into_iter().chain([game(4, 100 * DAY)]));
    sites.fetch(&sandbox, "lichess ann --since 2025-02-01").exits(0).prints("3 new games.");
    sites.play(slow.map(analysed));
    sites.fetch(&sandbox, "lichess ann").exits(0).prints("0 new games; 2 updated.");
    sites.fetch(&sandbox, "lichess ann").exits(0).prints("0 new games.");
}

#[test]
fn a_stream_that_breaks_anywhere_keeps_its_whole_games_and_loses_none() {
    let games: Vec<Value> = (0..6).map(|n| game(n, n / 2 * 5 * DAY)).collect();
    let line = games[0].to_string().len() + 1;
    for bytes in [0, 1, line - 1, line, 3 * line, 3 * line + line / 2, 6 * line] {
        let (sandbox, sites) = sites_with(games.clone());
        sites.spoil("ann", move |reply| reply.cut(bytes));
        let report = sites.fetch(&sandbox, "lichess ann --json").exits(1).warns("broke off").json();
        assert_eq!((results(&report), &report["added"]), (vec!["broken"], &json!(bytes / line)));
        let report = sites.fetch(&sandbox, "lichess ann --json").exits(0).json();
        assert_eq!(
            (&report["added"], &report["users"][0]["rejected"]),
            (&json!(6 - bytes / line), &json!(0))
        );
    }
}

#[test]
fn an_answer_that_is_not_games_is_named_and_moves_nothing() {
    let (sandbox, sites) = sites_with([game(1, 0)]);
    for (reply, cause) in [
        (Reply::new(200, "<html>Maintenance</html>"), "line 1 of the answer is not a game"),
        (Reply::new(200, vec![b'['; 5 << 20]), "line 1 of the answer is not a game"),
        (Reply::new(200, r#"{"id":"game0001","crea"#), "broke off"),
        (Reply::new(503, ""), "HTTP 503"),
    ] {
        sites.spoil("ann", |_| reply);
        sites.fetch(&sandbox, "lichess ann").exits(1).warns(cause).prints("0 new games; failed");
    }
    sites.spoil("ann", |reply| Reply::new(200, [b"\n\n", &reply.body[..], b"\n"].concat()));
    sites.fetch(&sandbox, "lichess ann").exits(0).prints("1 new game.");
}

#[test]
fn a_game_that_cannot_be_used_is_rejected_once() {
    let (sandbox, sites) = sites_with([game(1, 0), changed(game(2, 1), "variant", "atomic")]);
    sites.fetch(&sandbox, "lichess ann").exits(0).prints("1 new game; 1 rejected");
    sites.fetch(&sandbox, "lichess ann").exits(0).prints("0 new games.");
    assert_eq!(sandbox.count("rejects where file = 'lichess:ann'"), 1);
}

#[test]
fn since_is_remembered_and_an_earlier_date_brings_the_rest() {
    let (sandbox, sites) = sites_with((0..3).map(|n| game(n, n * 31 * DAY)));
    sites.fetch(&sandbox, "lichess ann --since 2025-06-01").exits(0).prints("0 new games.");
    sites.fetch(&sandbox, "lichess ann").exits(0).prints("0 new games.");
    sites.fetch(&sandbox, "lichess ann --since 2025-02-01").exits(0).prints("2 new games.");
    sites.fetch(&sandbox, "lichess ann --since 1999-01-01").exits(0).prints("1 new game");
    assert_eq!(sandbox.count("games"), 3);
}

#[test]
fn an_aborted_game_is_not_fetched() {
    let aborted = changed(in_play(game(1, 1)), "status", "aborted");
    let (sandbox, sites) = sites_with([aborted, game(2, 2)]);
    sites.fetch(&sandbox, "lichess ann").exits(0).prints("lichess:ann: 1 new game.");
}
