//! `koga snapshot` makes a whole copy that no later command changes.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::thread;

use crate::support::{SAMPLE, SHORT_GAMES, Sandbox, game};

#[test]
fn a_snapshot_shares_the_tables_and_stays_as_it_was() {
    let sandbox = Sandbox::with_format_1();
    let before = sandbox.tree("koga-data");
    let made = sandbox.json("snapshot backups/monday");
    assert!(sandbox.tree("koga-data") == before);
    assert_eq!(made["koga_version"], env!("CARGO_PKG_VERSION"));
    let inode =
        |top: &str| fs::metadata(sandbox.path(top).join("games/000000.parquet")).unwrap().ino();
    assert_eq!(inode("koga-data"), inode("backups/monday"));

    sandbox.write("more.pgn", &*SHORT_GAMES);
    for command in ["import more.pgn", "remove game zWK8qLdy", "classify --name released"] {
        sandbox.koga(command);
    }
    let mut copy = sandbox.tree("backups/monday");
    copy.retain(|path, _| {
        !["snapshot.json", "DATASET.md", "scratch"].iter().any(|own| path.ends_with(own))
    });
    assert!(copy == before);
    sandbox.koga("verify -d backups/monday");
}

#[test]
fn a_snapshot_writes_over_nothing() {
    let sandbox = Sandbox::with_format_1();
    fs::create_dir(sandbox.path("own")).unwrap();
    sandbox.koga("snapshot own/");
    sandbox.attempt("snapshot own").exits(2).warns("not an empty folder");
    sandbox.attempt("snapshot koga-data/new/copy").exits(2).warns("inside the dataset");
    fs::remove_file(sandbox.path("koga-data/games/000000.parquet")).unwrap();
    sandbox.attempt("snapshot other").exits(1).warns("is missing");
    assert!(!sandbox.path("other").exists());
}

#[test]
fn a_snapshot_takes_all_that_is_kogas_and_nothing_else() {
    let sandbox = Sandbox::with_dataset("format-2");
    sandbox.koga("migrate");
    let names = |top: &str| -> Vec<_> {
        let files = sandbox.tree(top).into_keys();
        let own = ["snapshot.json", "DATASET.md", "scratch", "locks"];
        files.filter(|path| !own.iter().any(|own| path.iter().any(|part| part == *own))).collect()
    };
    let own = names("koga-data");
    for file in ["koga.env", "games/notes.txt", "runs/default/mail.json", "work/token"] {
        sandbox.write(&format!("koga-data/{file}"), "secret");
    }
    fs::create_dir(sandbox.path("private")).unwrap();
    sandbox.write("private/000000.parquet", "secret");
    for link in ["home", "evals/linked", "work/cursors/linked"] {
        symlink(sandbox.path("private"), sandbox.path("koga-data").join(link)).unwrap();
    }
    sandbox
        .koga("snapshot copy")
        .warns("not koga's: evals/linked, games/notes.txt, home, koga.env");
    assert_eq!(names("copy"), own);

    fs::rename(sandbox.path("koga-data/aliases.json"), sandbox.path("private/a.json")).unwrap();
    symlink("../private/a.json", sandbox.path("koga-data/aliases.json")).unwrap();
    sandbox.attempt("snapshot other").exits(1).warns("aliases.json is a symbolic link");
}

#[test]
fn no_snapshot_is_made_of_a_damaged_table() {
    for format in ["format-1", "format-2"] {
        let sandbox = Sandbox::with_dataset(format);
        let file = "koga-data/evals/lichess/000000.parquet";
        let mut bytes = fs::read(sandbox.path(file)).unwrap();
        bytes[40] ^= 1;
        sandbox.write(file, bytes);
        sandbox.attempt("snapshot copy").exits(1).warns(&format!("{file}: it is damaged"));
        assert!(!sandbox.path("copy").exists() && !sandbox.path(".copy.koga-partial").exists());
    }
}

#[test]
fn every_snapshot_beside_a_writer_is_whole() {
    let sandbox = Sandbox::with_games(SAMPLE);
    sandbox.koga("run games.pgn --no-engine");
    thread::scope(|scope| {
        let writer = scope.spawn(|| {
            for n in 0..6 {
                sandbox.write("one.pgn", game(&format!("newgame{n}"), "1. f3 { [%eval -0.6] } e5"));
                sandbox.koga("run one.pgn --no-engine");
                sandbox.koga(&format!("classify --replace --set enough_points={}", 2 + n % 2));
                sandbox.koga(&format!("remove game newgame{n}"));
            }
        });
        for n in (0..).take_while(|&n| n == 0 || !writer.is_finished()) {
            sandbox.koga(&format!("snapshot copy{n}"));
            sandbox.koga(&format!("verify -d copy{n}"));
            sandbox.koga(&format!("diff default default -d copy{n}"));
        }
    });
}
