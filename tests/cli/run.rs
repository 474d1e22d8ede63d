//! `koga run` on the sample games, from PGN to the summary.

use serde_json::json;

use crate::support::{Output, QUICK, SAMPLE, Sandbox, game};

#[test]
fn the_summary_of_the_sample_games_agrees_with_the_tables() {
    let sandbox = Sandbox::with_games(SAMPLE);
    let games = SAMPLE.matches("[Event ").count();
    let output =
        sandbox.koga(&format!("run games.pgn {QUICK} --no-recheck --workers 2 --evals koga"));
    let [blunders, tactics] =
        ["blunders_tab", "tactics_tab"].map(|tab| sandbox.count(&format!("moves where {tab}")));
    assert!(blunders > 1 && tactics > 1);
    let output = output
        .warns(&format!("{games} games waiting"))
        .prints(&format!("Imported {games} new games"))
        .prints(&format!("Analysed {games} games"))
        .prints(&format!("Run default holds {games} games"))
        .prints("(speed: 1)")
        .prints(&format!("Blunders tab: {blunders} cards"))
        .prints(&format!("Tactics tab: {tactics} cards"));

    let complete = "games g where
        plies + 1 = (select count(distinct ply) from evals e
                     where e.game_id = g.game_id and source = 'koga' and rechecked is not null)
        and plies = (select count(*) from moves m
                     where m.game_id = g.game_id and eval_source = 'koga' and mark is not null)";
    assert_eq!(sandbox.count(complete), games as u64);

    let next: Vec<&str> = output.stdout.lines().skip_while(|l| *l != "Next:").skip(1).collect();
    assert!(next.len() >= 4, "{next:?}");
    for command in next {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", command]).current_dir(sandbox.path("")).env_remove("KOGA_DATASET");
        sandbox.isolate(&mut shell);
        Output::of(&mut shell).exits(0);
    }
}

#[test]
fn games_rest_on_their_own_evals_when_there_is_no_engine() {
    let sandbox = Sandbox::with_games(SAMPLE);
    let without_engine = |args| Output::of(sandbox.command(args).env("KOGA_ENGINE", "./missing"));
    let summary = without_engine("run games.pgn --no-engine --json").exits(0).json();
    without_engine("classify --name again").exits(0);

    let bare = SAMPLE.split("[Event ").skip(1).filter(|game| !game.contains("[%eval")).count();
    assert_eq!(summary["coverage"]["waiting"], bare);
    let sources = sandbox.sql("select distinct eval_source from moves");
    assert_eq!(sources, [json!({"eval_source": "lichess"})]);
    assert_eq!(sandbox.count("again_moves"), summary["coverage"]["moves"]);
}

#[test]
fn run_chooses_judged_games_by_its_own_rules() {
    let bullet = game("bullet01", "1. e4").replace("300+0", "60+0").replace("Blitz", "Bullet");
    let sandbox = Sandbox::with_games(&(bullet + &game("blitz001", "1. e4")));
    sandbox.koga(r#"run games.pgn --no-engine --judged --set speeds=["bullet"]"#);
    assert_eq!(sandbox.sql("select game_id from games"), [json!({"game_id": "bullet01"})]);
}

#[test]
fn an_analysis_that_cannot_come_is_refused_before_any_work() {
    let sandbox = Sandbox::with_games(&game("blitz001", "1. e4"));
    sandbox.attempt("run games.pgn --analysis review").exits(2).warns("no analysis `review`");
    assert_eq!(sandbox.count("games"), 0);
}
