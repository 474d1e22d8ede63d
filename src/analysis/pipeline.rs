//! A pipeline: the settings of a search, read from TOML.

use std::io;
use std::num::{NonZeroU8, NonZeroU64};
use std::path::Path;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::chess::{Margin, Source, Window};
use crate::engine::{EngineOption, EngineSettings};
use crate::ingest::read_text_file;

/// A file with no `[defence]` table gets this pipeline's.
const FAST: &str = include_str!("../../pipelines/fast.toml");
const BUILT_IN: [(&str, &str); 5] = [
    ("standard", include_str!("../../pipelines/standard.toml")),
    ("deep", include_str!("../../pipelines/deep.toml")),
    ("fast", FAST),
    ("lines", include_str!("../../pipelines/lines.toml")),
    ("review", include_str!("../../pipelines/review.toml")),
];

const MAX_FILE_BYTES: u64 = 64 * 1024;
const MAX_NODES: u64 = 1_000_000_000_000;

const MAX_DEPTH: u8 = 100;
/// Each further ply multiplies a search's nodes by about this much.
pub(super) const BRANCHING: f64 = 1.75;

/// The files in `pipelines/` explain every field.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pipeline {
    pub name: String,
    pub rank: u32,
    #[serde(default)]
    pub(super) revision: u32,
    #[serde(default, skip_serializing_if = "EngineSettings::is_default")]
    pub engine: EngineSettings,
    pub(super) search: Search,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) lichess_scores: Option<LichessScores>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) recheck: Option<Recheck>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) doubt: Option<Doubt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) mates: Option<Mates>,
    pub(super) lines: Lines,
    /// `None` only in the record of an analysis from before there was such a test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) defence: Option<Defence>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
    pub nodes: NonZeroU64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<NonZeroU8>,
    pub hash_mb: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LichessScores {
    pub hopeless_cp: i32,
    pub win_gap: f64,
    pub own_move_drop: f64,
    pub last_try_times: NonZeroU64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Recheck {
    pub times: NonZeroU64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_nodes: Option<NonZeroU64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies: Option<NonZeroU8>,
    pub win_drop: f64,
    pub mates: bool,
    pub material_points: i32,
    pub hopeless_cp: i32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub chances: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub empty_hash: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Doubt {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub big_drop: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub big_drop_margins: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overstated: Option<f64>,
    pub margin: f64,
    pub swing: f64,
    pub change: f64,
    pub disagreement: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub look: Option<Look>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deepest: Option<Deepest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cards: Option<DoubtfulCards>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Look {
    pub times: NonZeroU64,
    pub plies: NonZeroU8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DoubtfulCards {
    pub drop_cp: i32,
    pub share: f64,
    pub times: NonZeroU64,
    pub plies: NonZeroU8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Deepest {
    pub share: f64,
    pub times: NonZeroU64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies: Option<NonZeroU8>,
    pub at_once: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overstated: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Mates {
    pub lead_cp: i32,
    pub lead_times: NonZeroU64,
    pub likely_cp: i32,
    pub likely_times: NonZeroU64,
    pub missed_moves: u32,
    pub missed_times: NonZeroU64,
    pub least_cp: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub card_cp: Option<i32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Lines {
    pub drop_cp: i32,
    pub window: usize,
    pub read_on: usize,
    pub nodes: NonZeroU64,
}

impl Lines {
    pub fn window(&self) -> Window {
        Window { plies: self.window, read_on: self.read_on }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Defence {
    pub moves: u8,
    pub depth: NonZeroU8,
    pub light_depth: NonZeroU8,
    pub nodes: NonZeroU64,
    pub sound_cp: i32,
    pub sound_share: f64,
    pub hopeless_cp: i32,
}

impl Defence {
    pub fn margin(&self) -> Margin {
        Margin { cp: self.sound_cp, share: self.sound_share }
    }
}

/// The analysis whose record was given as a pipeline.
#[derive(Debug, Clone, PartialEq)]
pub struct Repeated {
    pub(super) name: String,
    pub(super) engine: String,
    pub(super) method: u32,
    pub(super) tablebases: Option<String>,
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
    /// Those of the first pass, for each position.
    pub fn nodes(&self) -> u64 {
        self.search.nodes.get()
    }

    pub fn has_recheck(&self) -> bool {
        self.recheck.is_some()
    }

    pub(super) fn look(&self) -> Option<&Look> {
        self.doubt.as_ref()?.look.as_ref()
    }

    /// The built-in pipeline of this name, or else the file at this path.
    pub fn load(name_or_file: &str) -> Result<Pipeline, PipelineError> {
        Pipeline::load_with_origin(name_or_file).map(|(pipeline, _)| pipeline)
    }

    /// The same. If the file is the record of an analysis, this also says of which.
    pub fn load_with_origin(
        name_or_file: &str,
    ) -> Result<(Pipeline, Option<Repeated>), PipelineError> {
        let file = name_or_file.to_owned();
        let parsed = match BUILT_IN.iter().find(|(name, _)| *name == name_or_file) {
            Some((_, text)) => Pipeline::parse(text).map(|pipeline| (pipeline, None)),
            None => match read_text_file(Path::new(name_or_file), MAX_FILE_BYTES) {
                Ok(text) if text.trim_start().starts_with('{') => Pipeline::parse_record(&text),
                Ok(text) => Pipeline::parse(&text).map(|pipeline| (pipeline, None)),
                Err(cause) => return Err(PipelineError::Unreadable { file, cause }),
            },
        };
        parsed.map_err(|problem| PipelineError::Invalid { file, problem })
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

    /// Whether a game that was searched by `stored` needs no search by this pipeline. One that
    /// differs only in giving every suspect the whole recheck will do. So will an earlier revision,
    /// and an analysis from before the test of the defence.
    pub fn is_met_by(&self, stored: &Pipeline) -> bool {
        let is_earlier_revision = stored.revision < self.revision
            && (&stored.name, &stored.engine) == (&self.name, &self.engine)
            && (&stored.search, stored.has_recheck()) == (&self.search, self.has_recheck());
        let defence = stored.defence.clone().or_else(|| self.defence.clone());
        let stored = Pipeline { defence, ..stored.clone() };
        stored == *self || stored == self.without_doubt() || is_earlier_revision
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
        self.defence.as_ref().filter(|defence| defence.moves > 1)
    }

    /// A search for the defence never gets more nodes than the score that it goes with.
    pub(super) fn defence_limit(&self, defence: &Defence) -> NonZeroU64 {
        let recheck = self.recheck.as_ref();
        defence.nodes.min(recheck.map_or(self.search.nodes, |recheck| self.recheck_nodes(recheck)))
    }

    /// The same limit for a probe to `depth`. One that goes far deeper than a defence gets more.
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

    fn from_toml(text: &str) -> Result<Pipeline, String> {
        toml::from_str(text).map_err(|error| error.to_string().trim_end().to_owned())
    }

    fn parse_record(json: &str) -> Result<(Pipeline, Option<Repeated>), String> {
        #[derive(Deserialize)]
        struct RecordFile {
            name: String,
            engine: String,
            method: u32,
            settings: Pipeline,
        }
        let RecordFile { name, engine, method, mut settings } = serde_json::from_str(json)
            .map_err(|error| {
                format!("this is not a record from a dataset's `analyses`: {error}")
            })?;
        let tablebases = settings.engine.tablebases.take();
        Ok((settings.completed()?, Some(Repeated { name, engine, method, tablebases })))
    }

    /// The pipeline with what its file may leave out, if it is valid.
    fn completed(mut self) -> Result<Pipeline, String> {
        if self.defence.is_none() {
            self.defence = Pipeline::from_toml(FAST)?.defence;
        }
        self.check().map(|()| self)
    }

    fn parse(text: &str) -> Result<Pipeline, String> {
        let pipeline = Pipeline::from_toml(text)?.completed()?;
        if pipeline.engine.tablebases.is_some() {
            return Err(
                "`engine.tablebases` is filled in by --syzygy, and not by a file".to_owned()
            );
        }
        Ok(pipeline)
    }

    fn check(&self) -> Result<(), String> {
        let plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        let name = &self.name;
        if name.len() > 40 || !name.starts_with(char::is_alphanumeric) || !name.chars().all(plain) {
            return Err("`name` must be 1 to 40 ASCII letters, digits, `-` or `_`, and start \
                with a letter or digit"
                .to_owned());
        }
        between("search.nodes", self.search.nodes.get(), 1, MAX_NODES)?;
        between("search.depth", self.search.depth.map_or(1, u8::from), 1, MAX_DEPTH)?;
        between("search.hash_mb", self.search.hash_mb, 1, 65_536)?;
        between("lines.drop_cp", self.lines.drop_cp, 1, 10_000)?;
        between("lines.window", self.lines.window, 1, 40)?;
        between("lines.read_on", self.lines.read_on, 0, 40)?;
        if let Some(defence) = &self.defence {
            between("defence.moves", defence.moves, 1, 20)?;
            between("defence.depth", defence.depth.get(), 1, MAX_DEPTH)?;
            between("defence.light_depth", defence.light_depth.get(), 1, MAX_DEPTH)?;
            between("defence.nodes", defence.nodes.get(), 1, MAX_NODES)?;
            between("defence.sound_cp", defence.sound_cp, 0, 10_000)?;
            between("defence.sound_share", defence.sound_share, 0.0, 1.0)?;
            between("defence.hopeless_cp", defence.hopeless_cp, -100_000, 0)?;
        }
        if let Some(kept) = &self.lichess_scores {
            between("lichess_scores.hopeless_cp", kept.hopeless_cp, -100_000, 0)?;
            between("lichess_scores.win_gap", kept.win_gap, 0.0, 100.0)?;
            between("lichess_scores.own_move_drop", kept.own_move_drop, 0.0, 100.0)?;
            between("lichess_scores.last_try_times", kept.last_try_times.get(), 1, 100)?;
        }
        if let Some(recheck) = &self.recheck {
            between("recheck.times", recheck.times.get(), 5, 10_000)?;
            between("recheck.min_nodes", recheck.min_nodes.map_or(1, u64::from), 1, MAX_NODES)?;
            between("recheck.win_drop", recheck.win_drop, 0.0, 100.0)?;
            between("recheck.material_points", recheck.material_points, 0, 100)?;
            between("recheck.hopeless_cp", recheck.hopeless_cp, -100_000, 0)?;
            between("recheck.plies", recheck.plies.map_or(1, u8::from), 1, MAX_DEPTH)?;
        }
        if let Some(doubt) = &self.doubt {
            let Doubt {
                big_drop, overstated, margin, swing, change, disagreement, deepest, ..
            } = doubt;
            between("doubt.big_drop_margins", doubt.big_drop_margins.unwrap_or(1.0), 0.1, 100.0)?;
            between("doubt.overstated", overstated.unwrap_or_default(), 0.0, 100.0)?;
            between("doubt.big_drop", big_drop.unwrap_or_default(), 0.0, 100.0)?;
            between("doubt.margin", *margin, 0.0, 100.0)?;
            between("doubt.swing", *swing, 0.0, 100.0)?;
            between("doubt.change", *change, 0.0, 100.0)?;
            between("doubt.disagreement", *disagreement, 0.0, 100.0)?;
            if let Some(look) = &doubt.look {
                between("doubt.look.times", look.times.get(), 1, 10_000)?;
                between("doubt.look.plies", look.plies.get(), 1, MAX_DEPTH)?;
            }
            if let Some(deepest) = deepest {
                let overstated = deepest.overstated.unwrap_or_default();
                between("doubt.deepest.overstated", overstated, 0.0, 100.0)?;
                between("doubt.deepest.share", deepest.share, 0.0, 1.0)?;
                between("doubt.deepest.times", deepest.times.get(), 5, 10_000)?;
                between("doubt.deepest.plies", deepest.plies.map_or(1, u8::from), 1, MAX_DEPTH)?;
            }
            if let Some(cards) = &doubt.cards {
                between("doubt.cards.drop_cp", cards.drop_cp, 0, 10_000)?;
                between("doubt.cards.share", cards.share, 0.0, 1.0)?;
                between("doubt.cards.times", cards.times.get(), 5, 10_000)?;
                between("doubt.cards.plies", cards.plies.get(), 1, MAX_DEPTH)?;
            }
            if self.recheck.is_none() {
                return Err("`[doubt]` needs a `[recheck]` table".to_owned());
            }
        }
        if let Some(mates) = &self.mates {
            between("mates.least_cp", mates.least_cp, 1, 100_000)?;
            between("mates.lead_cp", mates.lead_cp, mates.least_cp, 100_000)?;
            between("mates.likely_cp", mates.likely_cp, mates.lead_cp, 100_000)?;
            between("mates.card_cp", mates.card_cp.unwrap_or(1), 1, 100_000)?;
            between("mates.missed_moves", mates.missed_moves, 0, 100)?;
            let (lead, likely) = (mates.lead_times.get(), mates.likely_times.get());
            between("mates.lead_times", lead, 1, 10_000)?;
            between("mates.likely_times", likely, lead, 10_000)?;
            between("mates.missed_times", mates.missed_times.get(), likely, 10_000)?;
            if self.recheck.is_none() || self.lichess_scores.is_some() {
                return Err("`[mates]` needs a `[recheck]` table, and no `[lichess_scores]`".into());
            }
        }
        let by_depth = self.search.depth.or(self.recheck.as_ref().and_then(|r| r.plies)).is_some();
        if self.lichess_scores.is_some() && (by_depth || self.doubt.is_some()) {
            return Err("`[lichess_scores]` takes no `depth`, `plies` or `[doubt]`".to_owned());
        }
        Ok(())
    }
}

fn between<T>(key: &str, value: T, least: T, most: T) -> Result<(), String>
where
    T: PartialOrd + std::fmt::Display,
{
    if least <= value && value <= most {
        Ok(())
    } else {
        Err(format!("`{key}` must be from {least} to {most}, not {value}"))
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

    #[test]
    fn games_that_had_the_whole_recheck_are_done() {
        let released = r#"{"name": "standard", "rank": 40, "search": {"nodes": 100000, "hash_mb": 16},
            "recheck": {"times": 5, "win_drop": 10.0, "mates": true, "material_points": 1, "hopeless_cp": -700},
            "lines": {"drop_cp": 50, "window": 4, "read_on": 12, "nodes": 25000}}"#;
        let released: Pipeline = serde_json::from_str(released).unwrap();
        let standard = Pipeline::load("standard").unwrap();
        assert!(standard.is_met_by(&released) && !released.is_met_by(&standard));
        assert_eq!(standard.thoroughness(), released.thoroughness());
        assert!(!standard.is_met_by(&released.clone().without_recheck()));
        assert!(!standard.is_met_by(&released.with_nodes(5_000).unwrap()));
    }

    #[test]
    fn the_released_fast_file_loads_and_its_games_are_done() {
        let released = r#"name = "fast"
            rank = 30
            search = { depth = 8, nodes = 10_000, hash_mb = 16 }
            lines = { drop_cp = 50, window = 4, read_on = 12, nodes = 2_000 }
            [recheck]
            plies = 2
            times = 5
            win_drop = 10.0
            mates = true
            material_points = 1
            hopeless_cp = -700
            [doubt]
            big_drop = 30.0
            margin = 4.2
            swing = 0.4
            change = 1.2
            disagreement = 1.2
            deepest = { share = 0.38, at_once = false, plies = 6, times = 20 }"#;
        let (released, fast) =
            (Pipeline::parse(released).unwrap(), Pipeline::load("fast").unwrap());
        assert!(fast.is_met_by(&released) && !released.is_met_by(&fast));
        assert_eq!(fast.thoroughness(), released.thoroughness());
    }

    #[test]
    fn the_searches_for_mates_must_grow() {
        let text =
            include_str!("../../pipelines/fast.toml").replace("lead_times = ", "lead_times = 99");
        assert!(
            Pipeline::parse(&text).unwrap_err().contains("`mates.likely_times` must be from 99")
        );
    }

    #[test]
    fn a_bad_file_is_refused_with_the_key_at_fault() {
        let cases = [
            ("hash_mb = 16", "hash_mb = 16\nthreads = 2", "threads"),
            ("nodes = 100_000", "nodes = 0", "nodes = 0"),
            ("win_drop = 10.0", "win_drop = nan", "recheck.win_drop"),
            ("times = 5", "times = 1", "recheck.times"),
            ("window = 4", "", "window"),
            ("margin = ", "margin = -", "doubt.margin"),
            ("hash_mb = 16", "hash_mb = 16\ndepth = 101", "search.depth"),
            ("\"standard\"", "\"../up\"", "`name`"),
            ("\"standard\"", "\"\"", "`name`"),
        ];
        let file = tempfile::NamedTempFile::new().unwrap();
        let path = file.path().to_str().unwrap();
        for (from, to, expected) in cases {
            std::fs::write(path, BUILT_IN[0].1.replace(from, to)).unwrap();
            let message = Pipeline::load(path).unwrap_err().to_string();
            assert!(message.contains(expected) && message.contains(path), "{message}");
        }
        std::fs::write(path, "#".repeat(100_000)).unwrap();
        assert!(Pipeline::load(path).unwrap_err().to_string().contains("over 65536 bytes"));
    }

    #[test]
    fn an_unknown_name_lists_the_known() {
        assert!(Pipeline::load("quick").unwrap_err().to_string().ends_with("lines, review"));
    }
}
