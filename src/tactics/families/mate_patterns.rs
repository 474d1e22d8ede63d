//! The mates that have names, as a coach would use the names. Each is defined on the final
//! position, as a `MatingNet` gives it.

use shakmaty::Role::{Bishop, Knight, Pawn, Queen, Rook};
use shakmaty::{Bitboard, Square};

use crate::tactics::vocabulary::MatingNet;

pub struct Pattern {
    pub name: &'static str,
    pub phrase: &'static str,
    pub fits: fn(&MatingNet) -> bool,
}

macro_rules! patterns {
    ($($name:ident $phrase:literal,)+) => {
        &[$(Pattern { name: stringify!($name), phrase: $phrase, fits: $name }),+]
    };
}

/// A card names the first that fits. Each pattern is named after the function that defines it.
pub const PATTERNS: &[Pattern] = patterns! {
    smothered "a smothered mate",
    back_rank "a back-rank mate",
    anastasia "Anastasia's mate",
    arabian "an Arabian mate",
    hook "a hook mate",
    boden "Boden's mate",
    double_bishop "a double-bishop mate",
    blind_swine "a blind-swine mate",
    vukovic "Vuković's mate",
    kill_box "a kill-box mate",
    triangle "a triangle mate",
    opera "an opera mate",
    dovetail "a dovetail mate",
    swallows_tail "a swallow's-tail mate",
    epaulette "an epaulette mate",
    morphy "Morphy's mate",
    pillsbury "Pillsbury's mate",
    corner "a corner mate",
    balestra "a balestra mate",
};

/// The usual name of the mate whose `Pattern::name` is `pattern`, such as "a back-rank mate".
pub fn mate_name(pattern: &str) -> Option<&'static str> {
    PATTERNS.iter().find(|own| own.name == pattern).map(|own| own.phrase)
}

/// A knight mates a king that its own pieces hem in.
pub fn smothered(mate: &MatingNet) -> bool {
    mate.role == Knight && mate.flights().is_empty()
}

/// The squares in front of a king that is checked along its home rank.
pub fn shield(mate: &MatingNet) -> Option<Bitboard> {
    (mate.is_straight() && mate.along_rank && mate.on_home_rank() && mate.from.0 > 1)
        .then(|| mate.ring() & !Bitboard::from_rank(mate.king.rank()))
}

/// A check along the home rank, with at least two of the king's own pieces in front of it.
fn back_rank(mate: &MatingNet) -> bool {
    shield(mate).is_some_and(|s| (s & mate.blockers()).more_than_one())
}

/// A check along an edge of the board. The king's own piece stands next to it, and a knight beyond
/// covers the squares on either side of that piece.
pub fn anastasia(mate: &MatingNet) -> bool {
    let on_edge = mate.at((0, -1)).is_empty() && !mate.in_corner();
    mate.is_straight() && on_edge && mate.is_blocked((0, 1)) && mate.has(Knight, (0, 3))
}

/// A rook next to the cornered king, protected by a knight that covers the other way out.
pub fn arabian(mate: &MatingNet) -> bool {
    mate.checks(Rook, (1, 0)) && mate.in_corner() && mate.has(Knight, (2, 2))
}

/// A rook next to the king, protected by a knight next to the king, which a pawn protects.
pub fn hook(mate: &MatingNet) -> bool {
    let knights = mate.protectors(Knight) & mate.ring();
    mate.checks(Rook, (1, 0)) && mate.guards(knights).intersects(mate.winner_pieces(Pawn))
}

/// Two bishops, and no other piece, attack the king and the squares around it.
pub fn bishops_alone(mate: &MatingNet) -> bool {
    let bishops = mate.winner_pieces(Bishop);
    mate.role == Bishop && bishops.more_than_one() && mate.guards(mate.ring()).is_subset(bishops)
}

/// Whether the second bishop covers a flight square along a diagonal parallel to the checker's.
/// `None` if it covers no flight square.
fn bishops_run_parallel(mate: &MatingNet) -> Option<bool> {
    let slope = |a: Square, b: Square| ((a.file() - b.file()) * (a.rank() - b.rank())).signum();
    let helpers = mate.guards(mate.flights()).without(mate.checker);
    let is_parallel = |bishop: Square| {
        let mut covered = (mate.board.attacks_from(bishop) & mate.flights()).into_iter();
        covered.any(|flight| slope(bishop, flight) == slope(mate.checker, mate.king))
    };
    (bishops_alone(mate) && helpers.any()).then(|| helpers.into_iter().any(is_parallel))
}

/// Two bishops mate on diagonals that cross.
fn boden(mate: &MatingNet) -> bool {
    bishops_run_parallel(mate) == Some(false)
}

/// Two bishops mate on diagonals that run side by side.
fn double_bishop(mate: &MatingNet) -> bool {
    bishops_run_parallel(mate) == Some(true)
}

/// Two rooks side by side, both next to the king.
pub fn rooks_side_by_side(mate: &MatingNet) -> bool {
    mate.checks(Rook, (1, 0)) && mate.has(Rook, (1, 1))
}

/// Two rooks mate side by side on the seventh rank.
fn blind_swine(mate: &MatingNet) -> bool {
    rooks_side_by_side(mate) && mate.on_home_rank() && !mate.along_rank
}

/// A rook next to the king, and right behind it a knight that covers the squares beside the king.
pub fn knight_behind_rook(mate: &MatingNet) -> bool {
    mate.checks(Rook, (1, 0)) && mate.has(Knight, (2, 0))
}

/// That rook and knight mate a king on the edge of the board.
fn vukovic(mate: &MatingNet) -> bool {
    knight_behind_rook(mate) && mate.at((-1, 0)).is_empty()
}

/// A rook next to the king, protected by a queen. The two stand at opposite corners of a box of
/// nine squares that holds the king.
fn kill_box(mate: &MatingNet) -> bool {
    mate.checks(Rook, (1, 0)) && mate.protectors(Queen).intersects(mate.at((-1, 2)))
}

/// A queen and a rook at two corners of the king's square, with one square between them.
pub fn triangle(mate: &MatingNet) -> bool {
    mate.checks(Queen, (1, 1)) && mate.protectors(Rook).intersects(mate.at((1, -1)))
}

/// A rook next to the king, protected by a bishop.
pub fn rook_backed_by_bishop(mate: &MatingNet) -> bool {
    mate.checks(Rook, (1, 0)) && mate.protectors(Bishop).any()
}

/// The rook checks along the edge, and the bishop also covers the square in front of the king.
fn opera(mate: &MatingNet) -> bool {
    let covers = mate.protectors(Bishop).intersects(mate.guards(mate.at((0, 1))));
    rook_backed_by_bishop(mate) && mate.at((0, -1)).is_empty() && mate.is_vacant((0, 1)) && covers
}

/// A queen checks from the next square on a diagonal. The king's own pieces stand on the two flight
/// squares that she does not cover.
pub fn dovetail(mate: &MatingNet) -> bool {
    mate.checks(Queen, (1, 1)) && mate.is_blocked((-1, 0)) && mate.is_blocked((0, -1))
}

/// A queen checks from the next square on a rank or file. The king's own pieces stand on the two
/// flight squares that she does not cover.
pub fn swallows_tail(mate: &MatingNet) -> bool {
    let tail = mate.at((-1, 1)) | mate.at((-1, -1));
    let is_open = [(0, 1), (0, -1), (-1, 0)].into_iter().all(|offset| mate.is_vacant(offset));
    let needs_no_help = mate.guards(mate.at((-1, 0))) == mate.checker.into();
    mate.checks(Queen, (1, 0)) && is_open && tail.is_subset(mate.blockers()) && needs_no_help
}

/// A queen checks from two squares off, and the king's own pieces stand at its shoulders.
fn epaulette(mate: &MatingNet) -> bool {
    mate.checks(Queen, (2, 0)) && mate.is_blocked((0, 1)) && mate.is_blocked((0, -1))
}

/// Whether a rook bars the line in front of the king, from the checker's side.
pub fn rook_fences(mate: &MatingNet) -> bool {
    let beyond = (2..8).fold(Bitboard::EMPTY, |line, sideways| line | mate.at((1, sideways)));
    mate.is_vacant((1, 1))
        && (mate.winner_pieces(Rook) & beyond).intersects(mate.guards(mate.at((1, 1))))
}

/// A bishop checks the cornered king. A rook bars the line on one side of it, and its own piece
/// stands on the other.
fn morphy(mate: &MatingNet) -> bool {
    mate.role == Bishop && mate.in_corner() && mate.is_blocked((0, 1)) && rook_fences(mate)
}

/// A rook checks, and a bishop that does not protect it is alone in covering a flight.
pub fn rook_helped_by_bishop(mate: &MatingNet) -> bool {
    let mut vacant = (mate.ring() & !mate.board.occupied()).into_iter();
    let busy = if rook_backed_by_bishop(mate) { mate.protectors(Bishop) } else { Bitboard::EMPTY };
    let is_bishops =
        |flight: Square| mate.guards(flight.into()).is_subset(mate.winner_pieces(Bishop) & !busy);
    mate.role == Rook && vacant.any(is_bishops)
}

/// The rook checks down an open file, and the bishop covers the corner beside the king.
fn pillsbury(mate: &MatingNet) -> bool {
    let corner = mate.at((0, 1)) & Bitboard::CORNERS & mate.flights();
    rook_helped_by_bishop(mate)
        && mate.on_home_rank()
        && !mate.along_rank
        && mate.guards(corner).intersects(mate.winner_pieces(Bishop))
}

/// A knight checks, and a rook or queen bars the line between it and the king.
pub fn knight_checks_fenced_king(mate: &MatingNet) -> bool {
    let line = (-7..8).fold(Bitboard::EMPTY, |line, sideways| line | mate.at((1, sideways)));
    let heavy = (mate.winner_pieces(Rook) | mate.winner_pieces(Queen)) & line;
    let ends = (mate.at((1, 1)) | mate.at((1, -1))) & mate.flights();
    let bars = heavy.intersects(mate.guards(ends)) && !mate.is_blocked((1, 1));
    mate.role == Knight && !mate.is_double_check && bars
}

/// The king is in the corner, with its own piece on the other side.
fn corner(mate: &MatingNet) -> bool {
    knight_checks_fenced_king(mate) && mate.in_corner() && mate.is_blocked((0, 1))
}

/// A bishop checks, and a queen a knight's move from the king covers the flights.
pub fn balestra(mate: &MatingNet) -> bool {
    mate.role == Bishop && mate.has(Queen, (-1, 2))
}

#[cfg(test)]
mod tests {
    use crate::tactics::testing::motifs;

    #[test]
    fn a_plain_mate_has_no_name() {
        assert_eq!(motifs("4k3/R7/8/8/8/8/8/K6R w", "Rh8#")[0].pattern, None);
    }

    #[test]
    fn a_back_rank_mate_may_have_a_gap_that_is_covered() {
        assert_eq!(motifs("6k1/5p1p/6pB/8/8/8/8/K2R4 w", "Rd8#")[0].pattern, Some("back_rank"));
    }
}
