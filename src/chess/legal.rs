//! Quick answers about plain moves, which need no list of moves to be made.
//!
//! A plain move is any but castling, a promotion or a capture en passant. Each function leaves
//! all other cases to shakmaty, and gives the answer that shakmaty would. They take a seventh
//! to a half of its instructions, as benches/replay/legal.rs counts them.

use shakmaty::san::{San, SanError};
use shakmaty::uci::UciMove;
use shakmaty::{Bitboard, Chess, Move, Position, Rank, Role, Square, attacks};

use super::attackers::{attackers, is_check, reach, unblocked};

/// The legal move that `uci` names.
pub fn move_of_uci(uci: UciMove, position: &Chess) -> Option<Move> {
    if let UciMove::Normal { from, to, promotion: None } = uci
        && let Some(role) = position.board().role_at(from)
        && origins(position, role, to).contains(from)
        && spares_king(position, from, to)
    {
        return Some(plain_move(position, role, from, to));
    }
    uci.to_move(position).ok()
}

/// The one legal move that `san` names.
pub fn move_of_san(san: San, position: &Chess) -> Result<Move, SanError> {
    if let San::Normal { role, file, rank, capture, to, promotion: None } = san
        && capture == position.them().contains(to)
        && (role != Role::Pawn || capture == file.is_some())
        && let Some(from) = (origins(position, role, to)
            & file.map_or(Bitboard::FULL, Bitboard::from_file)
            & rank.map_or(Bitboard::FULL, Bitboard::from_rank))
        .single_square()
        && spares_king(position, from, to)
    {
        return Ok(plain_move(position, role, from, to));
    }
    san.to_move(position)
}

/// A legal move in standard notation, without any sign of check.
pub fn san_of_move(m: Move, position: &Chess) -> San {
    match m {
        Move::Normal { role, from, capture, to, promotion }
            if role == Role::Pawn || !origins(position, role, to).more_than_one() =>
        {
            let file = (role == Role::Pawn && capture.is_some()).then(|| from.file());
            San::Normal { role, file, rank: None, capture: capture.is_some(), to, promotion }
        }
        _ => San::from_move(position, m),
    }
}

/// Whether the side to move has exactly one legal move.
pub fn has_one_move(position: &Chess) -> bool {
    let (board, side, mut found) = (position.board(), position.turn(), 0);
    if let Some(king) = board.king_of(side) {
        let is_check = is_check(position);
        let unpinned = position.our(Role::Pawn) & !reach(side.queen(), king);
        if !is_check && (unpinned.shift(side.fold_wb(8, -8)) & !board.occupied()).more_than_one() {
            return false;
        }
        for from in if is_check { king.into() } else { position.us() & !board.pawns() } {
            for to in board.attacks_from(from) & !position.us() {
                found += u32::from(spares_king(position, from, to));
                if found == 2 {
                    return false;
                }
            }
        }
    }
    position.legal_moves().len() == 1
}

/// The legal moves that give check, each with the position after it.
pub fn checks(position: &Chess) -> impl Iterator<Item = (Move, Chess)> {
    let (occupied, side) = (position.board().occupied(), position.turn());
    let king = position.board().king_of(!side);
    let lines = king.map_or(Bitboard::EMPTY, |king| attacks::queen_attacks(king, occupied));
    // A plain move checks from the king's open lines or by a leap, or else it opens one of them.
    let may_check = move |m: &Move| match (*m, king) {
        (Move::Normal { role, from, to, promotion: None, .. }, Some(king)) => {
            let squares = if role == Role::Knight { Bitboard::FULL } else { lines };
            lines.contains(from) || (reach(role.of(!side), king) & squares).contains(to)
        }
        _ => true,
    };
    let moves = position.legal_moves().into_iter().filter(may_check);
    moves.map(|m| (m, after(position, m))).filter(|(_, next)| is_check(next))
}

/// The position after a legal move.
pub(super) fn after(position: &Chess, m: Move) -> Chess {
    let mut next = position.clone();
    next.play_unchecked(m);
    next
}

/// The pieces of one kind that have a plain move to `to`, if their king allows it.
fn origins(position: &Chess, role: Role, to: Square) -> Bitboard {
    let (side, pieces, occupied) =
        (position.turn(), position.our(role), position.board().occupied());
    let squares = if position.us().contains(to) {
        Bitboard::EMPTY
    } else if role != Role::Pawn {
        unblocked(reach(role.of(side), to) & pieces, to, occupied)
    } else if Bitboard::BACKRANKS.contains(to) {
        Bitboard::EMPTY
    } else if occupied.contains(to) {
        attacks::pawn_attacks(!side, to)
    } else {
        let back = |squares: Bitboard| squares.shift(side.fold_wb(-8, 8));
        let behind = back(to.into());
        behind | (back(behind & !occupied) & side.relative_rank(Rank::Second))
    };
    squares & pieces
}

/// Whether the mover's king is out of check after a plain move.
fn spares_king(position: &Chess, from: Square, to: Square) -> bool {
    let (board, side) = (position.board(), position.turn());
    let king = board.king_of(side).filter(|&king| king != from).unwrap_or(to);
    attackers(board, king, !side, board.occupied().without(from).with(to)).without(to).is_empty()
}

fn plain_move(position: &Chess, role: Role, from: Square, to: Square) -> Move {
    Move::Normal { role, from, capture: position.board().role_at(to), to, promotion: None }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use shakmaty::san::SanPlus;

    use super::*;
    use crate::chess::Line;
    use crate::chess::testing::{START, position, seeded};

    const STARTS: [&str; 4] = [
        START,
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
        "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
    ];

    /// Tries every piece on every square, whether or not it can go there.
    fn assert_read_alike(position: &Chess) {
        let board = position.board();
        for from in board.occupied() {
            let role = board.role_at(from).unwrap();
            let (side, others) = (position.turn(), board.occupied().without(from));
            for to in Square::ALL {
                assert_eq!(attackers(board, to, side, others), board.attacks_to(to, side, others));
                let uci = UciMove::Normal { from, to, promotion: None };
                assert_eq!(move_of_uci(uci, position), uci.to_move(position).ok(), "{uci}");
                let (file, rank) = (Some(from.file()), Some(from.rank()));
                for (file, rank) in [(None, None), (file, None), (None, rank)] {
                    for capture in [false, true] {
                        let san = San::Normal { role, file, rank, capture, to, promotion: None };
                        assert_eq!(move_of_san(san, position), san.to_move(position), "{san}");
                    }
                }
            }
        }
    }

    proptest! {
        #![proptest_config(seeded(96))]

        #[test]
        fn every_answer_is_shakmatys(
            start in 0..STARTS.len(),
            picks in prop::collection::vec(any::<prop::sample::Index>(), 0..80),
        ) {
            let mut line = Line::at(position(STARTS[start]));
            for pick in picks {
                let (before, moves) = (line.end().clone(), line.end().legal_moves());
                prop_assert_eq!(has_one_move(&before), moves.len() == 1);
                let checking = moves.iter().filter(|&&m| after(&before, m).is_check());
                prop_assert!(checks(&before).map(|(m, _)| m).eq(checking.copied()));
                for &m in &moves {
                    prop_assert_eq!(san_of_move(m, &before), San::from_move(&before, m));
                }
                if moves.is_empty() {
                    break;
                }
                let m = *pick.get(&moves);
                line.push(m);
                prop_assert_eq!(line.san(line.len() - 1), SanPlus::from_move(before, m));
            }
            assert_read_alike(line.end());
        }
    }
}
