//! A month of a coaching site, in which `pipelines/site/cards_to_sqlite.py` keeps its table of cards.
#![cfg(target_os = "linux")]

use std::fs;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::{Cards, Consumer, Output, QUICK, SAMPLE, Sandbox, game, python};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/pipelines/site/cards_to_sqlite.py");
const READ_TABLE: &str = "import json, sqlite3
rows = sqlite3.connect('site.db').execute('select card_id, card from cards')
print(json.dumps({card_id: json.loads(card) for card_id, card in rows}))";
/// The night on which the run is removed, and the one on which the dataset is restored from a backup.
const REMADE: usize = 3;
const RESTORED: usize = 7;

struct Month {
    sandbox: Sandbox,
    rng: TestRng,
    /// It reads a few changes at a time, and also after each kill.
    slow: Consumer,
    kills: u32,
}

impl Month {
    /// Runs a command, which is sometimes killed first. It may have done its work by then.
    fn work(&mut self, command: &str) {
        let at = self.rng.random_range(1..60);
        let first = self.sandbox.with_disk_fault("kill", at, command);
        if first.code.is_some() {
            first.exits(0);
            return;
        }
        self.kills += 1;
        if self.sandbox.path("koga-data/runs/default").exists() {
            self.slow.pull(&self.sandbox, "--limit 2");
        }
        let again = self.sandbox.attempt(command);
        let was_done =
            ["there is no game", "is not dismissed"].iter().any(|text| again.stderr.contains(text));
        again.exits(if was_done { 2 } else { 0 });
    }

    /// Two of the sample games with Lichess's evals, under new ids, played by this night's member.
    fn import(&mut self, night: usize) {
        let samples: Vec<&str> =
            SAMPLE.split("[Event ").filter(|own| own.contains("%eval")).collect();
        let mut pgn = String::new();
        for n in 0..2 {
            let sample = samples[self.rng.random_range(0..samples.len())];
            let line = |line: &str| match line.split_once(' ') {
                Some(("[Site", _)) => {
                    format!("[Site \"https://lichess.org/night{night:02}{n}\"]\n")
                }
                Some(("[White", _)) => format!("[White \"member{night:02}\"]\n"),
                _ => format!("{line}\n"),
            };
            pgn += &format!("[Event {}", sample.lines().map(line).collect::<String>());
        }
        self.sandbox.write("inbox.pgn", pgn);
        self.work("import inbox.pgn");
    }

    /// The game and the ply of one of the cards.
    fn any_move(&mut self, cards: &Cards) -> Option<(String, u64)> {
        let card = cards.values().nth(self.rng.random_range(0..cards.len().max(1)))?;
        Some((card["game_id"].as_str()?.to_owned(), card["ply"].as_u64()?))
    }

    /// Brings the site's table up to date. Returns it, and whether the site had to start again.
    fn feed_the_site(&self) -> (Cards, bool) {
        let run = |args: [&str; 2]| {
            let mut command = python();
            command.args(args).current_dir(self.sandbox.path("")).env_remove("KOGA_DATASET");
            Output::of(command.env("KOGA", env!("CARGO_BIN_EXE_koga"))).exits(0)
        };
        let started_again = run([SCRIPT, "site.db"]).stderr.contains("Start again");
        (serde_json::from_value(run(["-c", READ_TABLE]).json()).unwrap(), started_again)
    }
}

#[test]
fn a_sites_table_equals_the_cards_after_each_of_thirty_nights() {
    let seed = std::env::var("KOGA_SEED").map_or(1, |seed| seed.parse().unwrap());
    let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let mut month = Month { sandbox: Sandbox::new(), rng, slow: Consumer::default(), kills: 0 };
    let (mut cards, mut dismissed, mut totals) = (Cards::new(), Vec::new(), [0; 3]);
    let (mut nightly, mut away) = (Consumer::default(), Consumer::default());
    for night in 0..30 {
        if night == REMADE {
            month.sandbox.koga("remove run default");
        } else if night == RESTORED {
            fs::remove_dir_all(month.sandbox.path("koga-data")).unwrap();
            month.sandbox.koga("snapshot koga-data -d backup");
            (cards, dismissed) = (Cards::new(), Vec::new());
        }
        if night == REMADE || night == RESTORED {
            [month.slow, nightly] = Default::default();
        }
        month.import(night);
        if night == 4 {
            // These take up the rest of the first batch, so the later nights' games lie in another.
            let filler = |n| game(&format!("{n:08}"), "1. e4");
            month.sandbox.write("filler.pgn", (0..8182).map(filler).collect::<String>());
            month.sandbox.koga("import filler.pgn");
            month
                .sandbox
                .write("last.pgn", game("lastgame", "1. e4").replace("White \"a", "White \"c"));
            month.sandbox.koga("import last.pgn");
            month.sandbox.koga("remove player a");
        }
        if night % 3 == 1
            && let Some((game, _)) = month.any_move(&cards)
        {
            let member = &game["night".len()..][..2];
            month.work(&format!(
                "analyze {QUICK} --pipeline lines --no-recheck --workers 1 --player member{member}"
            ));
        }
        if night != REMADE
            && let Some((game, ply)) = month.any_move(&cards)
        {
            match night % 5 {
                0 | 2 => {
                    month.work(&format!("dismiss {game}#{ply} --why complaint"));
                    dismissed.push((game, ply));
                }
                1 if night > RESTORED => {
                    month.work(&format!("remove game {game}"));
                    dismissed.retain(|own| own.0 != game);
                }
                4 => {
                    let undone = dismissed.pop().into_iter();
                    undone.for_each(|(game, ply)| {
                        month.work(&format!("dismiss {game}#{ply} --undo"))
                    });
                }
                _ => month.work("compact"),
            }
        }
        match night {
            12 | 21 => {
                month.work(&format!("classify --replace --set enough_points={}", 6 - night / 6))
            }
            16 | 25 => (1..=2).for_each(|shard| month.work(&format!("classify --shard {shard}/2"))),
            _ => month.work("classify"),
        }

        cards = month.sandbox.cards_by_id("cards");
        let (table, started_again) = month.feed_the_site();
        assert!(table == cards, "night {night}");
        assert_eq!(started_again, night == REMADE || night == RESTORED, "night {night}");
        for (game, ply) in &dismissed {
            assert!(
                !cards.keys().any(|id| id.starts_with(&format!("{game}-{ply}-"))),
                "night {night}"
            );
        }
        let counts = nightly.pull(&month.sandbox, "");
        totals = [0, 1, 2].map(|kind| totals[kind] + counts[kind]);
        month.slow.pull(&month.sandbox, "--limit 3");
        if night == 0 {
            away.pull(&month.sandbox, "");
        } else if night == 4 {
            month.sandbox.koga("snapshot backup");
            away.ask(&month.sandbox, "").exits(3);
            away = nightly.clone();
        }
    }
    for consumer in [&mut away, &mut month.slow] {
        consumer.pull(&month.sandbox, "");
        assert!(consumer.cards == cards);
    }
    println!("{} kills; cards added, changed and removed: {totals:?}", month.kills);
    assert!(month.kills >= 15 && totals.iter().all(|&count| count >= 5));
    assert!(month.sandbox.path("koga-data/runs/default/cards/000001.parquet").exists());
    month.sandbox.koga("verify");
}
