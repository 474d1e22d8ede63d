//! What a reader will ask about a line's first move: why it is not simply taken, and what else it does.

use shakmaty::Position;

use crate::chess::{Line, mate_by_checks, material_won, short_mate};
use crate::judge::winning_line::WinningLine;
use crate::tactics::move_gain;

/// A mate by more checks than this is not looked for.
pub(super) const MOST_CHECKS: u32 = 4;

/// Such as "Nxg3 would be met by gxh6", where the piece that has just moved seems to hang and the
/// line leaves it alone. The answer must mate, or win more than the piece, or else only pawns are left.
pub(super) fn why_not_taken(line: &WinningLine) -> Option<String> {
    let (first, after) = (line.first(), line.line.position(1));
    line.line.moves().get(1).filter(|reply| reply.to() != first.to())?;
    let captures = after.capture_moves().into_iter().filter(|m| m.to() == first.to());
    let capture = captures
        .filter(|&m| move_gain(after, m) > 0)
        .max_by_key(|&m| (move_gain(after, m), std::cmp::Reverse(m.role())))?;
    let mut tried = Line::at(after.clone());
    tried.push(capture);
    let (san, end) = (tried.san(0).to_string(), tried.end().clone());
    let taken = if san == line.line.san(0).to_string() { "taking back".to_owned() } else { san };
    if let Some(mate) = short_mate(&end, 2) {
        return Some(format!("{taken} would be met by {}", mate_words(&mate)));
    }
    if let Some(check) = line.mate_in.and_then(|_| mate_by_checks(&end, MOST_CHECKS)) {
        tried.push(check);
        return Some(format!("{taken} would be met by {} and mate", tried.san(1)));
    }
    let board = end.board();
    if board.occupied() == board.kings() | board.pawns() && line.is_winning {
        return Some(format!("{taken} would leave a lost pawn ending"));
    }
    let answers = end.legal_moves().into_iter().filter(|m| m.is_capture() || m.is_promotion());
    let answer = answers.max_by_key(|&m| move_gain(&end, m))?;
    let balance = material_won(first) - material_won(capture) + move_gain(&end, answer);
    tried.push(answer);
    // If taking cost less than leaving it, that capture would not be what stops it.
    (balance > 0 && balance >= material_won(first).min(line.total()))
        .then(|| format!("{taken} would be met by {}", tried.san(1)))
}

/// The mate in `moves` or fewer that the first move threatens, unless the move that was played in
/// its place threatens mate too.
pub(super) fn threatened_mate(line: &WinningLine, moves: u32) -> Option<Line> {
    let mate = short_mate(&line.with_a_free_move(1)?, moves)?;
    let played = line.played_instead.and_then(|position| position.clone().swap_turn().ok());
    played.is_none_or(|position| short_mate(&position, moves).is_none()).then_some(mate)
}

/// Such as "Qg2#", or "Qh5+ and mate".
pub(super) fn mate_words(mate: &Line) -> String {
    format!("{}{}", mate.san(0), if mate.len() == 1 { "" } else { " and mate" })
}
