//! Lichess's named mates. Most are looser than those of `tactics`, and one mate may have several.

use shakmaty::Role::{Bishop, Queen, Rook};
use shakmaty::{Bitboard, Square, attacks};

use crate::tactics::families::mate::final_views;
use crate::tactics::families::mate_patterns::{self as shapes, bishops_alone, rook_fences, shield};
use crate::tactics::vocabulary::{MatingNet, Reading};

/// `mateIn5` also stands for longer mates.
const LENGTHS: [&str; 5] = ["mateIn1", "mateIn2", "mateIn3", "mateIn4", "mateIn5"];

type Definition = fn(&MatingNet) -> bool;

const NAMED: [(&str, Definition); 19] = [
    ("smotheredMate", shapes::smothered),
    ("backRankMate", back_rank),
    ("anastasiaMate", anastasia),
    ("arabianMate", shapes::arabian),
    ("hookMate", shapes::hook),
    ("bodenMate", boden),
    ("doubleBishopMate", double_bishop),
    ("blindSwineMate", shapes::rooks_side_by_side),
    ("vukovicMate", shapes::knight_behind_rook),
    ("killBoxMate", kill_box),
    ("triangleMate", shapes::triangle),
    ("operaMate", shapes::rook_backed_by_bishop),
    ("dovetailMate", dovetail),
    ("swallowstailMate", shapes::swallows_tail),
    ("epauletteMate", epaulette),
    ("morphysMate", morphy),
    ("pillsburysMate", shapes::rook_helped_by_bishop),
    ("cornerMate", shapes::knight_checks_fenced_king),
    ("balestraMate", shapes::balestra),
];

/// Adds the themes of a line that mates: `mate`, its length, and every name that fits.
pub fn add_themes(reading: &Reading, themes: &mut Vec<&'static str>) {
    themes.push("mate");
    themes.extend(
        reading.mate_in().and_then(|moves| LENGTHS.iter().take(moves as usize).next_back()),
    );
    let views = final_views(reading);
    themes.extend(NAMED.iter().filter(|(_, fits)| views.iter().any(fits)).map(|(theme, _)| theme));
}

/// A check along the home rank, where the king's own pieces, unattacked, bar the way forward.
fn back_rank(mate: &MatingNet) -> bool {
    shield(mate).is_some_and(|s| s.is_subset(mate.blockers()) && mate.guards(s).is_empty())
}

/// Anastasia's mate, but only on the a-file or the h-file.
fn anastasia(mate: &MatingNet) -> bool {
    !mate.along_rank && shapes::anastasia(mate)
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

/// Whether the checker needs no help to cover the flights.
fn covers_alone(mate: &MatingNet) -> bool {
    mate.guards(mate.flights().without(mate.checker)) == mate.checker.into()
}

/// A dovetail mate in which the queen alone covers the flights, and at most one more is blocked.
fn dovetail(mate: &MatingNet) -> bool {
    shapes::dovetail(mate) && mate.blockers().count() <= 3 && covers_alone(mate)
}

/// A check from the front, with a piece of either side at each of the king's shoulders.
fn epaulette(mate: &MatingNet) -> bool {
    let shoulders = (mate.at((0, 1)) | mate.at((0, -1))) & mate.board.occupied();
    mate.is_straight() && shoulders.more_than_one()
}

/// A bishop checks, and a rook bars the file next to the king.
fn morphy(mate: &MatingNet) -> bool {
    let bars_file = mate.along_rank && !mate.is_blocked((1, 0)) && rook_fences(mate);
    mate.role == Bishop && !mate.is_double_check && bars_file
}
