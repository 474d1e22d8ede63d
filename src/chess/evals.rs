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

impl GameEvals {
    pub fn has_probes(&self) -> bool {
        self.positions.iter().any(|position| !position.probes.is_empty())
    }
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
    /// `Some(true)` where each side in `line` plays the sound move that leaves it the most material.
    pub fair_line: Option<bool>,
    /// Moves that are as good as the line's first. They are sought only where a card could be.
    pub other_moves: Vec<UciMove>,
    /// The small searches that start from this position. No two have the same path.
    pub probes: Vec<Probe>,
}

/// What the engine says after some moves that need not have been played.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Probe {
    /// Never empty. Its first move may be a pass, which is `UciMove::Null`.
    pub path: Vec<UciMove>,
    /// The score at the end of `path`.
    pub eval: Eval,
    /// The engine's line from the end of `path`.
    pub line: Vec<UciMove>,
    pub depth: Option<u16>,
    /// The nodes of its search. Moves that one search compared share them equally.
    pub nodes: u64,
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
