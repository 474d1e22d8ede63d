//! A pipeline: the settings of a search, and the budgets that follow from them.

mod check;
mod convert;
mod load;
mod tables;

use std::io;
use std::num::{NonZeroU8, NonZeroU64};

use garde::Validate;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use self::load::BUILT_IN;
pub use self::load::Repeated;
pub(super) use self::tables::{Defence, Doubt, LichessScores, Lines, Mates, Recheck};
use self::tables::{Look, Search};
use crate::chess::Source;
use crate::engine::{EngineOption, EngineSettings};

const MAX_NODES: u64 = 1_000_000_000_000;

const MAX_DEPTH: u8 = 100;
/// Each further ply multiplies a search's nodes by about this much.
pub(super) const BRANCHING: f64 = 1.75;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Pipeline {
    pub name: String,
    pub rank: u32,
    #[serde(default)]
    pub(super) revision: u32,
    #[serde(default, skip_serializing_if = "EngineSettings::is_default")]
    pub engine: EngineSettings,
    #[garde(dive)]
    pub(super) search: Search,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[garde(dive)]
    pub(super) lichess_scores: Option<LichessScores>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[garde(dive)]
    pub(super) recheck: Option<Recheck>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[garde(dive)]
    pub(super) doubt: Option<Doubt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[garde(dive)]
    pub(super) mates: Option<Mates>,
    #[garde(dive)]
    pub(super) lines: Lines,
    #[garde(dive)]
    pub(super) defence: Defence,
}

#[derive(Debug, Error)]
pub enum PipelineError {
    #[error(
        "cannot read the pipeline `{file}`: {cause}; give a TOML file or one of: {}",
        BUILT_IN.map(|(name, _)| name).join(", ")
    )]
    Unreadable { file: String, cause: io::Error },
    #[error("pipeline `{file}`: {problem}")]
    Invalid { file: String, problem: String },
    #[error("--nodes must be from 1 to {MAX_NODES}, not {0}")]
    Nodes(u64),
    #[error("--engine-option: {0}")]
    EngineOption(String),
}

impl Pipeline {
    /// The nodes that the first pass searches in each position.
    pub fn nodes(&self) -> u64 {
        self.search.nodes.get()
    }

    pub fn has_recheck(&self) -> bool {
        self.recheck.is_some()
    }

    pub(super) fn look(&self) -> Option<&Look> {
        self.doubt.as_ref()?.look.as_ref()
    }

    /// The same pipeline with another first pass. The recheck stays a multiple of it, and a limit
    /// on depth moves with the nodes.
    pub fn with_nodes(mut self, nodes: u64) -> Result<Pipeline, PipelineError> {
        let allowed = NonZeroU64::new(nodes).filter(|nodes| nodes.get() <= MAX_NODES);
        let plies = (nodes as f64 / self.nodes() as f64).log(BRANCHING).round();
        self.search.nodes = allowed.ok_or(PipelineError::Nodes(nodes))?;
        self.search.depth = self.search.depth.and_then(|depth| {
            NonZeroU8::new((f64::from(depth.get()) + plies).clamp(1.0, MAX_DEPTH.into()) as u8)
        });
        Ok(self)
    }

    /// The same pipeline with an engine option. `Hash` is the pipeline's `hash_mb`.
    pub fn with_option(mut self, option: EngineOption) -> Result<Pipeline, PipelineError> {
        let changed = if option.is_named("Hash") {
            let megabytes = option.value.parse().map_err(|_| "Hash takes megabytes".to_owned());
            megabytes.map(|megabytes| self.search.hash_mb = megabytes).and_then(|()| self.check())
        } else {
            self.engine.set(option)
        };
        changed.map(|()| self).map_err(PipelineError::EngineOption)
    }

    pub fn with_hash_mb(mut self, megabytes: u32) -> Pipeline {
        self.search.hash_mb = megabytes;
        self
    }

    pub fn hash_mb(&self) -> u32 {
        self.search.hash_mb
    }

    pub fn without_recheck(self) -> Pipeline {
        Pipeline { recheck: None, doubt: None, mates: None, ..self }
    }

    /// Whose scores its analyses hold. Unless they are ours, a game must come with them.
    pub fn source(&self) -> Source {
        if self.lichess_scores.is_some() { Source::Lichess } else { Source::Koga }
    }

    /// Whether a game that was searched by `stored` needs no search by this pipeline. An earlier
    /// revision will do.
    pub fn is_met_by(&self, stored: &Pipeline) -> bool {
        let is_earlier_revision = stored.revision < self.revision
            && (&stored.name, &stored.engine) == (&self.name, &self.engine)
            && (&stored.search, stored.has_recheck()) == (&self.search, self.has_recheck());
        stored == self || is_earlier_revision
    }

    pub(super) fn without_probes(self) -> Pipeline {
        Pipeline { defence: Defence { moves: 1, ..self.defence }, ..self }
    }

    pub(super) fn without_doubt(&self) -> Pipeline {
        let recheck = self.recheck.clone().map(|recheck| Recheck { plies: None, ..recheck });
        Pipeline { recheck, doubt: None, ..self.clone() }
    }

    pub(super) fn recheck_nodes(&self, recheck: &Recheck) -> NonZeroU64 {
        let multiple = self.search.nodes.saturating_mul(recheck.times);
        recheck.min_nodes.map_or(multiple, |least| multiple.max(least))
    }

    /// The settings of the probes, unless they are switched off.
    pub(super) fn probing(&self) -> Option<&Defence> {
        Some(&self.defence).filter(|defence| defence.moves > 1)
    }

    /// A search for the defence never gets more nodes than the score that it goes with.
    pub(super) fn defence_limit(&self, defence: &Defence) -> NonZeroU64 {
        let recheck = self.recheck.as_ref();
        defence.nodes.min(recheck.map_or(self.search.nodes, |recheck| self.recheck_nodes(recheck)))
    }

    /// The node limit of a probe to `depth`. It is that of a defence, or more for a probe that goes
    /// far deeper.
    pub(super) fn probe_nodes(&self, defence: &Defence, depth: NonZeroU8) -> NonZeroU64 {
        let times = NonZeroU64::MIN.saturating_add(
            depth.get().saturating_sub(defence.depth.get()).saturating_sub(2).into(),
        );
        self.defence_limit(&Defence {
            nodes: defence.nodes.saturating_mul(times),
            ..defence.clone()
        })
    }

    pub(super) fn line_nodes(&self) -> NonZeroU64 {
        self.lines.nodes.min(self.search.nodes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budgets(pipeline: &Pipeline) -> (u64, u64) {
        let recheck = pipeline.recheck_nodes(pipeline.recheck.as_ref().unwrap());
        (pipeline.search.nodes.get(), recheck.get())
    }

    #[test]
    fn the_built_in_pipelines_have_their_names_and_budgets() {
        let [standard, fast, lines, review] =
            ["standard", "fast", "lines", "review"].map(|name| Pipeline::load(name).unwrap());
        assert_eq!((standard.name.as_str(), budgets(&standard)), ("standard", (100_000, 500_000)));
        assert_eq!((review.name.as_str(), budgets(&review)), ("review", (6_000, 100_000)));
        assert_eq!((lines.name.as_str(), budgets(&lines)), ("lines", (20_000, 100_000)));
        assert!(standard.rank > fast.rank && fast.rank > lines.rank && lines.rank > review.rank);
        assert_eq!((standard.source(), lines.source()), (Source::Koga, Source::Lichess));
        assert!(standard.nodes_per_position() > standard.without_recheck().nodes_per_position());
    }

    #[test]
    fn the_recheck_follows_the_first_pass() {
        let with = |name, nodes| Pipeline::load(name).unwrap().with_nodes(nodes);
        assert_eq!(budgets(&with("standard", 2_000).unwrap()), (2_000, 10_000));
        assert_eq!(budgets(&with("review", 2_000).unwrap()), (2_000, 100_000));
        assert_eq!(budgets(&with("review", 50_000).unwrap()), (50_000, 250_000));
        assert!(with("review", 0).is_err() && with("review", u64::MAX).is_err());
    }

    #[test]
    fn a_limit_on_depth_follows_the_nodes() {
        let fast = Pipeline::load("fast").unwrap();
        let depth = |nodes| fast.clone().with_nodes(nodes).unwrap().search.depth.unwrap().get();
        let (nodes, own) = (fast.nodes(), fast.search.depth.unwrap().get());
        assert_eq!([nodes, 3 * nodes, nodes / 3, 1].map(depth), [own, own + 2, own - 2, 1]);
    }
}
