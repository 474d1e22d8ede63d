//! What one analysis says about the positions of one game.

use compact_str::CompactString;
use shakmaty::uci::UciMove;
use strum::{Display, EnumString, IntoStaticStr};

use super::Eval;

/// Who computed the scores.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum Source {
    Koga,
    Lichess,
    /// Some other program, which left its scores in a PGN file.
    Pgn,
}

#[derive(Debug, Clone, PartialEq, Hash)]
pub struct GameEvals {
    /// The analysis's name. Evals that came with the game are named after their source.
    pub analysis: CompactString,
    pub source: Source,
    pub engine: Option<CompactString>,
    /// One for each position: index 0 is the start, index `n` the position after ply `n`.
    pub positions: Vec<PositionEval>,
}

/// One position. The default is a position of which nothing is known.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct PositionEval {
    pub eval: Option<Eval>,
    /// The engine's line from this position; empty when there is none.
    pub line: Vec<UciMove>,
    pub depth: Option<u16>,
    /// All nodes spent on the position, in every pass.
    pub nodes: Option<u64>,
    /// Whether `eval` and `line` come from the deeper search.
    pub rechecked: bool,
    /// The score before any recheck.
    pub first_pass: Option<Eval>,
    /// Why an analysis of ours has no line here.
    pub missing_line: Option<MissingLine>,
    /// `Some(true)` where the side that loses material in `line` plays its best sound defence.
    pub fair_line: Option<bool>,
    /// Moves that are as good as the line's first. They are sought only where a card could be.
    pub other_moves: Vec<UciMove>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum MissingLine {
    /// The pipeline had no use for a line here, or the game is over.
    NotSearched,
    /// A line was found, and dropped because it contradicts the score.
    Disputed,
}

impl PositionEval {
    /// So many positions of which nothing is known.
    pub(crate) fn unknown(count: usize) -> Vec<PositionEval> {
        (0..count).map(|_| PositionEval::default()).collect()
    }

    /// Whether there is neither a score nor a line.
    pub fn is_blank(&self) -> bool {
        self.eval.is_none() && self.line.is_empty()
    }

    /// Whether an analysis of ours searched for a line, and dropped it as at odds with the score.
    pub(crate) fn is_disputed(&self) -> bool {
        self.missing_line == Some(MissingLine::Disputed)
    }

    /// Whether an analysis of ours did not search for a line.
    pub(crate) fn is_passed_over(&self) -> bool {
        self.missing_line == Some(MissingLine::NotSearched)
    }
}
