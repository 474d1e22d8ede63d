//! What the name of a file in a folder or an archive suggests about its content.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameHint {
    /// It should hold games, and it is an error if it does not.
    Games,
    /// It may hold games, or something else.
    Perhaps,
    Nothing,
}

/// Formats that koga cannot unpack, such as `.lz4`, are listed too, so that they get an error and
/// are not silently skipped.
const COMPRESSED: [&str; 6] = [".zst", ".zstd", ".gz", ".bz2", ".xz", ".lz4"];

pub fn hint(name: &str) -> NameHint {
    let name = name.to_lowercase();
    let mut stem = name.as_str();
    while let Some(shorter) = COMPRESSED.iter().find_map(|end| stem.strip_suffix(end)) {
        stem = shorter;
    }
    let ends_in = |ends: &[&str]| ends.iter().any(|end| stem.ends_with(end));
    if ends_in(&[".pgn", ".pgn.txt", ".pgn.zip", ".pgn.tar", ".pgn.7z", ".pgn.rar"]) {
        NameHint::Games
    } else if ends_in(&[".ndjson", ".json", ".jsonl", ".parquet", ".zip"])
        || ends_in(&[".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".tzst"])
        || stem.len() < name.len()
    {
        NameHint::Perhaps
    } else {
        NameHint::Nothing
    }
}

/// Whether a file or a folder is hidden, or one that macOS adds to an archive.
pub fn is_hidden(name: &str) -> bool {
    (name.starts_with('.') && !matches!(name, "." | "..")) || name == "__MACOSX"
}

/// Whether a file in which koga finds no games may yet hold some: an archive, or a chess database.
#[cfg(feature = "cli")]
pub fn is_unreadable_collection(name: &str) -> bool {
    let name = name.to_lowercase();
    name.contains(".tar")
        || [".tgz", ".zip", ".7z", ".rar", ".cbv", ".cbh", ".2cbh", ".si4", ".si5"]
            .iter()
            .any(|end| name.ends_with(end))
}
