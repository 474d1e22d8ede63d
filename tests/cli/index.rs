//! The index behind the reports: it always says what the tables say, and is never needed.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::support::{NOT_LIGHT, Output, Sandbox, game};

const MATE: &str = "1. f3 { [%eval -0.5] } e5 { [%eval -0.6] } 2. g4 { [%eval #-1] } Qh4#";
const INDEXES: &str = "koga-data/work/index";

fn game_of(white: &str, number: u32, moves: &str) -> String {
    game(&format!("{number:08}"), moves).replace("White \"a", &format!("White \"{white}"))
}

fn classified() -> Sandbox {
    let games = [("ann", MATE), ("Ann", MATE), ("cal", MATE), ("dee", "1. f3 e5 2. g4 Qh4#")];
    let games = games.iter().zip(0..).map(|((white, moves), n)| game_of(white, n, moves));
    let sandbox = Sandbox::with_games(&games.collect::<String>());
    sandbox.koga("run games.pgn --no-engine");
    sandbox
}

fn index_file(sandbox: &Sandbox) -> PathBuf {
    let files = fs::read_dir(sandbox.path(INDEXES).join("default")).unwrap();
    let [file] = &Vec::from_iter(files)[..] else { panic!("a run has one index") };
    file.as_ref().unwrap().path()
}

fn reports(sandbox: &Sandbox) -> Vec<Value> {
    ["cards blunders", "cards tactics --player ann --sort cost", "xray ann", "review 00000000"]
        .map(|command| sandbox.json(command))
        .to_vec()
}

fn card_ids(cards: &[Value]) -> Vec<&str> {
    let mut ids = Vec::from_iter(cards.iter().map(|card| card["card_id"].as_str().unwrap()));
    ids.sort();
    ids
}

struct Server(Child, String);

impl Server {
    fn start(command: &mut Command) -> Server {
        let mut child = command.args(["serve", "--port=0", "--no-review"]).spawn().unwrap();
        let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Server(child, line.split(' ').nth(2).unwrap().to_owned())
    }

    fn get(&self, path: &str) -> String {
        let request = ureq::get(format!("{}{path}", self.1)).config().proxy(None).build();
        request.call().unwrap().body_mut().read_to_string().unwrap()
    }

    fn blunders(&self) -> Value {
        serde_json::from_str(&self.get("api/cards?tab=blunders")).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn after_each_kind_of_change_it_agrees_with_the_tables_and_with_a_new_index() {
    let sandbox = classified();
    let unfinished = game_of("eve", 7, "1. f3 { [%eval -0.5] } e5").replace("0-1", "*");
    sandbox.write("more.pgn", game_of("ann", 5, MATE) + &unfinished);
    sandbox.write("longer.pgn", game_of("eve", 7, MATE));
    let server = Server::start(&mut sandbox.command(""));
    let players = || server.get("").split_once("<main").unwrap().1.to_owned();
    let mut before = (reports(&sandbox), players());
    for change in [
        "import more.pgn",
        "classify",
        "run longer.pgn --no-engine",
        &format!("analyze --player dee {NOT_LIGHT}"),
        "classify",
        "dismiss 00000000#3 --why slip",
        "players --alias ann cal",
        "classify --replace --evals lichess",
        "remove game 00000001",
        "remove player eve",
    ] {
        sandbox.koga(change);
        let followed = (reports(&sandbox), players());
        assert_ne!(followed, before, "`{change}` changed nothing");
        let stored = sandbox.sql("select card_id from cards where tab = 'blunders'");
        let listed = server.blunders();
        assert_eq!(card_ids(listed["cards"].as_array().unwrap()), card_ids(&stored), "{change}");
        assert_eq!(listed["coverage"], sandbox.json("status")["coverage"], "{change}");

        // The index that has followed every change is put back afterwards.
        fs::rename(sandbox.path(INDEXES), sandbox.path("kept")).unwrap();
        assert_eq!((reports(&sandbox), players()), followed, "{change}");
        fs::remove_dir_all(sandbox.path(INDEXES)).unwrap();
        fs::rename(sandbox.path("kept"), sandbox.path(INDEXES)).unwrap();
        before = followed;
    }
    assert!(!fs::read(index_file(&sandbox)).unwrap().windows(11).any(|own| own == b"lichess:eve"));
}

#[test]
fn a_server_sees_the_first_change_after_a_quiet_time_at_once() {
    let sandbox = classified();
    let folders = [
        "games",
        "runs/default/moves",
        "runs/default/cards",
        "runs/default/chances",
        "runs/default/sides",
    ];
    for folder in folders.map(|name| fs::File::open(sandbox.path("koga-data").join(name))) {
        folder.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    let server = Server::start(&mut sandbox.command(""));
    assert_eq!(server.blunders()["total"], 3);
    sandbox.koga("dismiss 00000000#3 --why slip");
    assert_eq!(server.blunders()["total"], 2);
}

#[test]
fn files_that_are_copied_back_from_a_backup_are_noticed() {
    let sandbox = classified();
    let copy = |from, to| {
        Output::of(Command::new("cp").arg("-RT").args([sandbox.path(from), sandbox.path(to)]))
    };
    copy("koga-data", "backup").exits(0);
    let before = reports(&sandbox);
    sandbox.koga("dismiss 00000000#3 --why slip");
    assert_ne!(reports(&sandbox), before);
    copy("backup", "koga-data").exits(0);
    assert_eq!(reports(&sandbox), before);
}

#[test]
fn a_damaged_index_is_made_again() {
    let sandbox = classified();
    let before = reports(&sandbox);
    let whole = fs::read(index_file(&sandbox)).unwrap();
    for damaged in [b"no database".repeat(100), whole[..whole.len() / 2].to_vec(), Vec::new()] {
        fs::write(index_file(&sandbox), damaged).unwrap();
        assert_eq!(reports(&sandbox), before);
    }
    // Damage within a card shows only when it is read.
    let mut bytes = fs::read(index_file(&sandbox)).unwrap();
    for at in 0..bytes.len() - 40 {
        if bytes[at..].starts_with(b"\x28\xb5\x2f\xfd") {
            bytes[at + 30] ^= 1;
        }
    }
    fs::write(index_file(&sandbox), bytes).unwrap();
    sandbox.attempt("cards blunders").exits(1).warns("is damaged").warns("has been deleted");
    assert_eq!(reports(&sandbox), before);
}

#[test]
fn a_damaged_or_lost_table_fails_only_what_needs_it_and_never_looks_empty() {
    let sandbox = classified();
    let [moves, games] =
        ["runs/default/moves", "games"].map(|table| format!("koga-data/{table}/000000.parquet"));
    let whole = fs::read(sandbox.path(&moves)).unwrap();
    sandbox.write(&moves, &whole[..500]);
    let server = Server::start(&mut sandbox.command(""));
    assert_eq!(server.blunders()["total"], 3);
    sandbox.attempt("xray ann").exits(1).warns("moves/000000.parquet is damaged");
    sandbox.write(&moves, whole);
    sandbox.koga("xray ann");
    fs::remove_file(sandbox.path(&games)).unwrap();
    sandbox.attempt("cards blunders").exits(1).warns("games/000000.parquet is missing");
}

#[test]
fn a_reader_who_cannot_write_gets_the_same_and_is_never_behind() {
    let sandbox = classified();
    let chmod =
        |mode| Output::of(Command::new("chmod").args(["-R", mode]).arg(sandbox.path(""))).exits(0);
    // Root can write anyway, and another user may be unable to reach the build's folder.
    fs::copy(env!("CARGO_BIN_EXE_koga"), sandbox.path("koga")).unwrap();
    let reader = || {
        // Through a shell, by whose start no other thread's child has the new file open any more.
        let mut command = Command::new("sh");
        command.args(["-c", "exec ./koga \"$@\"", "-"]).current_dir(sandbox.path(""));
        command.env_remove("KOGA_DATASET").stdout(Stdio::piped());
        if sandbox.path("").metadata().unwrap().uid() == 0 {
            command.uid(65534).gid(65534);
        }
        command
    };
    chmod("a+rX,a-w");
    let server = Server::start(&mut reader());
    for (change, cards) in [
        ("status", 3),
        ("index", 3),
        ("dismiss 00000000#3 --why slip", 2),
        ("remove player cal", 1),
    ] {
        chmod("u+w");
        sandbox.koga(change);
        chmod("a+rX,a-w");
        let printed = Output::of(reader().args(["cards", "blunders", "--json"])).exits(0).json();
        assert_eq!(printed["total"], cards, "{change}");
        assert_eq!(server.blunders()["cards"], printed["cards"], "{change}");
        assert_eq!(sandbox.path(INDEXES).exists(), change != "status");
    }
    assert!(!server.get("").contains("cal</bdi>") && server.get("").contains("ann</bdi>"));
    chmod("u+w");
}

#[test]
fn readers_that_start_together_share_one_index() {
    let sandbox = classified();
    let started = Vec::from_iter((0..4).map(|_| sandbox.command("xray ann").spawn().unwrap()));
    let expected = sandbox.koga("xray ann").stdout;
    for reader in started {
        let output = Output::from(reader.wait_with_output().unwrap()).exits(0);
        assert_eq!((output.stdout, output.stderr), (expected.clone(), String::new()));
    }
    index_file(&sandbox);
}

#[test]
fn an_older_format_and_a_snapshot_get_no_index() {
    let sandbox = Sandbox::with_format_1();
    sandbox.koga("cards blunders --run released").prints("Blunders tab");
    assert!(!sandbox.path(INDEXES).exists());
    sandbox.koga("classify");
    sandbox.koga("index").prints("is up to date");
    assert!(!sandbox.koga("snapshot copy").stdout.contains("index"));
    assert!(index_file(&sandbox).exists() && !sandbox.path("copy/work/index").exists());
    sandbox.koga("remove run default");
    assert!(!sandbox.path(INDEXES).join("default").exists());
}
