//! Reads a pipeline: a built-in one, a TOML file, or the record of an analysis.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value as Json;

use super::{Pipeline, PipelineError};
use crate::ingest::read_text_file;

pub(super) const BUILT_IN: [(&str, &str); 5] = [
    ("standard", include_str!("../../../pipelines/standard.toml")),
    ("deep", include_str!("../../../pipelines/deep.toml")),
    ("fast", include_str!("../../../pipelines/fast.toml")),
    ("lines", include_str!("../../../pipelines/lines.toml")),
    ("review", include_str!("../../../pipelines/review.toml")),
];

const MAX_FILE_BYTES: u64 = 64 * 1024;

const OLD_FILE: &str = "To update an older file, delete any `at_once`, and copy `[defence]` from \
    pipelines/fast.toml if it has none. Then raise `revision` by one, or add `revision = 1`, so that \
    its games stay done";

/// The analysis whose record was given as a pipeline.
#[derive(Debug, Clone, PartialEq)]
pub struct Repeated {
    pub(in crate::analysis) name: String,
    pub(in crate::analysis) engine: String,
    pub(in crate::analysis) method: u32,
    pub(in crate::analysis) tablebases: Option<String>,
}

impl Pipeline {
    /// The built-in pipeline of this name, or else the file at this path.
    pub fn load(name_or_file: &str) -> Result<Pipeline, PipelineError> {
        Pipeline::load_with_origin(name_or_file).map(|(pipeline, _)| pipeline)
    }

    /// Loads a pipeline by name or path. If the file is the record of an analysis, this also says
    /// of which.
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

    fn parse_record(json: &str) -> Result<(Pipeline, Option<Repeated>), String> {
        #[derive(Deserialize)]
        struct RecordFile {
            name: String,
            engine: String,
            method: u32,
            settings: Json,
        }
        let not_a_record =
            |error| format!("this is not a record from a dataset's `analyses`: {error}");
        let RecordFile { name, engine, method, mut settings } =
            serde_json::from_str(json).map_err(not_a_record)?;
        Pipeline::convert_stored(&mut settings);
        let mut settings = Pipeline::deserialize(settings).map_err(not_a_record)?;
        settings.check()?;
        let tablebases = settings.engine.tablebases.take();
        Ok((settings, Some(Repeated { name, engine, method, tablebases })))
    }

    pub(super) fn parse(text: &str) -> Result<Pipeline, String> {
        let pipeline: Pipeline = toml::from_str(text).map_err(|error: toml::de::Error| {
            let signs = ["unknown field `at_once`", "missing field `defence`"];
            match signs.into_iter().find(|sign| error.message().starts_with(sign)) {
                Some(sign) => format!("{sign}. {OLD_FILE}"),
                None => error.to_string().trim_end().to_owned(),
            }
        })?;
        pipeline.check()?;
        if pipeline.engine.tablebases.is_some() {
            return Err(
                "`engine.tablebases` is filled in by --syzygy, and not by a file".to_owned()
            );
        }
        Ok(pipeline)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_searches_for_mates_must_grow() {
        let text = include_str!("../../../pipelines/fast.toml")
            .replace("lead_times = ", "lead_times = 99");
        assert!(
            Pipeline::parse(&text).unwrap_err().contains("`mates.likely_times` must be from 99")
        );
        let text =
            include_str!("../../../pipelines/fast.toml").replace("times = 100", "times = 10");
        assert!(Pipeline::parse(&text).unwrap_err().contains("at least `mates.missed_times`"));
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
            (
                "hash_mb = 16",
                "hash_mb = 16\ndepth = 101",
                "`search.depth` must be from 1 to 100, not 101",
            ),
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
    fn an_old_file_is_refused_with_the_way_to_update_it() {
        let fast = BUILT_IN[2].1;
        let with_at_once = fast.replace("share = 0.38", "share = 0.38\nat_once = false");
        for old in [&with_at_once, fast.split_once("\n[defence]").unwrap().0] {
            assert!(Pipeline::parse(old).unwrap_err().ends_with(OLD_FILE));
        }
    }

    #[test]
    fn the_record_of_an_old_analysis_can_be_given() {
        let record = "tests/fixtures/format-1/analyses/standard-c956d5dc.json";
        assert_eq!(Pipeline::load(record).unwrap().nodes(), 100_000);
    }

    #[test]
    fn an_unknown_name_lists_the_known() {
        assert!(Pipeline::load("quick").unwrap_err().to_string().ends_with("lines, review"));
    }
}
