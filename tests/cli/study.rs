//! The study in pipelines/study runs, and counts what the tables hold.

use std::fs;

use serde_json::Value;

use crate::support::{Output, SAMPLE, Sandbox, python};

#[test]
fn the_study_counts_what_the_tables_hold_and_draws_its_plot() {
    let sandbox = Sandbox::with_games(SAMPLE);
    sandbox.koga("run games.pgn --pipeline fast --nodes 300 --evals koga");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/pipelines/study/study.py");
    let mut study = python();
    study.args([script, "koga-data", "--koga", env!("CARGO_BIN_EXE_koga")]);
    let figures = Output::of(study.current_dir(sandbox.path(""))).exits(0).json();
    let bands = |title: &str| figures[title].as_object().unwrap().values();
    let sum = |title, key: &str| bands(title).map(|own| own[key].as_u64().unwrap()).sum::<u64>();

    let chosen = "semi join (from games where speed in ('blitz', 'rapid')) using (game_id)";
    let forks = format!("chances {chosen} where motif = 'fork'");
    assert!(sandbox.count(&forks) > 0);
    assert_eq!(sum("Forks found by rating", "among"), sandbox.count(&forks));
    assert_eq!(sum("Forks found by clock", "cases"), sandbox.count(&format!("{forks} and found")));
    let cards = |points: &str| -> u64 {
        let bands =
            figures.as_object().unwrap().iter().filter(|(name, _)| name.starts_with("Cards"));
        bands.map(|(_, own)| own[points]["cases"].as_u64().unwrap()).sum()
    };
    assert_eq!(cards("2"), sandbox.count(&format!("cards {chosen} where tab = 'blunders'")));
    assert!(cards("1") > cards("2") && cards("2") > cards("9"));

    let rate = &figures["Blunders by clock"]["3 min and up"];
    let ends = [&rate["interval"][0], &rate["value"], &rate["interval"][1]].map(Value::as_f64);
    assert!(ends[0].is_some() && ends[0] < ends[1] && ends[1] < ends[2], "{rate}");
    assert!(
        fs::read_to_string(sandbox.path("study.svg")).unwrap().contains("Forks found by clock")
    );
}
