//! Mates in one or two moves, which need no engine to find.

use shakmaty::{Chess, Move, Position};

use super::Line;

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

fn mate_in_one(position: &Chess) -> Option<Move> {
    position.legal_moves().into_iter().find(|&m| after(position, m).is_checkmate())
}

/// Checks are tried first, as they leave the fewest replies.
fn mate_in_two(position: &Chess) -> Option<Vec<Move>> {
    let mut firsts: Vec<_> =
        position.legal_moves().into_iter().map(|m| (m, after(position, m))).collect();
    firsts.sort_by_key(|(_, next)| !next.is_check());
    firsts.into_iter().find_map(|(first, next)| {
        let mut ends = next
            .legal_moves()
            .into_iter()
            .map(|reply| mate_in_one(&after(&next, reply)).map(|mate| vec![first, reply, mate]));
        ends.next()?.filter(|_| ends.all(|end| end.is_some()))
    })
}

pub(super) fn after(position: &Chess, m: Move) -> Chess {
    let mut next = position.clone();
    next.play_unchecked(m);
    next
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
    fn a_stalemate_is_no_mate_and_a_quiet_move_can_be() {
        assert_eq!(mate("k7/2K5/8/8/8/8/8/7B b - - 0 1", 2), None);
        assert_eq!(
            mate("k7/8/2K5/8/8/8/8/7R w - - 0 1", 2).map(|line| line.contains('#')),
            Some(true)
        );
        assert_eq!(mate("k7/P7/2K5/8/8/8/8/8 w - - 0 1", 2), None);
    }
}
