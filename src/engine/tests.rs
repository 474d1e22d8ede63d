//! The conversation with the real Stockfish, and with scripts that fail on purpose.

use std::num::NonZeroU64;

use shakmaty::CastlingMode;

use super::*;
use crate::chess::testing::{START, line};
use crate::chess::{Eval, Finding, Line, Wdl};
use crate::engine::testing::{Fake, stockfish};

const NODES: NonZeroU64 = NonZeroU64::new(5_000).unwrap();

async fn search(spec: &EngineSpec, history: &Line) -> Result<Answer, Fault> {
    let mut engine = Engine::start(spec, 1).await.unwrap();
    engine.new_game(CastlingMode::Standard).await?;
    match engine.search(history, history.len(), NODES.into()).await {
        Ok(answer) => Ok(answer),
        Err(fault) => Err(engine.kill_after(fault).await),
    }
}

#[tokio::test]
async fn stockfish_gives_its_name_and_options() {
    let engine = Engine::start(&stockfish(), 1).await.unwrap();
    assert!(engine.name().starts_with("Stockfish"));
    assert!(engine.option_names().contains(&"Clear Hash".to_owned()));
    engine.quit().await;
}

#[tokio::test]
async fn scores_are_from_whites_side() {
    let answer = search(&stockfish(), &line(START, "f3 e5 g4")).await.unwrap();
    assert_eq!(answer.eval, Eval::Mate(-1));
    assert_eq!(answer.line, line(START, "f3 e5 g4 Qh4#").moves()[3..]);
}

#[tokio::test]
async fn an_underpromotion_reaches_the_engine() {
    let history = line("8/P7/8/8/8/7k/8/K7 w - - 0 1", "a8=N");
    let eval = search(&stockfish(), &history).await.unwrap().eval;
    assert!(matches!(eval, Eval::Cp(-100..=100)), "{eval}");
}

async fn seek(spec: &EngineSpec, history: &Line, depth: u8, nodes: u64) -> (Answer, Finding) {
    let limits = Limits { depth: depth.try_into().unwrap(), nodes: nodes.try_into().unwrap() };
    let mut engine = Engine::start(spec, 1).await.unwrap();
    engine.seek_mate(history, history.len(), limits).await.unwrap()
}

#[tokio::test]
async fn a_search_for_a_mate_says_which_limit_ended_it() {
    let (answer, finding) = seek(&stockfish(), &line(START, "e4"), 5, 1_000_000).await;
    assert_eq!((finding, answer.depth), (Finding::NoMate, Some(5)));
    let (answer, finding) = seek(&stockfish(), &line(START, "e4"), 30, 5_000).await;
    assert!(finding == Finding::CutOff && answer.depth < Some(30) && answer.nodes >= 5_000);
    let (answer, finding) = seek(&stockfish(), &line(START, "f3 e5 g4"), 30, 1_000_000).await;
    assert_eq!((finding, answer.eval, answer.depth), (Finding::Mate, Eval::Mate(-1), Some(1)));
}

#[tokio::test]
async fn an_iteration_that_was_cut_short_proves_nothing() {
    let cut = "echo info depth 2 score mate -3 nodes 100 pv a2a3; echo bestmove a2a3";
    let fake = Fake::on_go(&format!("echo info depth 1 score cp 7 nodes 9 pv h2h3; {cut}"));
    let (answer, finding) = seek(&fake.spec, &line(START, ""), 2, 100).await;
    assert_eq!((finding, answer.eval, answer.nodes), (Finding::CutOff, Eval::Cp(7), 100));
    assert_eq!(seek(&Fake::on_go(cut).spec, &line(START, ""), 2, 100).await.1, Finding::CutOff);
}

#[tokio::test]
async fn each_fault_is_named() {
    let cases = [
        ("echo 'out of memory' >&2; exit 3", "exit status: 3; it said: out of memory"),
        ("echo 'info string CRITICAL ERROR: too many queens'; exit 1", "too many queens"),
        ("echo 'Illegal position'; echo bestmove 0000", "after saying \"Illegal position\""),
        ("sleep 60", "gave no `bestmove`"),
        ("yes info depth 1", "gave no `bestmove`"),
        ("yes >&2", "gave no `bestmove`"),
        ("yes | tr -d '\\n'", "a line of over"),
        ("echo 'bestmove (none)'", "no move"),
        ("printf '\\377\\376\\nbestmove e2e5\\n'", "illegal move e2e5"),
    ];
    for (on_go, expected) in cases {
        let fake = Fake::on_go(on_go);
        let fault = search(&fake.spec, &line(START, "")).await.unwrap_err().to_string();
        assert!(fault.contains(expected), "{on_go}: {fault}");
    }
}

#[tokio::test]
async fn a_flood_on_stderr_does_not_block_the_engine() {
    let fake =
        Fake::on_go("head -c 300000 /dev/zero >&2; echo info score cp 9; echo bestmove a2a3");
    assert_eq!(search(&fake.spec, &line(START, "")).await.unwrap().eval, Eval::Cp(9));
}

#[tokio::test]
async fn a_program_that_is_no_engine_is_refused() {
    for script in ["exit 0", "cat", "read line; echo uciok; cat"] {
        let error = Engine::start(&Fake::script(script).spec, 1).await.err().unwrap();
        assert!(matches!(error, EngineError::Unusable { .. }), "{error}");
    }
}

#[tokio::test]
async fn chess960_needs_the_option() {
    let fake = Fake::on_go("exit");
    let mut engine = Engine::start(&fake.spec, 1).await.unwrap();
    assert!(matches!(engine.new_game(CastlingMode::Chess960).await, Err(Fault::NoOption(_))));
}

#[tokio::test]
async fn dropping_an_engine_kills_what_it_started() {
    let fake = Fake::on_go("sleep 600 & echo $! > pid; echo bestmove; wait");
    search(&fake.spec, &line(START, "")).await.unwrap_err();
    fake.assert_gone().await;
}

#[tokio::test]
async fn an_engine_that_will_not_quit_is_killed() {
    let fake = Fake::script("echo $$ > pid; echo id name Fake; echo uciok; exec sleep 600");
    Engine::start(&fake.spec, 1).await.unwrap().quit().await;
    fake.assert_gone().await;
}

#[tokio::test]
async fn lc0_gives_a_tablebase_win_as_a_very_long_mate() {
    for (score, expected) in [
        ("mate 101", Eval::Tablebase(Wdl::of_sign(-1))),
        ("mate -117", Eval::Tablebase(Wdl::of_sign(1))),
        ("mate 100", Eval::Mate(-100)),
        ("cp 12800", Eval::Cp(-12_800)),
    ] {
        let fake = Fake::script(&format!(
            "echo 'id name Lc0 v0.32.0'; echo uciok
            while read -r line; do case $line in
                go*) echo info depth 2 score {score} pv a7a6; echo bestmove a7a6;;
            esac; done"
        ));
        let (answer, finding) = seek(&fake.spec, &line(START, "e4"), 2, 100).await;
        assert_eq!((answer.eval, finding == Finding::Mate), (expected, score == "mate 100"));
    }
}
