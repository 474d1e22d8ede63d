//! Short mates, which need no engine to find.

use shakmaty::{Chess, Move, Position};

use super::Line;
use super::legal::{after, checks};

/// A forced mate by the side to move in `moves` moves or fewer. Longer mates than 2 are not sought.
pub fn short_mate(position: &Chess, moves: u32) -> Option<Line> {
    let found = match moves {
        1 => mate_in_one(position).map(|mate| vec![mate]),
        2 => mate_in_one(position).map(|mate| vec![mate]).or_else(|| mate_in_two(position)),
        _ => None,
    };
    let mut line = Line::at(position.clone());
    found?.into_iter().for_each(|m| line.push(m));
    Some(line)
}

/// The first move of a mate in `moves` moves or fewer, each of which is a check.
pub fn mate_by_checks(position: &Chess, moves: u32) -> Option<Move> {
    let left = moves.checked_sub(1)?;
    checks(position).find_map(|(m, next)| {
        let is_mated =
            |reply: &Move| left > 0 && mate_by_checks(&after(&next, *reply), left).is_some();
        next.legal_moves().iter().all(is_mated).then_some(m)
    })
}

/// `line`, in which the side to move mates in `moves` moves, played on to that mate if no more than
/// three of them are left to find.
pub fn played_to_mate(line: Line, moves: u32) -> Line {
    if line.end().is_checkmate() {
        return line;
    }
    let finish = |plies: usize| {
        let mut known = line.prefix(plies);
        let left = moves.checked_sub(plies.div_ceil(2) as u32)?;
        let rest = match (plies % 2, left) {
            (0, 3) => mate_in_three(known.end())?,
            (0, _) => short_mate(known.end(), left)?.moves().to_vec(),
            _ => longest_defence(known.end(), left)?,
        };
        rest.into_iter().for_each(|m| known.push(m));
        Some(known)
    };
    // The line's last move may be the game's own, and not the way to the mate.
    (line.len().saturating_sub(1)..=line.len()).rev().find_map(finish).unwrap_or(line)
}

/// Whether the side to move has a move, and is mated in one after each.
pub fn is_mated_next_move(position: &Chess) -> bool {
    longest_defence(position, 1).is_some()
}

/// The defender's move that holds out longest and the mate after it, if every move is mated in
/// `moves` or fewer.
fn longest_defence(position: &Chess, moves: u32) -> Option<Vec<Move>> {
    let mated = |m: Move| Some([&[m], short_mate(&after(position, m), moves)?.moves()].concat());
    let lines = position.legal_moves().into_iter().map(mated).collect::<Option<Vec<_>>>()?;
    lines.into_iter().max_by_key(Vec::len)
}

/// Checks are tried first, as they leave the fewest replies.
fn mate_in_three(position: &Chess) -> Option<Vec<Move>> {
    let mut firsts = position.legal_moves();
    firsts.sort_by_key(|&first| !after(position, first).is_check());
    firsts.into_iter().find_map(|first| {
        Some([vec![first], longest_defence(&after(position, first), 2)?].concat())
    })
}

fn mate_in_one(position: &Chess) -> Option<Move> {
    mate_by_checks(position, 1)
}

/// Checks are tried first, as they leave the fewest replies.
fn mate_in_two(position: &Chess) -> Option<Vec<Move>> {
    let all = position.legal_moves().into_iter().map(|m| (m, after(position, m)));
    checks(position).chain(all.filter(|(_, next)| !next.is_check())).find_map(|(first, next)| {
        let mut ends = next
            .legal_moves()
            .into_iter()
            .map(|reply| mate_in_one(&after(&next, reply)).map(|mate| vec![first, reply, mate]));
        ends.next()?.filter(|_| ends.all(|end| end.is_some()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::line;

    fn mate(fen: &str, moves: u32) -> Option<String> {
        short_mate(line(fen, "").start(), moves).map(|line| line.notation(3))
    }

    #[test]
    fn a_mate_must_hold_against_every_reply() {
        let two = "2r3k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1";
        assert_eq!(mate(two, 2).unwrap(), "1.Re8+ Rxe8 2.Rxe8#");
        assert_eq!(mate(two, 1), None);
        assert_eq!(mate(&two.replace("5ppp/8", "5pp1/7p"), 2), None);
    }

    #[test]
    fn a_line_that_stops_short_is_played_on_to_its_mate() {
        let three = "r1r3k1/5ppp/8/8/8/4R3/4RPPP/4R1K1 w - - 0 1";
        for known in ["", "Re8+", "Re8+ Rxe8", "h3"] {
            let whole = played_to_mate(line(three, known), 3).notation(9);
            assert_eq!(whole, "1.Re8+ Rxe8 2.Rxe8+ Rxe8 3.Rxe8#", "{known}");
        }
        assert_eq!(played_to_mate(line(three, "Re8+"), 2).len(), 1);
    }

    #[test]
    fn a_stalemate_is_no_mate_and_a_quiet_move_can_be() {
        assert_eq!(mate("k7/2K5/8/8/8/8/8/7B b - - 0 1", 2), None);
        assert_eq!(
            mate("k7/8/2K5/8/8/8/8/7R w - - 0 1", 2).map(|line| line.contains('#')),
            Some(true)
        );
        assert_eq!(mate("k7/P7/2K5/8/8/8/8/8 w - - 0 1", 2), None);
    }
}
