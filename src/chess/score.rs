//! Scores, with the point of view in the type.

use std::fmt;
use std::sync::LazyLock;

use shakmaty::Color;
use strum::{EnumString, IntoStaticStr};

/// How a position stands, from White's side. This is what a dataset stores.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Eval {
    /// Centipawns in White's favour.
    Cp(i32),
    /// A forced mate in this many moves: positive when White mates. Never 0.
    Mate(i32),
    /// The side to move is checkmated.
    Checkmate,
    /// What endgame tablebases prove, for White.
    Tablebase(Wdl),
}

/// The result of perfect play, for one side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Wdl {
    Loss = -1,
    Draw = 0,
    Win = 1,
}

impl Wdl {
    pub fn of_sign(number: i32) -> Wdl {
        match number {
            ..0 => Wdl::Loss,
            0 => Wdl::Draw,
            1.. => Wdl::Win,
        }
    }

    /// Turns White's result into `side`'s, or `side`'s into White's.
    pub fn for_side(self, side: Color) -> Wdl {
        Wdl::of_sign(self as i32 * side.fold_wb(1, -1))
    }
}

/// How a position stands for one player. This is what marks and rules see.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Score {
    Cp(i32),
    /// The player mates in this many moves; 0 when the mate is on the board.
    Mating(u32),
    /// The player is mated in this many moves; 0 when the mate is on the board.
    Mated(u32),
    /// What endgame tablebases prove, for the player.
    Tablebase(Wdl),
}

impl Eval {
    /// The eval as `side` sees it, in a position where `turn` is to move.
    pub(crate) fn seen_by(self, side: Color, turn: Color) -> Score {
        match self {
            Eval::Cp(cp) => Score::Cp(side.fold_wb(cp, cp.saturating_neg())),
            Eval::Mate(n) if (n > 0) == side.is_white() => Score::Mating(n.unsigned_abs()),
            Eval::Mate(n) => Score::Mated(n.unsigned_abs()),
            Eval::Checkmate if side == turn => Score::Mated(0),
            Eval::Checkmate => Score::Mating(0),
            Eval::Tablebase(result) => Score::Tablebase(result.for_side(side)),
        }
    }

    /// Reads the `cp`, `mate` and `tablebase` columns.
    pub(crate) fn from_columns(
        cp: Option<i32>,
        mate: Option<i32>,
        tablebase: Option<Wdl>,
    ) -> Option<Eval> {
        match mate {
            Some(0) => Some(Eval::Checkmate),
            Some(n) => Some(Eval::Mate(n)),
            None => tablebase.map(Eval::Tablebase).or(cp.map(Eval::Cp)),
        }
    }

    /// The `cp` column. A tablebase draw is 0 there, and a tablebase win is null.
    pub(crate) fn cp(self) -> Option<i32> {
        match self {
            Eval::Cp(cp) => Some(cp),
            Eval::Tablebase(Wdl::Draw) => Some(0),
            Eval::Mate(_) | Eval::Checkmate | Eval::Tablebase(_) => None,
        }
    }

    /// The `tablebase` column.
    pub(crate) fn tablebase(self) -> Option<Wdl> {
        if let Eval::Tablebase(result) = self { Some(result) } else { None }
    }

    /// The `mate` column.
    pub(crate) fn mate(self) -> Option<i32> {
        match self {
            Eval::Cp(_) | Eval::Tablebase(_) => None,
            Eval::Mate(n) => Some(n),
            Eval::Checkmate => Some(0),
        }
    }
}

impl fmt::Display for Eval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Eval::Cp(cp) => Score::Cp(cp).fmt(f),
            Eval::Mate(n) => write!(f, "#{n}"),
            Eval::Checkmate => f.write_str("#"),
            Eval::Tablebase(Wdl::Win) => f.write_str("White wins"),
            Eval::Tablebase(Wdl::Draw) => f.write_str("draw"),
            Eval::Tablebase(Wdl::Loss) => f.write_str("Black wins"),
        }
    }
}

impl Score {
    /// Lichess counts nothing beyond ten pawns, and a mate as ten pawns.
    const CEILING: i32 = 1000;

    /// Centipawns within ±1000.
    pub fn clamped_cp(self) -> i32 {
        match self {
            Score::Cp(cp) => cp.clamp(-Self::CEILING, Self::CEILING),
            Score::Mating(_) => Self::CEILING,
            Score::Mated(_) => -Self::CEILING,
            Score::Tablebase(result) => result as i32 * Self::CEILING,
        }
    }

    /// The same position, as the other player sees it.
    pub fn for_opponent(self) -> Score {
        match self {
            Score::Cp(cp) => Score::Cp(cp.saturating_neg()),
            Score::Mating(moves) => Score::Mated(moves),
            Score::Mated(moves) => Score::Mating(moves),
            Score::Tablebase(result) => Score::Tablebase(Wdl::of_sign(-(result as i32))),
        }
    }

    /// The score before the player's move that led to this one.
    pub fn a_move_earlier(self) -> Score {
        if let Score::Mating(moves) = self { Score::Mating(moves.saturating_add(1)) } else { self }
    }

    /// Orders scores from the worst for the player to the best.
    pub fn rank(self) -> (i32, i64) {
        match self {
            Score::Mated(moves) => (-2, moves.into()),
            Score::Tablebase(result) => (result as i32, 0),
            Score::Cp(cp) => (0, cp.into()),
            Score::Mating(moves) => (2, -i64::from(moves)),
        }
    }

    /// Whether the player has a forced mate, found by search or proved by tablebases.
    pub fn is_won(self) -> bool {
        matches!(self, Score::Mating(_) | Score::Tablebase(Wdl::Win))
    }

    /// Whether the opponent has a forced mate, found by search or proved by tablebases.
    pub fn is_lost(self) -> bool {
        matches!(self, Score::Mated(_) | Score::Tablebase(Wdl::Loss))
    }

    /// The player's chance to win by Lichess's curve: 2.46 to 97.54, and 0 or 100 at checkmate.
    pub fn win_percent(self) -> f64 {
        match self {
            Score::Mating(0) => 100.0,
            Score::Mated(0) => 0.0,
            _ => Score::win_curve(self.clamped_cp()),
        }
    }

    /// Lichess's curve from centipawns to a chance in 100, with no ceiling.
    pub fn win_curve(cp: i32) -> f64 {
        fn curve(cp: i32) -> f64 {
            100.0 / (1.0 + (-0.003_682_08 * f64::from(cp)).exp())
        }
        static WITHIN_CEILING: LazyLock<Vec<f64>> =
            LazyLock::new(|| (-Score::CEILING..=Score::CEILING).map(curve).collect());
        let place = usize::try_from(cp.saturating_add(Score::CEILING)).ok();
        place.and_then(|place| WITHIN_CEILING.get(place).copied()).unwrap_or_else(|| curve(cp))
    }

    /// Whether going from `self` to `after` costs `cp` centipawns or more.
    /// Losing a forced mate does, and so does walking into one.
    pub fn falls_by(self, after: Score, cp: i32) -> bool {
        match (self, after) {
            _ if self.is_lost() || after.is_won() || self.is_borne_out_by(after) => false,
            (Score::Mating(_), _) | (_, Score::Mated(_)) => true,
            (Score::Cp(before), Score::Cp(after)) => before.saturating_sub(after) >= cp,
            _ => self.clamped_cp() - after.clamped_cp() >= cp,
        }
    }

    /// Whether one score is a tablebase result and the other a clear lead for the same side. Just
    /// outside the tables, an engine can prove the result on one side of a move and not on the other.
    pub fn is_borne_out_by(self, after: Score) -> bool {
        const CLEAR_LEAD: i32 = 300;
        match (self, after) {
            (Score::Tablebase(Wdl::Win), Score::Cp(cp)) => cp >= CLEAR_LEAD,
            (Score::Cp(cp), Score::Tablebase(Wdl::Loss)) => cp <= -CLEAR_LEAD,
            _ => false,
        }
    }

    /// Whether the player has `cp` centipawns or more. A forced mate is more than any number.
    pub fn is_at_least(self, cp: i32) -> bool {
        match self {
            Score::Cp(own) => own >= cp,
            Score::Tablebase(Wdl::Draw) => 0 >= cp,
            _ => self.is_won(),
        }
    }

    /// Whether the player has `cp` centipawns or fewer. Being mated is less than any number.
    pub fn is_at_most(self, cp: i32) -> bool {
        !self.is_at_least(cp.saturating_add(1))
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Score::Cp(0) => f.write_str("0.00"),
            Score::Cp(cp) => write!(f, "{:+.2}", f64::from(cp) / 100.0),
            Score::Mating(0) => f.write_str("checkmate"),
            Score::Mated(0) => f.write_str("checkmated"),
            Score::Mating(n) => write!(f, "mate in {n}"),
            Score::Mated(n) => write!(f, "mated in {n}"),
            Score::Tablebase(Wdl::Win) => f.write_str("tablebase win"),
            Score::Tablebase(Wdl::Draw) => f.write_str("tablebase draw"),
            Score::Tablebase(Wdl::Loss) => f.write_str("tablebase loss"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Color::{Black, White};

    #[test]
    fn win_percent_is_lichess_curve() {
        let values = [(15, 51.380429), (100, 59.102590), (300, 75.112550), (700, 92.939652)];
        for (cp, win) in values {
            assert!((Score::Cp(cp).win_percent() - win).abs() < 1e-6);
        }
        assert!((Score::Mating(4).win_percent() - 97.544744).abs() < 1e-6);
        assert_eq!(Score::Cp(20_000).win_percent(), Score::Mating(1).win_percent());
        assert_eq!(Score::Mating(0).win_percent(), 100.0);
    }

    #[test]
    fn each_side_sees_its_own_score() {
        assert_eq!(Eval::Cp(40).seen_by(Black, White), Score::Cp(-40));
        assert_eq!(Eval::Mate(-3).seen_by(Black, White), Score::Mating(3));
        assert_eq!(Eval::Mate(-3).seen_by(White, White), Score::Mated(3));
        assert_eq!(Eval::Checkmate.seen_by(White, Black), Score::Mating(0));
        assert_eq!(Eval::Checkmate.seen_by(Black, Black), Score::Mated(0));
    }

    #[test]
    fn evals_survive_their_columns() {
        let searched =
            [Eval::Cp(0), Eval::Cp(-7), Eval::Mate(128), Eval::Mate(-1), Eval::Checkmate];
        for eval in
            searched.into_iter().chain([Wdl::Loss, Wdl::Draw, Wdl::Win].map(Eval::Tablebase))
        {
            assert_eq!(Eval::from_columns(eval.cp(), eval.mate(), eval.tablebase()), Some(eval));
        }
    }
}
