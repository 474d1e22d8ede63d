//! No game of chess.com's is lost or doubled.

use serde_json::json;

use super::results;
use crate::support::{Reply, Sandbox, Sites, chesscom_game};

/// `bob` has one game in each of the first four months of 2025.
fn four_months() -> (Sandbox, Sites) {
    let sites = Sites::new();
    (1..=4).for_each(|n| sites.archive("bob", &format!("2025/0{n}"), [n]));
    (Sandbox::new(), sites)
}

/// The ends of the paths that were asked for, each with its status.
fn asked(sites: &Sites) -> String {
    let requests = sites.requests().into_iter();
    let end = |path: &str| path.rsplit('/').next().unwrap().to_owned();
    let asked: Vec<_> = requests.map(|(r, status)| format!("{} {status}", end(r.path()))).collect();
    asked.join(", ")
}

#[test]
fn only_the_last_two_months_are_asked_for_again_and_by_their_etags() {
    let (sandbox, sites) = four_months();
    sites.fetch(&sandbox, "chesscom Bob").exits(0).prints("chesscom:Bob: 4 new games.");
    assert_eq!(asked(&sites), "archives 200, 01 200, 02 200, 03 200, 04 200");
    sites.fetch(&sandbox, "chesscom bob").exits(0).prints("0 new games.");
    assert_eq!(asked(&sites), "archives 200, 03 304, 04 304");
    // A long absence: the months that were open are looked at once more.
    (4..=7).for_each(|n| sites.archive("bob", &format!("2025/0{n}"), [10 + n]));
    sites.fetch(&sandbox, "chesscom bob").exits(0).prints("4 new games; 1 already there.");
    assert_eq!(asked(&sites), "archives 200, 03 304, 04 200, 05 200, 06 200, 07 200");
    sites.fetch(&sandbox, "chesscom bob").exits(0);
    assert_eq!(asked(&sites), "archives 200, 06 304, 07 304");
    assert_eq!(sandbox.count("games where rated and speed = 'blitz'"), 8);
}

#[test]
fn an_empty_month_and_a_user_with_no_games_are_no_failures() {
    let (sandbox, sites) = four_months();
    sites.archive("bob", "2025/05", []);
    sites.spoil("2025/01", |_| Reply::new(410, ""));
    sites.spoil("newcomer", |_| Reply::new(200, r#"{"archives":[]}"#));
    let output = sites.fetch(&sandbox, "chesscom bob newcomer").exits(0);
    output.prints("3 new games; no games in 2025/01, 2025/05.").prints("newcomer: 0 new games.");
    sites.archive("bob", "2025/05", [5]);
    sites.fetch(&sandbox, "chesscom bob").exits(0).prints("1 new game.");
}

#[test]
fn a_month_that_fails_holds_up_no_other_and_is_asked_for_again() {
    type Fault = fn(Reply) -> Reply;
    let faults: [(Fault, &str); 6] = [
        (|reply| reply.cut(40), "broken"),
        (|_| Reply::new(200, r#"{"games":[{"url":"#).with("etag", "W/\"2025/01-1\""), "broken"),
        (|_| Reply::new(200, "<html>"), "bad_answer"),
        (|_| Reply::new(304, ""), "bad_answer"),
        (|_| Reply::new(404, ""), "bad_answer"),
        (|_| Reply::new(500, ""), "bad_answer"),
    ];
    for (fault, result) in faults {
        let (sandbox, sites) = four_months();
        sites.spoil("2025/01", fault);
        let report = sites.fetch(&sandbox, "chesscom bob --json").exits(1).warns("2025/01").json();
        assert_eq!((results(&report), &report["added"]), (vec![result], &json!(3)));
        sites.fetch(&sandbox, "chesscom bob").exits(0).prints("1 new game.");
    }
}

#[test]
fn a_month_with_no_etag_is_asked_for_by_its_date() {
    const DATE: &str = "Wed, 30 Apr 2025 12:00:00 GMT";
    let (sandbox, sites) = four_months();
    let month = json!({"games": [chesscom_game("bob", 4)]}).to_string();
    sites.spoil("2025/04", |_| Reply::new(200, month).with("last-modified", DATE));
    sites.fetch(&sandbox, "chesscom bob").exits(0);
    sites.fetch(&sandbox, "chesscom bob").exits(0);
    assert_eq!(sites.requests().last().unwrap().0.headers["if-modified-since"], DATE);
}

#[test]
fn since_goes_by_whole_months() {
    let (sandbox, sites) = four_months();
    sites.fetch(&sandbox, "chesscom bob --since 2025-03-20").exits(0).prints("2 new games.");
    sites.fetch(&sandbox, "chesscom bob").exits(0).prints("0 new games.");
    sites.fetch(&sandbox, "chesscom bob --since 2024-12-31").exits(0).prints("2 new games.");
}

#[test]
fn a_redirect_on_the_site_is_followed_but_not_for_ever() {
    let (sandbox, sites) = four_months();
    let moved = |_| Reply::new(301, "").with("location", "/pub/player/bob/games/archives");
    (0..6).for_each(|_| sites.spoil("archives", moved));
    sites.fetch(&sandbox, "chesscom bob").exits(1).warns("in a circle");
    sites.spoil("archives", moved);
    sites.fetch(&sandbox, "chesscom bob").exits(0).prints("4 new games.");
}
