//! `koga run ACCOUNT`: a new member's newest games, ahead of all other work.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::thread;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::support::{
    DAY, Output, QUICK, Reply, SHORT_GAMES, Sandbox, Sites, game, gated, lichess_game, wait_until,
};

const NIGHT: &str = "players = 'members.txt'\n[fetch]\n[engine]\nworkers = 1\n\
                     [analyze]\nnodes = 300\norder = 'newest'\n[classify]\n";

struct Club {
    sandbox: Sandbox,
    sites: Sites,
}

impl Club {
    /// `ann` has so many games on Lichess, one a day. Each is a fool's mate that she loses, and gives
    /// her a card on each tab.
    fn with_games(games: i64) -> Club {
        let sites = Sites::new();
        sites.play((0..games).map(|n| lichess_game("ann", &format!("anns{n:04}"), n * DAY)));
        Club { sandbox: Sandbox::new(), sites }
    }

    fn command(&self, args: &str) -> Command {
        self.sites.serve(self.sandbox.command(args))
    }

    fn koga(&self, args: &str) -> Output {
        Output::of(&mut self.command(args))
    }

    fn ids(&self, from: &str) -> Value {
        self.sandbox.sql(&format!("select list(distinct game_id order by game_id) as ids from {from}"))[0]["ids"].clone()
    }

    fn lock_file(&self, name: &str) -> File {
        fs::create_dir_all(self.sandbox.path("koga-data/work/locks")).unwrap();
        let path = self.sandbox.path("koga-data/work/locks").join(name);
        File::options().create(true).append(true).open(path).unwrap()
    }

    /// Stands for a new member's job that lasts until the result is dropped.
    fn take_priority(&self) -> File {
        let lock = self.lock_file("priority");
        lock.lock_shared().unwrap();
        lock
    }

    fn wait_at_gate(&self) {
        wait_until("the engine is at the gate", || self.sandbox.path("waiting").exists());
    }
}

fn wait_until_it_pauses(koga: &mut Child) {
    let mut lines = BufReader::new(koga.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("Pausing")));
}

fn ended(koga: Child) -> Output {
    Output::from(koga.wait_with_output().unwrap()).exits(0)
}

#[test]
fn the_newest_games_get_cards_and_a_later_fetch_brings_the_others() {
    let club = Club::with_games(5);
    club.sites.archive("bob", "2025/01", [1]);
    club.sites.archive("bob", "2025/02", [2, 3]);
    club.sites.archive("bob", "2025/03", [4]);
    let output = club.koga("run lichess:Ann chesscom:bob lichess:ANN --limit 2").exits(0);
    let output =
        output.warns("4 games waiting for fast-").prints("lichess:Ann has 4 cards from 2 games");
    output
        .prints("cards blunders --player chesscom:bob")
        .prints("xray lichess:Ann")
        .prints("fetch lichess Ann");
    let newest = json!(["anns0003", "anns0004", "chesscom-3", "chesscom-4"]);
    assert_eq!([club.ids("games"), club.ids("cards")], [newest.clone(), newest]);
    assert_eq!(club.sites.requests().len(), 4, "one to Lichess, a list and two months");

    club.koga("fetch lichess ann").exits(0).prints("3 new games; 2 already there");
    club.koga("fetch chesscom bob").exits(0).prints("2 new games; 2 already there");
    let report = club.koga("run lichess:ann --limit 2 --json").exits(0).json();
    assert_eq!(
        (&report["analyze"]["analysed"], &report["accounts"][0]["cards"]),
        (&json!(0), &json!(4))
    );
    assert_eq!(club.sandbox.count("games"), 9);
    club.koga("verify").exits(0);
}

#[test]
fn a_limit_can_take_several_requests_and_a_reject_is_listed_once() {
    let club = Club::with_games(250);
    let mut atomic = lichess_game("ann", "anns0249", 249 * DAY);
    atomic["variant"] = "atomic".into();
    club.sites.play([atomic]);
    club.koga("run lichess:ann --limit 150 --no-engine").exits(0).prints("from 149 games");
    assert_eq!(club.ids("games")[0], "anns0100");
    club.koga("fetch lichess ann").exits(0).prints("100 new games");
    assert_eq!(club.sandbox.count("rejects"), 1);
}

#[test]
fn each_failure_says_why_and_stops_no_other_account() {
    let club = Club::with_games(1);
    club.sandbox.write("games.pgn", &*SHORT_GAMES);
    for (args, why) in [
        ("lichess:a/b", "not a user name"),
        ("lichess:ann games.pgn", "not both"),
        ("lichess:ann --dry-run", "is for files"),
    ] {
        club.koga(&format!("run {args}")).exits(2).warns(why);
    }
    assert!(club.sites.requests().is_empty());
    let run = |accounts: &str| club.koga(&format!("run {accounts} --no-engine")).exits(1);
    run("chesscom:ghost lichess:ann")
        .warns("chesscom:ghost: the site has no such user")
        .prints("from 1 game");
    club.sites.spoil("ann", |_| Reply::new(503, ""));
    run("lichess:ann").warns("HTTP 503");
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap();
    thread::spawn(move || silent.incoming().for_each(drop));
    run(&format!("lichess:ann --base-url http://{address}")).warns("no answer from");

    club.sites.requests();
    club.sites.spoil("/pub", |_| Reply::new(429, "").with("retry-after", "7200"));
    run("chesscom:bob").warns("too many requests");
    club.koga("fetch chesscom eve").exits(1).warns("too many requests");
    club.koga("remove player lichess:ann").exits(0);
    run("lichess:ann").warns("was removed");
    assert_eq!(club.sites.requests().len(), 1, "the pause holds for every process");
}

#[test]
fn the_next_request_to_the_site_is_the_new_members() {
    let club = Club::with_games(250);
    club.sites.play([lichess_game("eve", "evesgame", 0)]);
    let first_request = club.sites.hold("ann");
    let fetch = club.command("fetch lichess ann").spawn().unwrap();
    club.sites.wait_until_held();
    let run = club.command("run lichess:eve --no-engine").spawn().unwrap();
    wait_until("it queues", || club.lock_file("lichess-next").try_lock_shared().is_err());
    assert_eq!(club.sites.requests().len(), 1);
    let second_request = club.sites.hold("ann");
    drop(first_request);
    ended(run).prints("from 1 game");
    drop(second_request);
    ended(fetch).prints("250 new games.");
}

#[test]
fn a_night_that_has_taken_the_same_game_holds_nothing_up_and_repeats_no_other() {
    let club = Club::with_games(6);
    club.sandbox.write("members.txt", "lichess:ann\n");
    club.sandbox.write("night.toml", NIGHT);
    let night = gated(club.command("night night.toml --json"), "f2f3").spawn().unwrap();
    club.wait_at_gate();
    let report = club.koga("run lichess:ann --limit 6 --json").exits(0).json();
    assert_eq!(report["accounts"][0]["cards"], 12);
    fs::remove_file(club.sandbox.path("waiting")).unwrap();
    let row = ended(night).json();
    assert_eq!(row["analysis"], report["analyze"]["analysis"]);
    assert!(row["games_analysed"].as_u64().unwrap() <= 3, "only those that it had taken: {row}");
    assert_eq!(club.sandbox.count("evals"), 6 * 5);
}

#[test]
fn engines_pause_for_a_new_member_and_go_on_if_that_process_is_killed() {
    let club = Club::with_games(1);
    club.sandbox.write("games.pgn", &*SHORT_GAMES);
    club.koga("import games.pgn").exits(0);
    let mut run = gated(club.command(&format!("run lichess:ann {QUICK}")), "f2f3").spawn().unwrap();
    club.wait_at_gate();
    club.sandbox.write("night.toml", "[analyze]\nnodes = 300\nmax_time = '2s'\n");
    let row = club.koga("night night.toml --json").warns("Pausing").json();
    assert_eq!((&row["games_analysed"], &row["outcome"]), (&json!(0), &json!("ok")));
    let mut backlog = club.command(&format!("analyze {QUICK} --workers 1 --json")).spawn().unwrap();
    wait_until_it_pauses(&mut backlog);
    run.kill().unwrap();
    run.wait().unwrap();
    fs::remove_file(club.sandbox.path("waiting")).unwrap();
    assert_eq!(ended(backlog).json()["analysed"], 4);
}

#[test]
fn classify_stands_aside_for_the_first_run_and_under_new_rules() {
    let club = Club::with_games(2);
    club.sandbox.write("games.pgn", &*SHORT_GAMES);
    club.koga("import games.pgn").exits(0);
    club.koga(&format!("analyze {QUICK}")).exits(0);
    for (limit, rules) in [(1, "--set enough_points=3"), (2, "--set enough_points=4 --replace")] {
        let priority = club.take_priority();
        let mut classify = club.command(&format!("classify {rules}")).spawn().unwrap();
        wait_until_it_pauses(&mut classify);
        let report =
            club.koga(&format!("run lichess:ann --limit {limit} {QUICK} --json")).exits(0).json();
        assert_eq!(report["accounts"][0]["cards"], 2 * limit);
        drop(priority);
        ended(classify).prints(&format!("enough_points = {}", limit + 2));
        assert_eq!(club.sandbox.count("sides"), 2 * (3 + limit));
    }
    club.koga("verify").exits(0);
}

#[test]
fn an_import_stands_aside_and_takes_back_only_its_own_games() {
    for (is_damaged, games) in [(false, 4001), (true, 1)] {
        let club = Club::with_games(1);
        let mut gzip = GzEncoder::new(Vec::new(), Compression::none());
        (0..4000).for_each(|n| write!(gzip, "{}", game(&format!("game{n:04}"), "1. e4")).unwrap());
        let mut file = gzip.finish().unwrap();
        let checksum = file.len() - 8;
        file[checksum] ^= u8::from(is_damaged);
        let mut import = club.command("import -").stdin(Stdio::piped()).spawn().unwrap();
        let (start, end) = file.split_at(checksum - 20_000);
        import.stdin.as_mut().unwrap().write_all(start).unwrap();
        wait_until("it imports", || club.lock_file("import").try_lock_shared().is_err());

        let priority = club.take_priority();
        club.koga("run lichess:ann --no-engine").exits(0).prints("from 1 game");
        drop(priority);
        import.stdin.take().unwrap().write_all(end).unwrap();
        Output::from(import.wait_with_output().unwrap()).exits(is_damaged.into()).warns("Pausing");
        assert_eq!(
            (club.sandbox.count("games"), &club.ids("games")[0]),
            (games, &json!("anns0000"))
        );
        club.koga("verify").exits(0);
    }
}
