//! The mates that have names. Each is defined on the final position, as a `Net` sees it.

use shakmaty::Role::{Bishop, Knight, Pawn, Queen, Rook};
use shakmaty::{Bitboard, Square, attacks};

use crate::tactics::vocabulary::Net;

pub struct Pattern {
    pub name: &'static str,
    pub phrase: &'static str,
    pub theme: &'static str,
    /// Whether a coach would give the mate this name.
    pub is_classic: fn(&Net) -> bool,
    /// Whether Lichess would.
    pub is_themed: fn(&Net) -> bool,
}

macro_rules! patterns {
    ($($name:ident $phrase:literal $theme:literal $classic:ident,)+) => {
        &[$(Pattern {
            name: stringify!($name),
            phrase: $phrase,
            theme: $theme,
            is_classic: $classic,
            is_themed: $name,
        }),+]
    };
}

/// In the order in which a coach would think of them. A row gives Lichess's definition, which is
/// also the name, then the phrase, the theme and the coach's definition.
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

/// A knight mates a king that its own men hem in.
fn smothered(net: &Net) -> bool {
    net.role == Knight && net.flights().is_empty()
}

/// The squares in front of a king that is checked along its home rank.
fn shield(net: &Net) -> Option<Bitboard> {
    (net.is_straight() && net.along_rank && net.on_home_rank() && net.from.0 > 1)
        .then(|| net.ring() & !Bitboard::from_rank(net.king.rank()))
}

/// A check along the home rank, where the king's own men, unattacked, bar the way forward.
fn back_rank(net: &Net) -> bool {
    shield(net).is_some_and(|s| s.is_subset(net.blockers()) && net.guards(s).is_empty())
}

/// They may be attacked, and one of three may be missing.
fn classic_back_rank(net: &Net) -> bool {
    shield(net).is_some_and(|s| (s & net.blockers()).more_than_one())
}

/// A check along the side of the board. The king's own man stands next to it, and a knight
/// beyond covers the squares on either side of that man.
fn anastasia(net: &Net) -> bool {
    !net.along_rank && classic_anastasia(net)
}

/// Any edge will do.
fn classic_anastasia(net: &Net) -> bool {
    let on_edge = net.at((0, -1)).is_empty() && !net.in_corner();
    net.is_straight() && on_edge && net.is_blocked((0, 1)) && net.has(Knight, (0, 3))
}

/// A rook next to the cornered king, protected by a knight that covers the other way out.
fn arabian(net: &Net) -> bool {
    net.checks(Rook, (1, 0)) && net.in_corner() && net.has(Knight, (2, 2))
}

/// A rook next to the king, protected by a knight next to the king, which a pawn protects.
fn hook(net: &Net) -> bool {
    let knights = net.backers(Knight) & net.ring();
    net.checks(Rook, (1, 0)) && net.guards(knights).intersects(net.men(Pawn))
}

/// Two bishops, and no other man, bear on the king and the squares around it.
fn bishops_alone(net: &Net) -> bool {
    let bishops = net.men(Bishop);
    net.role == Bishop && bishops.more_than_one() && net.guards(net.ring()).is_subset(bishops)
}

/// Whether the bishops stand to the left and to the right of the king.
fn bishops_flank(net: &Net) -> bool {
    let files = || net.men(Bishop).into_iter().map(Square::file);
    files().any(|file| file < net.king.file()) && files().any(|file| file > net.king.file())
}

/// Two bishops mate from either side.
fn boden(net: &Net) -> bool {
    bishops_alone(net) && bishops_flank(net)
}

/// Two bishops mate from one side.
fn double_bishop(net: &Net) -> bool {
    bishops_alone(net) && !bishops_flank(net)
}

/// Whether the second bishop's diagonal to a flight runs beside the checker's. None if it is idle.
fn bishops_run_parallel(net: &Net) -> Option<bool> {
    let slope = |a: Square, b: Square| ((a.file() - b.file()) * (a.rank() - b.rank())).signum();
    let helpers = net.guards(net.flights()).without(net.checker);
    let is_parallel = |bishop: Square| {
        let mut covered = (net.board.attacks_from(bishop) & net.flights()).into_iter();
        covered.any(|flight| slope(bishop, flight) == slope(net.checker, net.king))
    };
    (bishops_alone(net) && helpers.any()).then(|| helpers.into_iter().any(is_parallel))
}

/// Their diagonals cross.
fn classic_boden(net: &Net) -> bool {
    bishops_run_parallel(net) == Some(false)
}

/// Their diagonals run side by side.
fn classic_double_bishop(net: &Net) -> bool {
    bishops_run_parallel(net) == Some(true)
}

/// Two rooks side by side, both next to the king.
fn blind_swine(net: &Net) -> bool {
    net.checks(Rook, (1, 0)) && net.has(Rook, (1, 1))
}

/// They stand on the seventh rank.
fn classic_blind_swine(net: &Net) -> bool {
    blind_swine(net) && net.on_home_rank() && !net.along_rank
}

/// A rook next to the king, and right behind it a knight that covers the squares beside the king.
fn vukovic(net: &Net) -> bool {
    net.checks(Rook, (1, 0)) && net.has(Knight, (2, 0))
}

/// The king has its back to the edge.
fn classic_vukovic(net: &Net) -> bool {
    vukovic(net) && net.at((-1, 0)).is_empty()
}

/// A rook and a queen, which protects it, at opposite corners of a box of nine squares that
/// holds the king.
fn kill_box(net: &Net) -> bool {
    let boxes_in = |rook: Square, queen: Square| {
        let centre = attacks::between(rook, queen).single_square();
        let inside = |c: Square| c == net.king || (net.ring() & !net.board.occupied()).contains(c);
        attacks::bishop_attacks(rook, Bitboard::EMPTY).contains(queen) && centre.is_some_and(inside)
    };
    let queens = net.men(Queen);
    net.men(Rook).into_iter().any(|rook| queens.into_iter().any(|queen| boxes_in(rook, queen)))
}

/// The rook gives the check.
fn classic_kill_box(net: &Net) -> bool {
    net.checks(Rook, (1, 0)) && net.backers(Queen).intersects(net.at((-1, 2)))
}

/// A queen and a rook at two corners of the king's square, with one square between them.
fn triangle(net: &Net) -> bool {
    net.checks(Queen, (1, 1)) && net.backers(Rook).intersects(net.at((1, -1)))
}

/// A rook next to the king, protected by a bishop.
fn opera(net: &Net) -> bool {
    net.checks(Rook, (1, 0)) && net.backers(Bishop).any()
}

/// The rook checks along the edge, and the bishop also covers the square in front of the king.
fn classic_opera(net: &Net) -> bool {
    let covers = net.backers(Bishop).intersects(net.guards(net.at((0, 1))));
    opera(net) && net.at((0, -1)).is_empty() && net.is_vacant((0, 1)) && covers
}

/// Whether the checker needs no help to cover the flights.
fn covers_alone(net: &Net) -> bool {
    net.guards(net.flights().without(net.checker)) == net.checker.into()
}

/// A queen at the king's corner, whose two blind spots the king's own men fill.
fn classic_dovetail(net: &Net) -> bool {
    net.checks(Queen, (1, 1)) && net.is_blocked((-1, 0)) && net.is_blocked((0, -1))
}

/// The queen alone covers the flights, and at most one more is blocked.
fn dovetail(net: &Net) -> bool {
    classic_dovetail(net) && net.blockers().count() <= 3 && covers_alone(net)
}

/// A queen face to face with the king, whose two blind spots the king's own men fill.
fn swallows_tail(net: &Net) -> bool {
    let tail = net.at((-1, 1)) | net.at((-1, -1));
    let is_open = [(0, 1), (0, -1), (-1, 0)].into_iter().all(|place| net.is_vacant(place));
    let needs_no_help = net.guards(net.at((-1, 0))) == net.checker.into();
    net.checks(Queen, (1, 0)) && is_open && tail.is_subset(net.blockers()) && needs_no_help
}

/// A check from the front, with a man of either side at each of the king's shoulders.
fn epaulette(net: &Net) -> bool {
    let shoulders = (net.at((0, 1)) | net.at((0, -1))) & net.board.occupied();
    net.is_straight() && shoulders.more_than_one()
}

/// A queen checks from two squares off, and both men are the king's own.
fn classic_epaulette(net: &Net) -> bool {
    net.checks(Queen, (2, 0)) && net.is_blocked((0, 1)) && net.is_blocked((0, -1))
}

/// Whether a rook bars the line in front of the king, from the checker's side.
fn rook_fences(net: &Net) -> bool {
    let beyond = (2..8).fold(Bitboard::EMPTY, |line, aside| line | net.at((1, aside)));
    net.is_vacant((1, 1)) && (net.men(Rook) & beyond).intersects(net.guards(net.at((1, 1))))
}

/// A bishop checks, and a rook bars the file next to the king.
fn morphy(net: &Net) -> bool {
    let bars_file = net.along_rank && !net.is_blocked((1, 0)) && rook_fences(net);
    net.role == Bishop && !net.is_double_check && bars_file
}

/// The king is in the corner, with its own man on the other side.
fn classic_morphy(net: &Net) -> bool {
    net.role == Bishop && net.in_corner() && net.is_blocked((0, 1)) && rook_fences(net)
}

/// A rook checks, and a bishop that does not protect it is alone in covering a flight.
fn pillsbury(net: &Net) -> bool {
    let mut vacant = (net.ring() & !net.board.occupied()).into_iter();
    let busy = if opera(net) { net.backers(Bishop) } else { Bitboard::EMPTY };
    let is_bishops = |flight: Square| net.guards(flight.into()).is_subset(net.men(Bishop) & !busy);
    net.role == Rook && vacant.any(is_bishops)
}

/// The rook checks down an open file, and the bishop covers the corner beside the king.
fn classic_pillsbury(net: &Net) -> bool {
    let corner = net.at((0, 1)) & Bitboard::CORNERS & net.flights();
    pillsbury(net)
        && net.on_home_rank()
        && !net.along_rank
        && net.guards(corner).intersects(net.men(Bishop))
}

/// A knight checks, and a rook or queen bars the line between it and the king.
fn corner(net: &Net) -> bool {
    let line = (-7..8).fold(Bitboard::EMPTY, |line, aside| line | net.at((1, aside)));
    let heavy = (net.men(Rook) | net.men(Queen)) & line;
    let ends = (net.at((1, 1)) | net.at((1, -1))) & net.flights();
    let bars = heavy.intersects(net.guards(ends)) && !net.is_blocked((1, 1));
    net.role == Knight && !net.is_double_check && bars
}

/// The king is in the corner, with its own man on the other side.
fn classic_corner(net: &Net) -> bool {
    corner(net) && net.in_corner() && net.is_blocked((0, 1))
}

/// A bishop checks, and a queen a knight's move from the king covers the flights.
fn balestra(net: &Net) -> bool {
    net.role == Bishop && net.has(Queen, (-1, 2))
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
