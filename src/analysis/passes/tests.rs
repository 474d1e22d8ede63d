//! What an analysis promises about its rows, on the real engine.

use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;
use shakmaty::{Chess, Position};

use super::*;
use crate::analysis::Pipeline;
use crate::analysis::suspect::Played;
use crate::chess::testing::{START, game, line_from, seeded, uci};
use crate::chess::{Ending, Eval, Game, Line, Replay, Variant};
use crate::engine::Engine;
use crate::engine::testing::stockfish;
use crate::judge::{Judge, Rules, Verdict};
use crate::marks::Mark;

const KING_HUNT: &str = "d4 e6 Nf3 f5 Nc3 Nf6 Bg5 Be7 Bxf6 Bxf6 e4 fxe4 Nxe4 b6 Ne5 O-O Bd3 Bb7 \
    Qh5 Qe7 Qxh7+ Kxh7 Nxf6+ Kh6 Neg4+ Kg5 h4+ Kf4 g3+ Kf3 Be2+ Kg2 Rh2+ Kg1 Kd2#";

/// Small errors on both sides, some of them near the threshold.
const DRIFT: &str = "e4 e5 Nf3 f6 Bc4 a5 d4 h6 O-O Bd6 a3 Ne7 h3 b6 Kh1 Bb7";

const BLUNDERS: &str = "e4 e5 Qh5 Nc6 Qxe5+ Nxe5";

fn standard(nodes: u64) -> Pipeline {
    Pipeline::load("standard").unwrap().with_nodes(nodes).unwrap()
}

fn fast() -> Pipeline {
    Pipeline::load("fast").unwrap()
}

#[tokio::main(flavor = "current_thread")]
async fn analyze(game: &Game, pipeline: &Pipeline) -> Vec<PositionEval> {
    let mut engine = Engine::start(&stockfish(), 16).await.unwrap();
    let (replay, mut busy) = (Replay::of(game).unwrap(), Duration::ZERO);
    let castling = game.variant.castling_mode();
    let searches = Searches::start(&mut engine, pipeline, &replay, castling, &[], &mut busy).await;
    Passes::new(searches.unwrap()).run(|_| {}).await.unwrap()
}

/// Checks all that an analysis promises about its rows, and counts the suspects.
fn assert_settled(game: &Game, pipeline: &Pipeline, evals: &[PositionEval]) -> usize {
    let replay = Replay::of(game).unwrap();
    let ends_the_game = |index: usize| {
        let mut line = Line::legal_prefix(replay.line.start().clone(), &game.moves[..index]);
        line.extend(&evals[index].line);
        assert_eq!(line.len(), index + evals[index].line.len(), "an illegal line");
        Ending::at(&line, line.len()).is_some()
    };
    assert_eq!(evals.len(), game.moves.len() + 1);
    for (index, position) in evals.iter().enumerate() {
        assert!(ends_the_game(index) || !position.line.is_empty());
        assert!(position.rechecked || position.eval == position.first_pass);
    }
    let (lines, mut suspects) = (&pipeline.lines, 0);
    for ply in 1..evals.len() {
        let played = Played::at(&replay, evals, ply).unwrap();
        if played.is_drop(lines) {
            assert!(!played.best_line_is_short(lines) || ends_the_game(ply - 1), "ply {ply}");
            assert!(!played.reply_line_is_short(lines) || ends_the_game(ply), "ply {ply}");
        }
        if let Some(recheck) = &pipeline.recheck
            && (played.looks_like_an_error(recheck)
                || played.could_be_a_card(pipeline, recheck.hopeless_cp))
        {
            assert!(evals[ply - 1].rechecked && evals[ply].rechecked, "ply {ply}");
            suspects += 1;
        }
        if played.chance(pipeline).is_some() {
            assert!(evals[ply - 1].rechecked, "ply {ply}");
            assert!(evals[ply].rechecked || played.is_engine_move(), "ply {ply}");
            assert!(!played.best_line_is_short(lines) || ends_the_game(ply - 1), "ply {ply}");
        }
    }
    if pipeline.probing().is_some() {
        assert_cards_have_all_they_read(game, pipeline, evals);
    }
    suspects
}

/// The default rules read only what the pipeline has searched for, rechecked and tested.
fn assert_cards_have_all_they_read(game: &Game, pipeline: &Pipeline, evals: &[PositionEval]) {
    let rules = Rules::default();
    let judge = Judge::new(game, evals, &rules).unwrap();
    for verdict in judge.verdicts() {
        let ply = verdict.ply;
        assert!(!judge.is_unsearched(&verdict), "ply {ply}");
        for card in verdict.cards.iter().filter(|card| card.shown) {
            assert!(evals[ply - 1].rechecked && evals[ply].rechecked || !pipeline.has_recheck());
            let read = &evals[if card.punished { ply } else { ply - 1 }];
            assert!(card.points.is_none() || read.fair_line == Some(true), "{}", card.sentence);
        }
    }
}

#[test]
fn the_built_in_pipelines_count_as_the_default_rules_do() {
    let rules = Rules::default().tabs;
    for name in ["standard", "fast", "lines", "review"] {
        let Pipeline { lines, recheck, defence, .. } = Pipeline::load(name).unwrap();
        let recheck = recheck.unwrap();
        let read = (rules.small_drop_cp, rules.window_plies, rules.read_on_plies);
        assert_eq!((lines.drop_cp, lines.window, lines.read_on), read);
        assert_eq!([recheck.hopeless_cp, defence.hopeless_cp], [-rules.already_lost_cp; 2]);
        assert!(recheck.material_points <= rules.tactic_floor_points.min(rules.reply_floor_points));
    }
}

#[test]
fn suspects_and_only_their_neighbourhood_are_rechecked() {
    let (game, pipeline) = (game(START, KING_HUNT), standard(2_000).without_doubt());
    let evals = analyze(&game, &pipeline);
    assert!(assert_settled(&game, &pipeline, &evals) > 0);
    assert!(evals.iter().filter(|position| !position.rechecked).count() > 10);
    // The position before 10...Qe7 has had both searches.
    assert!(evals[19].rechecked && evals[19].nodes >= Some(12_000));
}

#[test]
fn fast_climbs_only_where_it_must_and_leaves_no_error_on_the_first_rung() {
    let (game, pipeline) = (game(START, DRIFT), fast());
    let evals = analyze(&game, &pipeline);
    assert!(assert_settled(&game, &pipeline, &evals) > 0);
    let depths: BTreeSet<_> = evals.iter().map(|p| (p.rechecked, p.depth.unwrap())).collect();
    // A newer engine goes a ply further, for the same effort.
    let (asked, first) =
        (u16::from(pipeline.search.depth.unwrap().get()), depths.first().unwrap().1);
    assert!((asked..=asked + 1).contains(&first), "{depths:?}");
    for rung in [(false, first), (true, first + 2), (true, first + 5)] {
        assert!(depths.contains(&rung), "{depths:?}");
    }
    assert!(depths.iter().all(|&(rechecked, depth)| !rechecked || depth > first), "{depths:?}");
}

#[test]
fn fast_sees_a_mate_in_five_that_its_first_pass_overlooks() {
    // The game stops before the mate, so the hash table knows nothing of it.
    let game = game(START, KING_HUNT.split(" h4+").next().unwrap());
    let evals = analyze(&game, &fast().with_nodes(3_000).unwrap());
    let last = evals.last().unwrap();
    assert!(matches!(last.eval, Some(Eval::Mate(1..))), "{last:?}");
    assert!(matches!(last.first_pass, Some(Eval::Cp(_))), "{last:?}");
}

#[tokio::test]
async fn a_mate_after_the_played_move_proves_one_before_it() {
    let game = game("3r2k1/5ppp/8/8/8/8/4QPPP/4R1K1 w - - 0 25", "Qe8+");
    let mut engine = Engine::start(&stockfish(), 16).await.unwrap();
    let (replay, pipeline, mut busy) = (Replay::of(&game).unwrap(), fast(), Duration::ZERO);
    let castling = game.variant.castling_mode();
    let searches = Searches::start(&mut engine, &pipeline, &replay, castling, &[], &mut busy).await;
    let mut passes = Passes::new(searches.unwrap());
    // As if the search for a mate had come to nothing before the move.
    passes.mate_nodes[0] = u64::MAX;
    let line: Vec<_> = ["e2e8", "d8e8", "e1e8"].map(|uci| uci.parse().unwrap()).into();
    let evals = &mut passes.searches.evals;
    (evals[0].eval, evals[1].eval) = (Some(Eval::Cp(500)), Some(Eval::Mate(1)));
    evals[1].line = line[1..].to_vec();

    assert_eq!(passes.look_for_mates(1).await.unwrap(), Some(0));
    let proven = &passes.searches.evals[0];
    assert_eq!((proven.eval, &proven.line), (Some(Eval::Mate(2)), &line));
}

#[test]
fn a_fork_that_is_found_gets_the_searches_of_one_that_is_missed() {
    for moves in ["Nc7+", "Kf1"] {
        let game = game("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - - 0 25", moves);
        let evals = analyze(&game, &standard(2_000));
        assert_eq!((evals[0].rechecked, evals[0].fair_line), (true, Some(true)), "{moves}");
    }
}

#[test]
fn both_sides_of_every_error_and_card_get_five_times_the_nodes() {
    let rules = Rules::default();
    for (name, moves) in [("standard", DRIFT), ("standard", KING_HUNT), ("review", BLUNDERS)] {
        let game = game(START, moves);
        let evals = analyze(&game, &Pipeline::load(name).unwrap().with_nodes(2_000).unwrap());
        let judge = Judge::new(&game, &evals, &rules).unwrap();
        let is_error = |v: &Verdict| v.mark >= Some(Mark::Mistake) || !v.cards.is_empty();
        let errors: Vec<usize> = judge.verdicts().filter(is_error).map(|v| v.ply).collect();
        assert!(!errors.is_empty());
        for index in errors.into_iter().flat_map(|ply| [ply - 1, ply]) {
            let is_forced = judge.line().position(index).legal_moves().len() == 1;
            let is_mate = evals[index].eval.and_then(Eval::mate).is_some();
            assert!(evals[index].nodes >= Some(12_000) || is_forced || is_mate, "{index}");
        }
    }
}

#[test]
fn a_forced_move_is_not_searched() {
    for (fen, moves, eval) in [
        ("7k/5ppp/8/8/8/r7/1R3PPP/6K1 b - - 0 1", "Ra1+ Rb1 Rxb1#", Eval::Mate(-1)),
        ("6k1/1r3ppp/R7/8/8/8/5PPP/7K w - - 0 1", "Ra8+ Rb8 Rxb8#", Eval::Mate(1)),
    ] {
        let game = game(fen, moves);
        let forced = &analyze(&game, &standard(1_000))[1];
        assert_eq!((forced.eval, forced.nodes), (Some(eval), Some(0)));
        assert_eq!(forced.line, game.moves[1..]);
    }
}

#[test]
fn an_error_before_a_forced_move_is_rechecked_beyond_it() {
    let game = game("6rk/6pp/8/8/8/8/5PPP/1Q4K1 w - - 0 1", "Qxh7+ Kxh7");
    let pipeline = fast().without_probes();
    let evals = analyze(&game, &pipeline);
    assert_eq!(assert_settled(&game, &pipeline, &evals), 1);
    assert!(evals[2].rechecked && evals[1].nodes == Some(0));
    assert_eq!((evals[1].eval, &evals[1].line[1..]), (evals[2].eval, &evals[2].line[..]));
}

#[test]
fn short_lines_are_completed_without_the_recheck_too() {
    let (game, pipeline) = (game(START, KING_HUNT), standard(50).without_recheck());
    let evals = analyze(&game, &pipeline);
    assert_settled(&game, &pipeline, &evals);
    assert!(evals.iter().all(|position| !position.rechecked));
    let outgrew_its_search = |p: &PositionEval| p.line.len() > p.depth.unwrap() as usize + 2;
    assert!(evals.iter().any(outgrew_its_search));
}

#[test]
fn a_sound_sacrifice_is_no_error() {
    let moves = "Nf3 Nf6 c4 g6 Nc3 Bg7 d4 O-O Bf4 d5 Qb3 dxc4 Qxc4 c6 e4 Nbd7 Rd1 Nb6 Qc5 Bg4 \
        Bg5 Na4 Qa3 Nxc3 bxc3 Nxe4 Bxe7 Qb6 Bc4 Nxc3 Bc5 Rfe8+ Kf1";
    let before = line_from(Chess::new(), moves);
    let fen = shakmaty::fen::Fen::from_position(before.end(), shakmaty::EnPassantMode::Legal);
    let (game, pipeline) = (game(&fen.to_string(), "Be6"), Pipeline::load("review").unwrap());
    // So small a first pass sees only a queen left to be taken.
    let pipeline = pipeline.with_nodes(20).unwrap();
    let is_error = |pipeline_used: &Pipeline| {
        let (replay, evals) = (Replay::of(&game).unwrap(), analyze(&game, pipeline_used));
        let played = Played::at(&replay, &evals, 1).unwrap();
        played.looks_like_an_error(pipeline.recheck.as_ref().unwrap())
    };
    assert!(is_error(&pipeline.clone().without_recheck()));
    assert!(!is_error(&pipeline));
}

#[test]
fn finished_positions_are_not_searched() {
    let mate = analyze(&game(START, "f3 e5 g4 Qh4#"), &standard(1_000));
    assert_eq!((mate[4].eval, mate[4].nodes), (Some(Eval::Checkmate), Some(0)));
    let stalemate = analyze(&game("k7/8/1K6/8/8/8/8/2Q5 w - - 0 1", "Qc7"), &standard(1_000));
    assert_eq!((stalemate[1].eval, stalemate[1].nodes), (Some(Eval::Cp(0)), Some(0)));
    assert!(stalemate[0].rechecked && stalemate[1].rechecked && stalemate[1].line.is_empty());
}

#[test]
fn the_engine_knows_the_games_history() {
    // A queen down, Black can repeat the first position for the third time with Kg8.
    let fen = "6k1/5pp1/8/8/8/8/5PPP/2Q3K1 w - - 0 1";
    let last = |moves| analyze(&game(fen, moves), &standard(2_000)).pop().unwrap().eval;
    assert!(matches!(last("Qd2 Kf8 Qc1"), Some(Eval::Cp(300..) | Eval::Mate(1..))));
    assert!(matches!(last("Qd2 Kf8 Qc1 Kg8 Qd2 Kf8 Qc1"), Some(Eval::Cp(-5..=5))));
}

#[test]
fn castling_is_written_as_the_variant_writes_it() {
    // Castling checks the king and wins the rook.
    let standard_game = game("3k4/8/8/8/8/8/1r6/R3K3 w Q - 0 1", "O-O-O+");
    let chess960 = Game {
        variant: Variant::Chess960,
        start_fen: Some("3k4/8/8/8/8/8/1r6/R4K2 w Q - 0 1".to_owned()),
        moves: vec!["f1a1".parse().unwrap()],
        ..Game::default()
    };
    for game in [standard_game, chess960] {
        let evals = analyze(&game, &standard(10_000));
        assert_eq!(evals[0].line[0], game.moves[0]);
        assert!(matches!(evals[1].eval, Some(Eval::Cp(200..) | Eval::Mate(1..))));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(10) })]

    #[test]
    fn any_game_is_settled(
        choices in prop::collection::vec(any::<prop::sample::Index>(), 0..80),
        nodes in 1..300_u64,
        name in prop::sample::select(&["standard", "fast"]),
    ) {
        let mut line = Line::at(Chess::new());
        for choice in choices {
            let legal = line.end().legal_moves();
            if !legal.is_empty() {
                line.push(*choice.get(&legal));
            }
        }
        let game = Game { moves: uci(&line), ..Game::default() };
        let pipeline = Pipeline::load(name).unwrap().with_nodes(nodes).unwrap();
        assert_settled(&game, &pipeline, &analyze(&game, &pipeline));
    }
}
