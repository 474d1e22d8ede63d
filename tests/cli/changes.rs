//! `koga changes`: a consumer ends with exactly the present cards, or is told to start again.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};

use serde_json::Value;

use crate::support::{Consumer, Output, SAMPLE, Sandbox, game};

const MATE: &str = "1. f3 { [%eval -0.5] } e5 { [%eval -0.6] } 2. g4 { [%eval #-1] } Qh4#";

/// The sample games under our analysis, and a consumer that has their cards.
fn fed() -> (Sandbox, Consumer) {
    let (sandbox, mut consumer) = (Sandbox::with_fixture(), Consumer::default());
    let done = sandbox.json("classify");
    assert_eq!(consumer.pull(&sandbox, ""), counts(&done));
    assert!(consumer.cards.len() > 30);
    (sandbox, consumer)
}

fn counts(done: &Value) -> [u64; 3] {
    ["cards_added", "cards_changed", "cards_removed"].map(|key| done[key].as_u64().unwrap())
}

#[track_caller]
fn assert_catches_up(consumer: &mut Consumer, sandbox: &Sandbox) -> [u64; 3] {
    let counts = consumer.pull(sandbox, "");
    assert!(consumer.cards == sandbox.cards_by_id("cards"));
    assert_eq!(consumer.pull(sandbox, ""), [0; 3]);
    counts
}

#[test]
fn the_changes_are_those_that_classify_counts() {
    let (sandbox, mut consumer) = fed();
    assert!(consumer.cards.contains_key("ENPo6ReH-39-blunders"));
    let mut away = consumer.clone();
    let mut total = [0; 3];
    for flags in ["--evals lichess", "--evals mixed --replace --set enough_points=5", "--replace"] {
        let done = counts(&sandbox.json(&format!("classify {flags}")));
        assert_eq!(assert_catches_up(&mut consumer, &sandbox), done, "{flags}");
        total = [0, 1, 2].map(|kind| total[kind] + done[kind]);
    }
    assert!(total.iter().all(|&count| count > 0), "{total:?}");
    sandbox.koga("classify").prints("Cards: 0 added, 0 changed, 0 removed.");
    sandbox.koga("compact");
    // The cards are again those that it has.
    assert_eq!(assert_catches_up(&mut away, &sandbox), [0; 3]);
}

#[test]
fn every_lines_cursor_is_a_place_to_go_on_from_whatever_happens_next() {
    let (sandbox, mut consumer) = fed();
    sandbox.koga("classify --evals lichess");
    let mut stopped = Vec::new();
    for line in consumer.ask(&sandbox, "").stdout.lines() {
        consumer.store(line);
        stopped.push(consumer.clone());
    }
    sandbox.koga("classify --replace --set enough_points=5");
    for consumer in &mut stopped {
        consumer.pull(&sandbox, "--limit 3");
    }
    sandbox.koga("remove game oBJ0oVy6");
    sandbox.koga("classify --replace");
    let cards = sandbox.cards_by_id("cards");
    assert!(stopped.len() > 20);
    for mut consumer in stopped {
        consumer.pull(&sandbox, "");
        assert!(consumer.cards == cards);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_site_keeps_its_cards_while_a_newer_analysis_is_removed() {
    let sandbox = Sandbox::with_games(&game("foolmate", "1. f3 e5 2. g4 Qh4#"));
    sandbox.koga("run games.pgn --nodes 300");
    let newer = sandbox.json("analyze --nodes 400")["analysis"].as_str().unwrap().to_owned();
    sandbox.koga(&format!("classify --analysis {newer}"));
    let mut consumer = Consumer::default();
    assert!(consumer.pull(&sandbox, "")[0] > 0);
    let ids = |consumer: &Consumer| Vec::from_iter(consumer.cards.keys().cloned());
    let before = ids(&consumer);
    for at in (1..).step_by(7) {
        let ended = sandbox.with_disk_fault("kill", at, &format!("remove analysis {newer}")).code;
        consumer.pull(&sandbox, "");
        assert_eq!(ids(&consumer), before);
        if ended.is_some() {
            break;
        }
    }
    assert_eq!(sandbox.count(&format!("evals where analysis = '{newer}'")), 0);
    sandbox.koga("classify").prints("Classified 0 games");
    sandbox.koga("verify");
}

#[test]
fn a_cursor_that_the_run_does_not_know_means_start_again() {
    let (sandbox, early) = fed();
    sandbox.koga("snapshot backup");
    sandbox.koga("remove game oBJ0oVy6");
    let mut late = early.clone();
    assert!(late.pull(&sandbox, "")[2] > 0);
    let starts_again = |consumer: &Consumer, flags| {
        assert_eq!(consumer.ask(&sandbox, flags).exits(3).warns("Start again").stdout, "");
    };
    starts_again(&late, "-d backup");
    assert_eq!(early.clone().pull(&sandbox, "-d backup"), [0; 3]);

    sandbox.koga("classify --name other --evals lichess");
    starts_again(&late, "--run other");
    sandbox.koga("remove run default");
    late.ask(&sandbox, "").exits(2).warns("there is no run `default`");
    sandbox.koga("classify --evals lichess");
    starts_again(&late, "");
    sandbox.attempt("changes --since yesterday").exits(2).warns("this is not a cursor");
}

#[test]
fn lost_or_damaged_notes_mean_start_again_and_stop_no_writer() {
    for note in ["batches/000000", "states"] {
        let (sandbox, consumer) = fed();
        sandbox.koga("remove game oBJ0oVy6");
        let path = sandbox.path(&format!("koga-data/work/feed/default/{note}"));
        match fs::read(&path) {
            Ok(bytes) => fs::write(&path, [b"PAR1 damaged", &bytes[12..]].concat()).unwrap(),
            Err(_) => fs::remove_dir_all(&path).unwrap(),
        }
        if path.exists() {
            sandbox.attempt("verify").exits(1).prints(&format!("work/feed/default/{note}"));
        }
        consumer.ask(&sandbox, "").exits(3);
        sandbox.koga("classify --evals lichess");
        let mut consumer = Consumer::default();
        assert_catches_up(&mut consumer, &sandbox);
        sandbox.koga("classify --evals mixed");
        assert!(assert_catches_up(&mut consumer, &sandbox)[2] > 0);
    }
}

#[test]
fn a_lost_file_of_cards_is_an_error_and_removes_no_card() {
    let (sandbox, mut consumer) = fed();
    fs::remove_file(sandbox.path("koga-data/runs/default/cards/000000.parquet")).unwrap();
    consumer.ask(&sandbox, "").exits(1).warns("000000.parquet is missing");
    sandbox.koga("classify");
    assert_eq!(assert_catches_up(&mut consumer, &sandbox), [0; 3]);
}

#[test]
fn format_1_is_read_as_it_is_and_its_cursors_outlast_the_migration() {
    let (sandbox, mut consumer) = (Sandbox::with_format_1(), Consumer::default());
    let before = sandbox.tree("koga-data");
    assert_eq!(consumer.pull(&sandbox, "--run released --limit 10"), [10, 0, 0]);
    let mut halfway = consumer.clone();
    assert_eq!(consumer.pull(&sandbox, "--run released"), [31, 0, 0]);
    assert!(sandbox.tree("koga-data") == before);

    sandbox.koga("migrate");
    assert!(consumer.cards == sandbox.cards_by_id("released_cards"));
    sandbox.koga("remove game oBJ0oVy6");
    let [added, changed, removed] = consumer.pull(&sandbox, "--run released");
    assert!(added + changed == 0 && removed > 0);
    sandbox.koga("classify --name released");
    for consumer in [&mut consumer, &mut halfway] {
        consumer.pull(&sandbox, "--run released");
        assert!(consumer.cards == sandbox.cards_by_id("released_cards"));
    }
}

#[test]
fn shards_feed_a_consumer_with_or_without_locks() {
    let (sandbox, mut consumer) = (Sandbox::with_games(SAMPLE), Consumer::default());
    sandbox.koga("import games.pgn");
    for shard in 1..=3 {
        sandbox.koga(&format!("classify --shard {shard}/3"));
        consumer.pull(&sandbox, "");
    }
    sandbox.write("more.pgn", game("foolmate", MATE));
    sandbox.koga("import more.pgn");
    let shards = [1, 2, 3].map(|n| sandbox.command(&format!("classify --shard {n}/3")).spawn());
    for shard in shards {
        Output::from(shard.unwrap().wait_with_output().unwrap()).exits(0);
    }
    assert!(assert_catches_up(&mut consumer, &sandbox)[0] > 0);
    #[cfg(target_os = "linux")]
    for id in ["foolmat2", "foolmat3"] {
        sandbox.write("more.pgn", game(id, MATE));
        sandbox.koga("import more.pgn");
        sandbox.with_disk_fault("no-locks", 0, "classify --shard 1/1").exits(0);
        assert!(assert_catches_up(&mut consumer, &sandbox)[0] > 0);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_consumer_is_right_after_a_kill_at_every_step() {
    let (sandbox, mut consumer) = fed();
    sandbox.write("more.pgn", game("foolmate", MATE));
    sandbox.koga("import more.pgn");
    let commands = ["classify", "remove game oBJ0oVy6", "classify --evals lichess"];
    for command in commands {
        let mut kills = 0;
        while sandbox.with_disk_fault("kill", kills + 1, command).code.is_none() {
            kills += 1;
            consumer.pull(&sandbox, "");
            let mut new = Consumer::default();
            new.pull(&sandbox, "");
            assert!(consumer.cards == new.cards, "{command}, kill {kills}");
        }
        assert!(kills > 2, "{command}");
        assert_catches_up(&mut consumer, &sandbox);
    }
}

#[test]
fn a_consumer_waits_for_a_writer_that_is_halfway() {
    let (sandbox, mut consumer) = fed();
    sandbox.koga("classify --name other --evals lichess");
    let [cards, other] = ["default", "other"]
        .map(|run| sandbox.path(&format!("koga-data/runs/{run}/cards/000000.parquet")));
    let writer = File::open(sandbox.path("koga-data/work/locks/cards-default")).unwrap();
    writer.lock_shared().unwrap();
    assert_eq!(consumer.pull(&sandbox, ""), [0; 3]);

    fs::rename(other, cards).unwrap();
    let mut waiting =
        sandbox.command(&format!("changes --since {}", consumer.cursor)).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(waiting.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert!(line.starts_with("Waiting for another koga"), "{line}");
    writer.unlock().unwrap();
    for line in Output::from(waiting.wait_with_output().unwrap()).exits(0).stdout.lines() {
        consumer.store(line);
    }
    assert!(consumer.cards == sandbox.cards_by_id("cards"));
}

/// A change of an earlier batch comes first. If the game moved to one, its card would be added there
/// and then removed from the later.
#[test]
fn a_game_that_is_imported_again_keeps_its_cards_in_the_feed() {
    let filler = |n| game(&format!("{n:08}"), "1. e4").replace("White \"a", "White \"filler");
    let sandbox =
        Sandbox::with_games(&((0..8192).map(filler).collect::<String>() + &game("foolmate", MATE)));
    sandbox.koga("run games.pgn --no-engine");
    let mut consumer = Consumer::default();
    assert!(consumer.pull(&sandbox, "")[0] > 0);
    sandbox.koga("remove player b");
    sandbox.koga("remove player b --undo");
    sandbox.write("games.pgn", game("foolmate", MATE));
    sandbox.koga("run games.pgn --no-engine");
    assert_eq!(assert_catches_up(&mut consumer, &sandbox), [0; 3]);
}
