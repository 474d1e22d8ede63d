//! What the name of a file in a folder or an archive says about reading it.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    /// It should hold games, and it is an error if it does not.
    Games,
    /// Games are kept in such files, and so are other things.
    Perhaps,
    Nothing,
}

/// `.xz` and the like count too, so that they are refused by name and not passed over.
const COMPRESSED: [&str; 6] = [".zst", ".zstd", ".gz", ".bz2", ".xz", ".lz4"];

pub fn claim(name: &str) -> Claim {
    let name = name.to_lowercase();
    let mut stem = name.as_str();
    while let Some(shorter) = COMPRESSED.iter().find_map(|end| stem.strip_suffix(end)) {
        stem = shorter;
    }
    let ends_in = |ends: &[&str]| ends.iter().any(|end| stem.ends_with(end));
    if ends_in(&[".pgn", ".pgn.txt", ".pgn.zip", ".pgn.7z", ".pgn.rar"]) {
        Claim::Games
    } else if ends_in(&[".ndjson", ".json", ".jsonl", ".parquet", ".zip"])
        || (stem.len() < name.len() && !ends_in(&[".tar"]))
    {
        Claim::Perhaps
    } else {
        Claim::Nothing
    }
}

/// Whether a file or a folder is hidden, or one that macOS adds to an archive.
pub fn is_hidden(name: &str) -> bool {
    (name.starts_with('.') && !matches!(name, "." | "..")) || name == "__MACOSX"
}
