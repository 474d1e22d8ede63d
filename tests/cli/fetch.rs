//! `koga fetch` against a mock of both sites: memberships, manners and secrets.

mod chesscom;
mod lichess;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};

use serde_json::Value;

use crate::support::{Output, Reply, Sandbox, Sites, lichess_game, wait_until};

const TOKEN: &str = "lip_n0tReal";

/// A mock on which `ann` has one Lichess game and `bob` two on chess.com.
fn club() -> (Sandbox, Sites) {
    let sites = Sites::new();
    sites.play([lichess_game("ann", "annsgame", 0)]);
    sites.archive("bob", "2025/01", [1, 2]);
    (Sandbox::new(), sites)
}

fn results(report: &Value) -> Vec<&str> {
    report["users"]
        .as_array()
        .unwrap()
        .iter()
        .map(|user| user["result"].as_str().unwrap())
        .collect()
}

fn terminate(koga: Child) -> Output {
    Output::of(Command::new("kill").arg(koga.id().to_string())).exits(0);
    koga.wait_with_output().unwrap().into()
}

#[test]
fn a_membership_goes_on_past_those_who_fail() {
    let (sandbox, sites) = club();
    let members = "lichess:ghost\nchesscom:ghost\nlichess:../../api/account?x=\nRéti, Richard\n\
                   lichess:Ann\nchess.com: bob # treasurer\nlichess:ANN\n";
    sandbox.write("members.txt", members);
    let output = sites.fetch(&sandbox, "--players members.txt --json").exits(1);
    let output = output.warns("lichess:ghost: the site has no such user").warns("3 of 5 users");
    let report = output.warns("left out 1 name with no site").json();
    assert_eq!(results(&report), ["unknown_user", "unknown_user", "bad_name", "ok", "ok"]);
    assert_eq!((&report["added"], &report["failed"]), (&3.into(), &3.into()));
    assert_eq!(sandbox.count("games"), 3);
    for (request, _) in sites.requests() {
        assert!(!request.target.contains("account"), "{request:?}");
        let agent = &request.headers["user-agent"];
        assert!(agent.starts_with("koga/") && agent.contains("club@example.org"), "{agent}");
    }
}

#[test]
fn a_named_site_takes_the_bare_names_and_is_the_only_one_asked() {
    let (sandbox, sites) = club();
    sandbox.write("members.txt", "ann\nchesscom:bob\n");
    let other = Sites::new();
    let args = format!("lichess --players members.txt --base-url {}/", sites.url);
    other.fetch(&sandbox, &args).exits(0).prints("lichess:ann: 1 new game.").warns("other site");
    assert_eq!((sites.requests().len(), other.requests().len()), (1, 0));
}

#[test]
fn wrong_usage_asks_nothing_of_the_site() {
    let (sandbox, sites) = club();
    sandbox.write("bare.txt", "ann\n");
    for (args, cause) in [
        ("lichess", "USER"),
        ("fics ann", "chesscom"),
        ("lichess ann a/b", "not a user name"),
        ("--players bare.txt", "lichess:USER"),
        ("--players gone.txt", "gone.txt"),
        ("lichess ann --contact é", "ASCII"),
        ("lichess ann --base-url 127.0.0.1", "give an address"),
    ] {
        sites.fetch(&sandbox, args).exits(2).warns(cause);
    }
    let mut koga = sites.command(&sandbox, "lichess ann");
    let output = Output::of(koga.env("LICHESS_TOKEN", format!("{TOKEN}\r\nx: y"))).exits(2);
    assert!(!output.warns("LICHESS_TOKEN").stderr.contains(TOKEN));
    assert!(sites.requests().is_empty() && !sandbox.path("koga-data").exists());
}

#[test]
fn the_token_goes_to_lichess_alone_and_is_kept_nowhere() {
    let (sandbox, sites) = club();
    let elsewhere = Sites::new();
    let location = format!("{}/api/games/user/ann", elsewhere.url);
    sites.spoil("moved", move |_| Reply::new(302, "").with("location", &location));
    sites.spoil("locked", |_| Reply::new(401, format!("no such token: {TOKEN}")));
    sandbox.write("members.txt", "lichess:moved\nlichess:locked\nlichess:ann\nchesscom:bob\n");
    let mut koga = sites.command(&sandbox, "--players members.txt --json");
    let output = Output::of(koga.env("LICHESS_TOKEN", TOKEN)).exits(1).warns("another host");
    assert_eq!(results(&output.json()), ["bad_answer", "refused", "ok", "ok"]);
    assert!(elsewhere.requests().is_empty());
    for (request, _) in sites.requests() {
        let due = request.target.starts_with("/api").then(|| format!("Bearer {TOKEN}"));
        assert_eq!(request.headers.get("authorization"), due.as_ref());
    }
    assert!(!format!("{output:?}").contains(TOKEN));
    Output::of(Command::new("grep").args(["-r", TOKEN]).arg(sandbox.path("koga-data"))).exits(1);
}

#[test]
fn a_429_from_lichess_brings_a_minutes_wait_that_a_signal_ends() {
    let (sandbox, sites) = club();
    sites.spoil("ann", |_| Reply::new(429, "").with("retry-after", "1"));
    let mut koga = sites.command(&sandbox, "lichess ann").spawn().unwrap();
    let said = BufReader::new(koga.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(said.contains("HTTP 429); waiting 1m 00s"), "{said}");
    terminate(koga).exits(130);
    assert_eq!(sites.requests().len(), 1);
}

#[test]
fn a_429_is_waited_out_and_a_long_one_leaves_the_site_alone() {
    let (sandbox, sites) = club();
    sites.spoil("2025/01", |_| Reply::new(429, "").with("retry-after", "1"));
    sites.fetch(&sandbox, "chesscom bob").exits(0).warns("HTTP 429").prints("2 new games");
    sites.requests();
    sites.spoil("/pub", |_| Reply::new(429, "").with("retry-after", "7200"));
    sandbox.write("members.txt", "chesscom:a\nchesscom:b\nchesscom:c\nchesscom:d\nlichess:ann");
    let report = sites.fetch(&sandbox, "--players members.txt --json").exits(1).json();
    assert_eq!(results(&report), ["rate_limited", "rate_limited", "rate_limited", "skipped", "ok"]);
    assert_eq!(sites.requests().len(), 2);
}

#[test]
fn a_second_fetch_waits_for_the_first_which_saves_when_it_is_stopped() {
    let (sandbox, sites) = club();
    sites.archive("bob", "2025/02", [3]);
    sites.spoil("2025/02", Reply::stalled);
    let first = sites.command(&sandbox, "chesscom bob").spawn().unwrap();
    wait_until("it asks for the second month", || {
        sites.requests().iter().any(|(request, _)| request.target.ends_with("2025/02"))
    });
    let mut second = sites.command(&sandbox, "chesscom bob").spawn().unwrap();
    let said = BufReader::new(second.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(said.contains("Waiting for another fetch") && sites.requests().is_empty(), "{said}");
    terminate(first).exits(130);
    Output::from(second.wait_with_output().unwrap()).exits(0).prints("bob: 1 new game.");
    assert_eq!(sandbox.count("games"), 3);
}

#[test]
fn the_time_limit_ends_a_silent_stream() {
    let (sandbox, sites) = club();
    sites.spoil("ann", Reply::stalled);
    let report = sites.fetch(&sandbox, "lichess ann ghost --max-time 1s --json").exits(1).json();
    assert_eq!(results(&report), ["out_of_time", "out_of_time"]);
    sites.fetch(&sandbox, "lichess ann").exits(0);
    assert_eq!(sandbox.count("games"), 1);
}

#[test]
fn a_cursor_moves_only_after_its_games_are_stored_and_may_be_lost() {
    let (sandbox, sites) = club();
    sites.fetch(&sandbox, "chesscom bob").exits(0);
    let games = sandbox.path("koga-data/games/000000.parquet");
    let sound = std::fs::read(&games).unwrap();
    std::fs::write(&games, "not Parquet").unwrap();
    sites.fetch(&sandbox, "lichess ann").exits(1).warns("000000.parquet");
    std::fs::write(&games, sound).unwrap();
    sites.fetch(&sandbox, "lichess ann").exits(0).prints("1 new game.");
    sandbox.write("koga-data/work/cursors/lichess/ann.json", "{");
    sites.fetch(&sandbox, "lichess ann").exits(0).warns("damaged").prints("1 already there");
}

#[test]
fn a_fetched_members_game_stays_when_the_opponent_is_removed() {
    let (sandbox, sites) = (Sandbox::new(), Sites::new());
    sites.play([lichess_game("ann", "annsgame", 0)]);
    sandbox.write("members.txt", "lichess:ann\n");
    sites.fetch(&sandbox, "--players members.txt").exits(0);
    let opponent = sandbox.sql("select black from games");
    let removal = format!("remove player lichess:{}", opponent[0]["black"].as_str().unwrap());
    sandbox.koga(&removal).prints("Kept without the name");
    assert_eq!(sandbox.count("games"), 1);
}
