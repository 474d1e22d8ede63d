//! Which files in a dataset's folder are koga's. Users may keep others there.

use std::path::{self, Path, PathBuf};

use super::disk::table::Owner;
use super::{Batch, Dataset, catalog};

pub(super) const LEDGER: &str = "ledger";
/// What a snapshot says about itself.
pub(super) const SNAPSHOT_RECORD: &str = "snapshot.json";
pub(super) const SNAPSHOT_CARD: &str = "DATASET.md";
/// The files that hold what users have decided about players.
pub(super) const PLAYER_RECORDS: [&str; 2] = ["aliases.json", "removed.json"];
/// With those and the tables, all that koga puts at the top of a dataset.
const OTHER_NAMES: [&str; 8] =
    ["koga.json", "analyses", "imports", "runs", "work", LEDGER, SNAPSHOT_RECORD, SNAPSHOT_CARD];

/// Whether a path within a dataset is, or lies in, a file or a folder that koga writes.
pub(super) fn is_reserved(path: &Path) -> bool {
    let tables = catalog::owned_by(Owner::Dataset).map(|table| table.name);
    let mut names = tables.chain(PLAYER_RECORDS).chain(OTHER_NAMES);
    // Some file systems do not tell capitals from small letters.
    path.iter().next().is_some_and(|top| names.any(|name| top.eq_ignore_ascii_case(name)))
}

/// The dataset that has reserved `path` for itself, if any has. Symbolic links are followed.
pub fn dataset_reserving(path: &Path) -> Option<PathBuf> {
    let absolute = path::absolute(path).ok()?;
    let resolve =
        |start: &Path| Some(start.canonicalize().ok()?.join(absolute.strip_prefix(start).ok()?));
    // A dataset's own folders can be links too, so the path is resolved up to each of its parts.
    absolute.ancestors().filter_map(resolve).find_map(|path| {
        let reserves = |folder: &&Path| {
            let within = path.strip_prefix(folder).unwrap_or(&path);
            let leaves = within.iter().any(|part| part == "..");
            !leaves && is_reserved(within) && Dataset::is_at(folder)
        };
        path.ancestors().find(reserves).map(Path::to_owned)
    })
}

/// Whether a path within a dataset is that of a file of rows or of a record, as the ledger lists them.
pub(super) fn is_table_or_record(path: &Path) -> bool {
    catalog::locate(path).is_some_and(|place| place.table.has_file(&place.names))
        || match names_of(path)[..] {
            [name] => PLAYER_RECORDS.contains(&name),
            ["imports", name] => name.strip_suffix(".json").is_some_and(is_hash),
            _ => false,
        }
}

/// Whether a copy of the dataset needs the file. Locks and half-written files are koga's too, but
/// only a running command has use for them.
pub(super) fn is_kept(path: &Path) -> bool {
    let is_json = |name: &str| name.ends_with(".json");
    match names_of(path)[..] {
        ["koga.json"] | ["runs", _, "run.json" | "rules.toml"] => true,
        ["analyses", name]
        | ["work", name @ ("backlog.json" | "members.json")]
        | ["work", "failures" | "history", name]
        | ["work", "cursors" | "shards", _, name]
        | ["work", "feed", _, "states", name] => is_json(name),
        ["work", "feed", _, "batches", name] => Batch::of_name(name).is_some(),
        ["work", "logs", _, _, name] => name.strip_suffix(".log").is_some_and(is_hash),
        [LEDGER, ref entry @ ..] | ["work", LEDGER, ref entry @ ..] => {
            entry == [LEDGER_BEGUN]
                || is_table_or_record(&file_of_entry(&PathBuf::from_iter(entry)))
        }
        _ => is_table_or_record(path),
    }
}

/// Every ledger has this file, so that the loss of the ledger itself shows.
pub(super) const LEDGER_BEGUN: &str = "begun";

/// A file's entry in the ledger has a name that no glob for Parquet or JSON files finds.
pub(super) fn entry_of_file(file: &Path) -> PathBuf {
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("parquet") => file.with_extension(""),
        Some("json") => file.with_extension("record"),
        _ => file.to_owned(),
    }
}

pub(super) fn file_of_entry(entry: &Path) -> PathBuf {
    match entry.extension() {
        Some(extension) if extension == "record" => entry.with_extension("json"),
        _ => entry.with_added_extension("parquet"),
    }
}

pub(super) fn is_hash(text: &str) -> bool {
    text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Empty if any part is hidden or is not text, since koga writes no such name.
fn names_of(path: &Path) -> Vec<&str> {
    let names = path.iter().map(|name| name.to_str().filter(|name| !name.starts_with('.')));
    names.collect::<Option<_>>().unwrap_or_default()
}
