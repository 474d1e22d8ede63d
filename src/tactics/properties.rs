//! Properties that hold for every legal line.

use proptest::prelude::*;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position, Role, Setup, Square};

use super::testing::{SETTING, describe};
use super::{Kind, Motif, Payoff, Setting, find};
use crate::chess::testing::{START, position, seeded, uci};
use crate::chess::{Line, material_won};

const STARTS: [&str; 4] = [
    START,
    "r3k2r/pp1n1ppp/2pb1q2/3p4/3P2b1/2NB1N2/PPPQ1PPP/R3K2R w KQkq - 0 1",
    "2r2rk1/1bq1bppp/p2ppn2/1p6/3NP3/1BN1BQ2/PPP2PPP/3RR1K1 b - - 0 1",
    "1r4k1/2P2pp1/1q3n2/8/2B5/2N3Q1/1p3PP1/3R2K1 w - - 0 1",
];

/// Plays a move for each choice. Most choices take the most valuable piece on offer, so that
/// threats are carried out as they are in real lines.
fn play(start: Chess, choices: &[u16]) -> Line {
    let mut line = Line::at(start);
    for choice in choices.iter().map(|&choice| usize::from(choice)) {
        let mut moves = line.end().legal_moves();
        let most = moves.iter().map(|&m| material_won(m)).max();
        if choice % 3 > 0 && line.len().is_multiple_of(2) && !line.is_empty() {
            moves.retain(|m| Some(material_won(*m)) == most);
        }
        let Some(pick) = (choice / 3).checked_rem(moves.len()) else { break };
        line.push(moves[pick]);
    }
    line
}

fn lines() -> impl Strategy<Value = Line> {
    let choices = |most| prop::collection::vec(any::<u16>(), 0..most);
    (0..STARTS.len(), choices(30), prop_oneof![choices(8), choices(41)]).prop_map(
        |(start, lead_in, moves)| {
            play(play(position(STARTS[start]), &lead_in).end().clone(), &moves)
        },
    )
}

/// The same line on a board that `turn` has set up, with every square moved by `map`.
fn twin(line: &Line, turn: impl Fn(&mut Setup), map: fn(Square) -> Square) -> Line {
    let mut setup = line.start().to_setup(EnPassantMode::Legal);
    turn(&mut setup);
    let moves: Vec<UciMove> = (uci(line).into_iter())
        .map(|m| match m {
            UciMove::Normal { from, to, promotion } => {
                UciMove::Normal { from: map(from), to: map(to), promotion }
            }
            other => other,
        })
        .collect();
    let twin = Line::legal_prefix(setup.position(CastlingMode::Standard).unwrap(), &moves);
    assert_eq!(twin.len(), line.len());
    twin
}

/// The line's motifs with their squares moved by `map`, in an order that no square decides.
fn mapped(line: &Line, map: fn(Square) -> Square) -> Vec<(String, i32)> {
    let moved = |mut motif: Motif| {
        motif.actor = map(motif.actor);
        motif.targets.iter_mut().for_each(|piece| piece.square = map(piece.square));
        motif.targets.sort();
        (describe(&motif), motif.gain)
    };
    let mut all: Vec<_> = find(line, SETTING).into_iter().map(moved).collect();
    all.sort();
    all
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn swapping_colours_maps_each_motif_to_its_twin(line in lines()) {
        let twin = twin(&line, Setup::mirror, Square::flip_vertical);
        prop_assert_eq!(mapped(&line, Square::flip_vertical), mapped(&twin, |square| square));
    }

    #[test]
    fn mirroring_files_maps_each_motif_to_its_twin(line in lines()) {
        if line.start().castles().is_empty() {
            let mirror = |setup: &mut Setup| {
                setup.board.flip_horizontal();
                setup.ep_square = setup.ep_square.map(Square::flip_horizontal);
            };
            let twin = twin(&line, mirror, Square::flip_horizontal);
            prop_assert_eq!(mapped(&line, Square::flip_horizontal), mapped(&twin, |square| square));
        }
    }

    #[test]
    fn every_payoff_agrees_with_its_line(
        line in lines(),
        mate_in in prop::option::weighted(0.1, 0..9u32),
    ) {
        let found = find(&line, Setting { mate_in, ..SETTING });
        prop_assert!(found.is_sorted_by_key(|m| (m.kind != Kind::Checkmate, !m.explains_line())));
        for motif in found {
            match motif.payoff {
                Payoff::Wins { ply, role }
                    if matches!(motif.kind, Kind::Promotion | Kind::UnderPromotion) =>
                {
                    prop_assert!(ply % 2 == 1 && motif.gain > 0);
                    prop_assert_eq!(line.moves()[ply - 1].promotion(), Some(role));
                }
                Payoff::Wins { ply, role } => {
                    prop_assert!(ply % 2 == 1 && motif.gain > 0 && role != Role::King);
                    prop_assert_eq!(line.moves()[ply - 1].capture(), Some(role));
                    let is_target = motif.targets.iter().any(|piece| piece.role == role);
                    let took_actor = ply > 1 && line.moves()[ply - 2].to() == motif.actor;
                    prop_assert!(is_target || took_actor, "{:?}", motif);
                }
                Payoff::Mates { .. } => prop_assert!(mate_in.is_some() || line.end().is_checkmate()),
                Payoff::Open => prop_assert!(line.len() < SETTING.window && motif.gain > 0),
                Payoff::Nothing => prop_assert_eq!(motif.gain, 0),
            }
        }
    }
}
