//! A search for a forced mate: to a depth, and no further than it takes.

use std::num::{NonZeroU8, NonZeroU64};

use super::Answer;
use super::answer::TABLEBASE_MATE;
use super::output::{Info, TurnScore};
use crate::chess::{Eval, Finding};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub depth: NonZeroU8,
    /// Some positions take hours to reach a depth, so the nodes are capped too.
    pub nodes: NonZeroU64,
}

impl Limits {
    /// Whether the report was made as the nodes ran out, in mid-iteration. Its depth was not
    /// reached, and a side that is "mated" may have a defence that was not yet tried.
    pub(super) fn cut_short(&self, info: &Info) -> bool {
        info.nodes.is_some_and(|nodes| nodes >= self.nodes.get())
    }

    /// Whether the report gives the result of a whole iteration.
    pub(super) fn is_finished(&self, info: &Info) -> bool {
        let is_exact = info.score.is_some() && !info.bound && !info.pv.is_empty();
        is_exact && info.multipv.unwrap_or(1) <= 1 && !self.cut_short(info)
    }

    pub(super) fn proves_mate(&self, info: &Info) -> bool {
        self.is_finished(info)
            && matches!(info.score, Some(TurnScore::Mate(moves)) if moves.unsigned_abs() < TABLEBASE_MATE)
    }

    /// `answer` comes from the last finished iteration, if there was one.
    pub(super) fn finding(&self, answer: &Answer, has_finished_one: bool) -> Finding {
        match answer.eval {
            _ if !has_finished_one => Finding::CutOff,
            Eval::Mate(_) => Finding::Mate,
            _ if answer.depth >= Some(self.depth.get().into()) => Finding::NoMate,
            _ => Finding::CutOff,
        }
    }
}
