//! The TOML file that `koga night` takes. `pipelines/nightly/night.toml` explains every key.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use chrono::NaiveDate;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use strum::IntoEnumIterator;
use toml::de::DeTable;

use crate::cli::context::Usage;
use crate::cli::flags;
use crate::cli::overwrite::check_not_among;
use crate::engine::EngineOption;
use crate::ingest::sites::Site;
use crate::stages::analyze::Order;

const MAX_BYTES: u64 = 64 * 1024;
/// A day, and some time for a timer that starts late.
pub const OVERDUE_AFTER: Duration = Duration::from_secs(26 * 3600);

/// A step is done if its table is there. Once the file is read, every path in it is ready to open.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NightFile {
    #[serde(skip)]
    pub path: PathBuf,
    pub dataset: Option<PathBuf>,
    pub players: Option<PathBuf>,
    pub judged: bool,
    #[serde(deserialize_with = "duration")]
    pub overdue_after: Option<Duration>,
    pub engine: EngineTable,
    pub fetch: Option<FetchTable>,
    pub import: Option<ImportTable>,
    pub analyze: Option<SearchTable>,
    pub lines: Option<SearchTable>,
    pub classify: Option<ClassifyTable>,
    pub report: Option<ReportTable>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EngineTable {
    pub path: Option<PathBuf>,
    #[serde(deserialize_with = "workers")]
    pub workers: Option<u16>,
    #[serde(deserialize_with = "options")]
    pub options: Vec<EngineOption>,
    pub syzygy: Option<PathBuf>,
    #[serde(deserialize_with = "duration")]
    pub timeout: Option<Duration>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FetchTable {
    #[serde(deserialize_with = "one_of")]
    pub site: Option<Site>,
    #[serde(deserialize_with = "date")]
    pub since: Option<NaiveDate>,
    #[serde(deserialize_with = "duration")]
    pub max_time: Option<Duration>,
    pub contact: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImportTable {
    pub inbox: PathBuf,
    #[serde(default)]
    pub keep_legal_prefix: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SearchTable {
    pub pipeline: Option<PathBuf>,
    #[serde(deserialize_with = "nodes")]
    pub nodes: Option<u64>,
    pub no_recheck: bool,
    #[serde(deserialize_with = "one_of")]
    pub order: Option<Order>,
    #[serde(deserialize_with = "duration")]
    pub max_time: Option<Duration>,
    pub retry_failed: bool,
    pub redo_older: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClassifyTable {
    pub rules: Option<PathBuf>,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReportTable {
    pub status: PathBuf,
}

impl Default for ReportTable {
    fn default() -> ReportTable {
        ReportTable { status: "status.json".into() }
    }
}

impl NightFile {
    pub fn read(path: &Path) -> Result<NightFile, Usage> {
        let text = flags::read_text(path, MAX_BYTES)?;
        let read: NightFile = toml::from_str(&text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let line = before.matches('\n').count();
            let quoted = text.lines().nth(line).unwrap_or_default().trim();
            Usage(format!("{}:{}: `{quoted}`: {}", path.display(), line + 1, error.message()))
        })?;
        let file = NightFile { path: path.to_owned(), ..read }.with_paths_from(folder_of(path));
        if file.steps().is_empty() {
            let tables = "[fetch], [import], [analyze], [lines], [classify] or [report]";
            return Err(Usage(format!("{}: it has no step; add {tables}", path.display())));
        }
        if file.fetch.is_some() && file.players.is_none() {
            let advice = "put `players = \"members.txt\"` before the first table";
            return Err(Usage(format!("{}: [fetch] has no players; {advice}", path.display())));
        }
        file.report.iter().try_for_each(|report| check_not_among(&report.status, file.inputs()))?;
        Ok(file)
    }

    /// The files that a night reads, besides its games.
    fn inputs(&self) -> impl Iterator<Item = &Path> {
        let pipelines = self.analyze.iter().chain(&self.lines).map(|search| &search.pipeline);
        let rules = self.classify.iter().map(|classify| &classify.rules);
        let named = [&self.players, &self.engine.path].into_iter().chain(pipelines).chain(rules);
        named.flatten().chain([&self.path]).map(PathBuf::as_path)
    }

    /// The dataset that a file names, as far as that can be made out in spite of its mistakes.
    pub fn dataset_in(path: &Path) -> Option<PathBuf> {
        let text = flags::read_text(path, MAX_BYTES).ok()?;
        let (table, _mistakes) = DeTable::parse_recoverable(&text);
        Some(folder_of(path).join(table.get_ref().get("dataset")?.get_ref().as_str()?))
    }

    /// The names of its steps, in the order in which they are done.
    pub fn steps(&self) -> Vec<&'static str> {
        let steps = [
            ("fetch", self.fetch.is_some()),
            ("import", self.import.is_some()),
            ("analyze", self.analyze.is_some()),
            ("lines", self.lines.is_some()),
            ("classify", self.classify.is_some()),
            ("report", self.report.is_some()),
        ];
        steps.into_iter().filter_map(|(name, is_there)| is_there.then_some(name)).collect()
    }

    /// The files and folders that the night itself uses. They are no input, even inside the inbox.
    pub fn own_files(&self) -> Vec<&Path> {
        let searches = self.analyze.iter().chain(&self.lines);
        let paths = [
            Some(&self.path),
            self.players.as_ref(),
            self.engine.path.as_ref(),
            self.engine.syzygy.as_ref(),
            self.classify.as_ref().and_then(|classify| classify.rules.as_ref()),
            self.report.as_ref().map(|report| &report.status),
        ];
        let pipelines = searches.map(|search| search.pipeline.as_ref());
        paths.into_iter().chain(pipelines).flatten().map(PathBuf::as_path).collect()
    }

    fn with_paths_from(mut self, folder: &Path) -> NightFile {
        let paths = [
            self.dataset.as_mut(),
            self.players.as_mut(),
            self.engine.syzygy.as_mut(),
            self.import.as_mut().map(|import| &mut import.inbox),
            self.classify.as_mut().and_then(|classify| classify.rules.as_mut()),
            self.report.as_mut().map(|report| &mut report.status),
        ];
        paths.into_iter().flatten().for_each(|path| *path = folder.join(&path));

        // A bare word may also be the name of a built-in pipeline, or of a program on PATH.
        let searches = [&mut self.analyze, &mut self.lines].into_iter().flatten();
        let pipelines = searches.map(|search| &mut search.pipeline);
        for name in pipelines.chain([&mut self.engine.path]).flatten() {
            let beside = folder.join(&name);
            if name.iter().count() > 1 || name.extension() == Some("toml".as_ref()) {
                *name = beside;
            } else if beside.is_file() {
                *name = Path::new(".").join(beside);
            }
        }
        self
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// Reads a value as its flag would. It may be written with or without quotes.
fn as_flag<'de, D: Deserializer<'de>, T, E: Display>(
    from: D,
    read: impl FnOnce(&str) -> Result<T, E>,
) -> Result<Option<T>, D::Error> {
    let text = match toml::Value::deserialize(from)? {
        toml::Value::String(text) => text,
        toml::Value::Datetime(date) => date.to_string(),
        other => other.to_string(),
    };
    read(&text).map(Some).map_err(D::Error::custom)
}

fn duration<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    as_flag(from, flags::duration)
}

fn date<'de, D: Deserializer<'de>>(from: D) -> Result<Option<NaiveDate>, D::Error> {
    as_flag(from, flags::date)
}

fn workers<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u16>, D::Error> {
    let why = "give a whole number from 1 to 1024";
    as_flag(from, |text| text.parse().ok().filter(|n| (1..=1024).contains(n)).ok_or(why))
}

fn nodes<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    as_flag(from, |text| text.parse().ok().filter(|&n| n > 0).ok_or("give a whole number above 0"))
}

fn one_of<'de, D: Deserializer<'de>, T>(from: D) -> Result<Option<T>, D::Error>
where
    T: IntoEnumIterator + Into<&'static str> + FromStr,
{
    let names: Vec<&str> = T::iter().map(Into::into).collect();
    as_flag(from, |text| text.parse().map_err(|_| format!("give one of: {}", names.join(", "))))
}

fn options<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<EngineOption>, D::Error> {
    let options = Vec::<String>::deserialize(from)?;
    options.iter().map(|option| option.parse().map_err(D::Error::custom)).collect()
}
