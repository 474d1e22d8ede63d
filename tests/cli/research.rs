//! Named runs, and changing their rules.

use std::fs;

use crate::support::{SAMPLE, Sandbox};

/// A rule's value as the run has it on disk.
fn saved(sandbox: &Sandbox, run: &str, key: &str) -> String {
    let text = fs::read_to_string(sandbox.path(&format!("koga-data/runs/{run}/rules.toml")));
    text.unwrap().parse::<toml::Table>().unwrap()["tabs"][key].to_string()
}

#[test]
fn a_change_goes_on_top_of_the_file_or_the_run_or_the_defaults() {
    let sandbox = Sandbox::with_games(SAMPLE);
    sandbox.write("file.toml", "big_drop = 40\nenough_points = 3\n");
    let rules = || ["big_drop", "enough_points"].map(|key| saved(&sandbox, "x", key));

    sandbox.koga("run games.pgn --no-engine --name x --set big_drop=35 --rules file.toml");
    assert_eq!(rules(), ["35.0", "3"]);
    sandbox
        .koga("classify --name x --set enough_points=3")
        .prints("Classified 0 games")
        .prints("except tabs.big_drop = 35.0, tabs.enough_points = 3.");
    sandbox
        .attempt("classify --name x --set enough_points=4")
        .exits(2)
        .warns("(tabs.enough_points is 3, not 4)")
        .warns("--replace");
    assert_eq!(rules(), ["35.0", "3"]);
    sandbox.koga("classify --name x --set enough_points=4 --replace");
    assert_eq!(rules(), ["35.0", "4"]);
    sandbox.koga("classify --name x --evals lichess --replace");
    assert_eq!(rules(), ["35.0", "4"]);
    sandbox.koga("classify --name x --replace");
    assert_eq!(rules(), ["30.0", "2"]);
}

#[test]
fn a_bad_change_is_refused_before_any_work() {
    let sandbox = Sandbox::with_games(SAMPLE);
    let refused = |set: &str| sandbox.attempt(&format!("run games.pgn --set {set}")).exits(2);
    refused("big_dorp=25").warns("the nearest is `tabs.big_drop`");
    refused("big_drop=much").warns("`big_drop = \"much\"`: must be a number");
    assert!(!sandbox.path("koga-data").exists());
    refused("mistake=40").warns("must rise");
    assert_eq!(sandbox.count("games"), 0);
}

#[test]
fn a_run_keeps_its_evals_until_it_is_told_otherwise() {
    let sandbox = Sandbox::with_fixture();
    let sources = |args: &str| sandbox.json(args)["coverage"]["games_by_source"].to_string();
    let (theirs, ours) = (r#"{"lichess":10}"#, r#"{"koga":12}"#);

    assert_eq!(sources("classify --name x --evals lichess"), theirs);
    sandbox.attempt("classify --name x --evals koga").exits(2).warns("are lichess, not koga");
    sandbox.attempt("classify --name x --analysis standard").exits(2).warns("--replace");
    assert_eq!(sources("classify --name x"), theirs);
    assert_eq!(sources("classify --name x --evals koga --replace"), ours);

    // The default run is the working one, and needs no --replace for other evals.
    assert_eq!(sources("classify --evals lichess"), theirs);
    assert_eq!(sources("classify"), theirs);
    assert_eq!(sources("classify --set enough_points=3 --replace"), theirs);
    assert_eq!(sources("classify --evals mixed"), ours);
}
