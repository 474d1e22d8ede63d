//! The legal moves that a written move can mean.

use shakmaty::san::{San, SanError};
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Position, Role, Square};

use super::notation::Written;
use crate::chess::move_of_san;

pub const AMBIGUOUS: &str = "is ambiguous: more than one piece can make it";
const ILLEGAL: &str = "is illegal here";
const NO_PROMOTION: &str = "does not say what the pawn promotes to";

/// The one legal move that `san` can mean. A wrong or missing `x` is accepted, and a move given by
/// its two squares needs no piece letter.
pub fn resolve(san: San, position: &Chess) -> Result<Move, &'static str> {
    let exactly = |san: San| match move_of_san(san, position) {
        Ok(m) => Some(Ok(m)),
        Err(SanError::AmbiguousSan) => Some(Err(AMBIGUOUS)),
        Err(SanError::IllegalSan) => None,
    };
    exactly(san).unwrap_or_else(|| {
        let San::Normal { role, file, rank, capture, to, promotion } = san else {
            return Err(ILLEGAL);
        };
        let loosely = |promotion| match (file, rank) {
            (Some(file), Some(rank)) => {
                let uci = UciMove::Normal { from: Square::from_coords(file, rank), to, promotion };
                let m = uci.to_move(position).ok();
                m.filter(|m| role == Role::Pawn || m.role() == role).map(Ok)
            }
            _ => {
                // `d5` is never a pawn's capture.
                let other = (role != Role::Pawn || file.is_some()) && !capture;
                let with =
                    |capture| exactly(San::Normal { role, file, rank, capture, to, promotion });
                with(capture).or_else(|| with(other))
            }
        };
        loosely(promotion).unwrap_or_else(|| match (promotion, loosely(Some(Role::Queen))) {
            (None, Some(_)) => Err(NO_PROMOTION),
            _ => Err(ILLEGAL),
        })
    })
}

/// The legal moves that `written` can mean: one at least.
pub fn candidates(written: Written, position: &Chess) -> Result<Vec<Move>, &'static str> {
    match written {
        Written::Move(san) => Ok(vec![resolve(san, position)?]),
        Written::Either(pawn, piece) => match (resolve(pawn, position), resolve(piece, position)) {
            (Ok(pawn), Ok(piece)) if pawn != piece => Ok(vec![pawn, piece]),
            (Ok(m), Ok(_) | Err(ILLEGAL)) | (Err(ILLEGAL), Ok(m)) => Ok(vec![m]),
            (Ok(_) | Err(ILLEGAL), Err(why)) | (Err(why), _) => Err(why),
        },
        Written::Files { from, to, promotion } => {
            let mut moves = position.capture_moves().to_vec();
            moves.retain(|m| {
                m.role() == Role::Pawn
                    && m.from().map(Square::file) == Some(from)
                    && m.to().file() == to
            });
            let promotes = moves.iter().any(|m| m.is_promotion());
            moves.retain(|m| m.promotion() == promotion);
            match (moves.is_empty(), promotes && promotion.is_none()) {
                (false, _) => Ok(moves),
                (true, true) => Err(NO_PROMOTION),
                (true, false) => Err(ILLEGAL),
            }
        }
    }
}
