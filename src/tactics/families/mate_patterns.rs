//! The mates that have names. Each is defined on the final position, as a `MatingNet` gives it.
//!
//! Most have two definitions: Lichess's, for tagging puzzles, and a `classic_` one, which is what a
//! coach would mean by the name and what cards use.

use shakmaty::Role::{Bishop, Knight, Pawn, Queen, Rook};
use shakmaty::{Bitboard, Square, attacks};

use crate::tactics::vocabulary::MatingNet;

pub struct Pattern {
    pub name: &'static str,
    pub phrase: &'static str,
    pub theme: &'static str,
    /// Whether a coach would give the mate this name.
    pub is_classic: fn(&MatingNet) -> bool,
    /// Whether Lichess would.
    pub fits_lichess: fn(&MatingNet) -> bool,
}

macro_rules! patterns {
    ($($name:ident $phrase:literal $theme:literal $classic:ident,)+) => {
        &[$(Pattern {
            name: stringify!($name),
            phrase: $phrase,
            theme: $theme,
            is_classic: $classic,
            fits_lichess: $name,
        }),+]
    };
}

/// A card names the first that fits. A row has the function with Lichess's definition, whose name
/// is also the pattern's, then the phrase, the theme and the function with the classic definition.
pub const PATTERNS: &[Pattern] = patterns! {
    smothered "a smothered mate" "smotheredMate" smothered,
    back_rank "a back-rank mate" "backRankMate" classic_back_rank,
    anastasia "Anastasia's mate" "anastasiaMate" classic_anastasia,
    arabian "an Arabian mate" "arabianMate" arabian,
    hook "a hook mate" "hookMate" hook,
    boden "Boden's mate" "bodenMate" classic_boden,
    double_bishop "a double-bishop mate" "doubleBishopMate" classic_double_bishop,
    blind_swine "a blind-swine mate" "blindSwineMate" classic_blind_swine,
    vukovic "Vuković's mate" "vukovicMate" classic_vukovic,
    kill_box "a kill-box mate" "killBoxMate" classic_kill_box,
    triangle "a triangle mate" "triangleMate" triangle,
    opera "an opera mate" "operaMate" classic_opera,
    dovetail "a dovetail mate" "dovetailMate" classic_dovetail,
    swallows_tail "a swallow's-tail mate" "swallowstailMate" swallows_tail,
    epaulette "an epaulette mate" "epauletteMate" classic_epaulette,
    morphy "Morphy's mate" "morphysMate" classic_morphy,
    pillsbury "Pillsbury's mate" "pillsburysMate" classic_pillsbury,
    corner "a corner mate" "cornerMate" classic_corner,
    balestra "a balestra mate" "balestraMate" balestra,
};

/// The usual name of the mate whose `Pattern::name` is `pattern`, such as "a back-rank mate".
pub fn mate_name(pattern: &str) -> Option<&'static str> {
    PATTERNS.iter().find(|own| own.name == pattern).map(|own| own.phrase)
}

/// A knight mates a king that its own pieces hem in.
fn smothered(mate: &MatingNet) -> bool {
    mate.role == Knight && mate.flights().is_empty()
}

/// The squares in front of a king that is checked along its home rank.
fn shield(mate: &MatingNet) -> Option<Bitboard> {
    (mate.is_straight() && mate.along_rank && mate.on_home_rank() && mate.from.0 > 1)
        .then(|| mate.ring() & !Bitboard::from_rank(mate.king.rank()))
}

/// A check along the home rank, where the king's own pieces, unattacked, bar the way forward.
fn back_rank(mate: &MatingNet) -> bool {
    shield(mate).is_some_and(|s| s.is_subset(mate.blockers()) && mate.guards(s).is_empty())
}

/// A back-rank mate in which the pieces in front of the king may be attacked, and one of the three
/// may be missing.
fn classic_back_rank(mate: &MatingNet) -> bool {
    shield(mate).is_some_and(|s| (s & mate.blockers()).more_than_one())
}

/// A check along the side of the board. The king's own piece stands next to it, and a knight
/// beyond covers the squares on either side of that piece.
fn anastasia(mate: &MatingNet) -> bool {
    !mate.along_rank && classic_anastasia(mate)
}

/// Anastasia's mate on any edge of the board.
fn classic_anastasia(mate: &MatingNet) -> bool {
    let on_edge = mate.at((0, -1)).is_empty() && !mate.in_corner();
    mate.is_straight() && on_edge && mate.is_blocked((0, 1)) && mate.has(Knight, (0, 3))
}

/// A rook next to the cornered king, protected by a knight that covers the other way out.
fn arabian(mate: &MatingNet) -> bool {
    mate.checks(Rook, (1, 0)) && mate.in_corner() && mate.has(Knight, (2, 2))
}

/// A rook next to the king, protected by a knight next to the king, which a pawn protects.
fn hook(mate: &MatingNet) -> bool {
    let knights = mate.protectors(Knight) & mate.ring();
    mate.checks(Rook, (1, 0)) && mate.guards(knights).intersects(mate.winner_pieces(Pawn))
}

/// Two bishops, and no other piece, attack the king and the squares around it.
fn bishops_alone(mate: &MatingNet) -> bool {
    let bishops = mate.winner_pieces(Bishop);
    mate.role == Bishop && bishops.more_than_one() && mate.guards(mate.ring()).is_subset(bishops)
}

/// Whether the bishops stand to the left and to the right of the king.
fn bishops_flank(mate: &MatingNet) -> bool {
    let files = || mate.winner_pieces(Bishop).into_iter().map(Square::file);
    files().any(|file| file < mate.king.file()) && files().any(|file| file > mate.king.file())
}

/// Two bishops mate from either side.
fn boden(mate: &MatingNet) -> bool {
    bishops_alone(mate) && bishops_flank(mate)
}

/// Two bishops mate from one side.
fn double_bishop(mate: &MatingNet) -> bool {
    bishops_alone(mate) && !bishops_flank(mate)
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
fn classic_boden(mate: &MatingNet) -> bool {
    bishops_run_parallel(mate) == Some(false)
}

/// Two bishops mate on diagonals that run side by side.
fn classic_double_bishop(mate: &MatingNet) -> bool {
    bishops_run_parallel(mate) == Some(true)
}

/// Two rooks side by side, both next to the king.
fn blind_swine(mate: &MatingNet) -> bool {
    mate.checks(Rook, (1, 0)) && mate.has(Rook, (1, 1))
}

/// A blind-swine mate with both rooks on the seventh rank.
fn classic_blind_swine(mate: &MatingNet) -> bool {
    blind_swine(mate) && mate.on_home_rank() && !mate.along_rank
}

/// A rook next to the king, and right behind it a knight that covers the squares beside the king.
fn vukovic(mate: &MatingNet) -> bool {
    mate.checks(Rook, (1, 0)) && mate.has(Knight, (2, 0))
}

/// Vuković's mate with the king on the edge of the board.
fn classic_vukovic(mate: &MatingNet) -> bool {
    vukovic(mate) && mate.at((-1, 0)).is_empty()
}

/// A rook and a queen, which protects it, at opposite corners of a box of nine squares that
/// holds the king.
fn kill_box(mate: &MatingNet) -> bool {
    let boxes_in = |rook: Square, queen: Square| {
        let centre = attacks::between(rook, queen).single_square();
        let inside =
            |c: Square| c == mate.king || (mate.ring() & !mate.board.occupied()).contains(c);
        attacks::bishop_attacks(rook, Bitboard::EMPTY).contains(queen) && centre.is_some_and(inside)
    };
    let queens = mate.winner_pieces(Queen);
    mate.winner_pieces(Rook)
        .into_iter()
        .any(|rook| queens.into_iter().any(|queen| boxes_in(rook, queen)))
}

/// A kill-box mate in which the rook gives the check.
fn classic_kill_box(mate: &MatingNet) -> bool {
    mate.checks(Rook, (1, 0)) && mate.protectors(Queen).intersects(mate.at((-1, 2)))
}

/// A queen and a rook at two corners of the king's square, with one square between them.
fn triangle(mate: &MatingNet) -> bool {
    mate.checks(Queen, (1, 1)) && mate.protectors(Rook).intersects(mate.at((1, -1)))
}

/// A rook next to the king, protected by a bishop.
fn opera(mate: &MatingNet) -> bool {
    mate.checks(Rook, (1, 0)) && mate.protectors(Bishop).any()
}

/// The rook checks along the edge, and the bishop also covers the square in front of the king.
fn classic_opera(mate: &MatingNet) -> bool {
    let covers = mate.protectors(Bishop).intersects(mate.guards(mate.at((0, 1))));
    opera(mate) && mate.at((0, -1)).is_empty() && mate.is_vacant((0, 1)) && covers
}

/// Whether the checker needs no help to cover the flights.
fn covers_alone(mate: &MatingNet) -> bool {
    mate.guards(mate.flights().without(mate.checker)) == mate.checker.into()
}

/// A queen checks from the next square on a diagonal. The king's own pieces stand on the two flight
/// squares that she does not cover.
fn classic_dovetail(mate: &MatingNet) -> bool {
    mate.checks(Queen, (1, 1)) && mate.is_blocked((-1, 0)) && mate.is_blocked((0, -1))
}

/// The queen alone covers the flights, and at most one more is blocked.
fn dovetail(mate: &MatingNet) -> bool {
    classic_dovetail(mate) && mate.blockers().count() <= 3 && covers_alone(mate)
}

/// A queen checks from the next square on a rank or file. The king's own pieces stand on the two
/// flight squares that she does not cover.
fn swallows_tail(mate: &MatingNet) -> bool {
    let tail = mate.at((-1, 1)) | mate.at((-1, -1));
    let is_open = [(0, 1), (0, -1), (-1, 0)].into_iter().all(|offset| mate.is_vacant(offset));
    let needs_no_help = mate.guards(mate.at((-1, 0))) == mate.checker.into();
    mate.checks(Queen, (1, 0)) && is_open && tail.is_subset(mate.blockers()) && needs_no_help
}

/// A check from the front, with a piece of either side at each of the king's shoulders.
fn epaulette(mate: &MatingNet) -> bool {
    let shoulders = (mate.at((0, 1)) | mate.at((0, -1))) & mate.board.occupied();
    mate.is_straight() && shoulders.more_than_one()
}

/// A queen checks from two squares off, and both pieces are the king's own.
fn classic_epaulette(mate: &MatingNet) -> bool {
    mate.checks(Queen, (2, 0)) && mate.is_blocked((0, 1)) && mate.is_blocked((0, -1))
}

/// Whether a rook bars the line in front of the king, from the checker's side.
fn rook_fences(mate: &MatingNet) -> bool {
    let beyond = (2..8).fold(Bitboard::EMPTY, |line, sideways| line | mate.at((1, sideways)));
    mate.is_vacant((1, 1))
        && (mate.winner_pieces(Rook) & beyond).intersects(mate.guards(mate.at((1, 1))))
}

/// A bishop checks, and a rook bars the file next to the king.
fn morphy(mate: &MatingNet) -> bool {
    let bars_file = mate.along_rank && !mate.is_blocked((1, 0)) && rook_fences(mate);
    mate.role == Bishop && !mate.is_double_check && bars_file
}

/// The king is in the corner, with its own piece on the other side.
fn classic_morphy(mate: &MatingNet) -> bool {
    mate.role == Bishop && mate.in_corner() && mate.is_blocked((0, 1)) && rook_fences(mate)
}

/// A rook checks, and a bishop that does not protect it is alone in covering a flight.
fn pillsbury(mate: &MatingNet) -> bool {
    let mut vacant = (mate.ring() & !mate.board.occupied()).into_iter();
    let busy = if opera(mate) { mate.protectors(Bishop) } else { Bitboard::EMPTY };
    let is_bishops =
        |flight: Square| mate.guards(flight.into()).is_subset(mate.winner_pieces(Bishop) & !busy);
    mate.role == Rook && vacant.any(is_bishops)
}

/// The rook checks down an open file, and the bishop covers the corner beside the king.
fn classic_pillsbury(mate: &MatingNet) -> bool {
    let corner = mate.at((0, 1)) & Bitboard::CORNERS & mate.flights();
    pillsbury(mate)
        && mate.on_home_rank()
        && !mate.along_rank
        && mate.guards(corner).intersects(mate.winner_pieces(Bishop))
}

/// A knight checks, and a rook or queen bars the line between it and the king.
fn corner(mate: &MatingNet) -> bool {
    let line = (-7..8).fold(Bitboard::EMPTY, |line, sideways| line | mate.at((1, sideways)));
    let heavy = (mate.winner_pieces(Rook) | mate.winner_pieces(Queen)) & line;
    let ends = (mate.at((1, 1)) | mate.at((1, -1))) & mate.flights();
    let bars = heavy.intersects(mate.guards(ends)) && !mate.is_blocked((1, 1));
    mate.role == Knight && !mate.is_double_check && bars
}

/// The king is in the corner, with its own piece on the other side.
fn classic_corner(mate: &MatingNet) -> bool {
    corner(mate) && mate.in_corner() && mate.is_blocked((0, 1))
}

/// A bishop checks, and a queen a knight's move from the king covers the flights.
fn balestra(mate: &MatingNet) -> bool {
    mate.role == Bishop && mate.has(Queen, (-1, 2))
}

#[cfg(test)]
mod tests {
    use crate::tactics::testing::{motifs, themes};

    #[test]
    fn a_plain_mate_has_no_name() {
        assert_eq!(motifs("4k3/R7/8/8/8/8/8/K6R w", "Rh8#")[0].pattern, None);
        let plain = themes("3k4/R7/8/8/8/8/8/K6R b", "Ke8 Rh8#");
        assert_eq!(plain, ["mate", "mateIn1"]);
    }

    #[test]
    fn lichess_and_a_coach_may_differ() {
        let found = motifs("6k1/5p1p/6pB/8/8/8/8/K2R4 w", "Rd8#");
        assert_eq!(found[0].pattern, Some("back_rank"));
        let themes = themes("7k/5p1p/6pB/8/8/8/8/K2R4 b", "Kg8 Rd8#");
        assert!(themes.contains(&"pillsburysMate") && !themes.contains(&"backRankMate"));
    }
}
