//! The modules of `src/` use each other in one direction only, as docs/architecture.md says.

use std::fs;
use std::path::Path;

/// Each module may use those before it.
const ORDER: &str = "words chess sha256 http ingest marks tactics tabs judge filter user_input api \
                     tagger engine analysis store stages report pages web cli";

/// What is wrong if the file at `path`, under `src/`, uses the module `used`.
fn fault(path: &str, used: &str) -> Option<&'static str> {
    let own = path.split(['/', '.']).next().unwrap();
    let place = |module| ORDER.split(' ').position(|name| name == module);
    match (place(own), place(used)) {
        (None, _) | (_, None) => Some("one of the two is not in ORDER"),
        (own, used) if own < used => Some("that comes later in ORDER"),
        _ if own == "store" && used == "ingest" => Some("the store reads no input"),
        _ if used == "tagger" && own != used && path != "stages/motifs.rs" => {
            Some("only `koga motifs` may imitate Lichess's tagger")
        }
        _ => None,
    }
}

/// The modules that a file names by a path from the crate's root, outside its comments and tests.
/// `crate::{a, b}` gives an empty name, which is refused like any that is unknown.
fn used_modules(source: &str) -> impl Iterator<Item = &str> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = lines.flat_map(|line| line.split("crate::").skip(1));
    paths.map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap())
}

#[test]
fn modules_use_each_other_in_one_direction() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut paths, mut faults, mut uses) = (vec![root.clone()], Vec::new(), 0);
    while let Some(path) = paths.pop() {
        // A module's tests may use later modules to set up their cases.
        if path.file_stem().is_some_and(|name| name == "tests") {
            continue;
        }
        if path.is_dir() {
            paths.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
            for used in used_modules(&fs::read_to_string(&path).unwrap()) {
                uses += 1;
                faults.extend(fault(name, used).map(|why| format!("{name} uses `{used}`: {why}")));
            }
        }
    }
    assert!(uses > 500, "only {uses} uses were found");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_kind_of_wrong_import_is_seen() {
    for (path, source) in [
        ("chess/game.rs", "use crate::store::Dataset;"),
        ("store/migrate.rs", "let id = crate::ingest::ID_TAG;"),
        ("stages/classify/rows.rs", "use crate::tagger::tag_puzzle;"),
        ("store/mod.rs", "use crate::{chess, ingest};"),
    ] {
        assert!(used_modules(source).any(|used| fault(path, used).is_some()), "{path}");
    }
}
