//! Finding the engine's program.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::EngineError;
use super::install::installed_path;

/// Where packages put Stockfish. Debian's `/usr/games` is often not on PATH, and cron's has none
/// of Homebrew's.
const USUAL_PLACES: [&str; 7] = [
    "/usr/games",
    "/usr/local/games",
    "/usr/local/bin",
    "/usr/bin",
    "/opt/homebrew/bin",
    "/home/linuxbrew/.linuxbrew/bin",
    "/opt/local/bin",
];

/// The engine to run: `explicit`, else `KOGA_ENGINE`, else the one from `koga engine install`, else
/// `stockfish` on PATH or in its usual places. An engine that was chosen and cannot be run is an
/// error, never a reason to take another.
pub fn locate(explicit: Option<&Path>) -> Result<PathBuf, EngineError> {
    let variable = env::var_os("KOGA_ENGINE").filter(|value| !value.is_empty()).map(PathBuf::from);
    let path = env::var_os("PATH").unwrap_or_default();
    let folders: Vec<PathBuf> = env::split_paths(&path)
        .filter(|folder| !folder.as_os_str().is_empty())
        .chain(USUAL_PLACES.map(PathBuf::from))
        .collect();
    let installed = installed_path().ok().filter(|path| path.exists());
    choose(explicit, variable.as_deref(), installed.as_deref(), &folders)
}

fn choose(
    explicit: Option<&Path>,
    variable: Option<&Path>,
    installed: Option<&Path>,
    folders: &[PathBuf],
) -> Result<PathBuf, EngineError> {
    let search = |name: &Path| folders.iter().map(|dir| dir.join(name)).find(|p| is_program(p));
    let (named, origin) = match (explicit, variable, installed) {
        // The command line fills `--engine` from the variable.
        (Some(named), ..) if explicit != variable => (named, "--engine"),
        (_, Some(named), _) => (named, "KOGA_ENGINE"),
        (.., Some(path)) if is_program(path) => return Ok(path.to_owned()),
        (.., Some(path)) => return Err(EngineError::BrokenInstall { path: path.to_owned() }),
        _ => return search(Path::new("stockfish")).ok_or(EngineError::NotFound),
    };
    let is_bare_name = named.parent() == Some(Path::new(""));
    let on_path = if is_bare_name { search(named) } else { None };
    on_path
        .or_else(|| std::path::absolute(named).ok().filter(|path| is_program(path)))
        .ok_or_else(|| EngineError::NotAProgram { path: named.to_owned(), origin })
}

fn is_program(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn file(dir: &Path, name: &str, mode: u32) -> PathBuf {
        let path = dir.join(name);
        fs::write(&path, "").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        path
    }

    #[test]
    fn the_order_is_the_flag_the_variable_the_installed_engine_and_the_path() {
        let dir = tempfile::tempdir().unwrap();
        let [a, b, c, stockfish] =
            ["a", "b", "c", "stockfish"].map(|name| file(dir.path(), name, 0o755));
        let folders = [dir.path().join("missing"), dir.path().to_owned()];
        assert_eq!(choose(Some(&a), Some(&b), Some(&c), &folders).unwrap(), a);
        assert_eq!(choose(None, Some(&b), Some(&c), &folders).unwrap(), b);
        assert_eq!(choose(None, None, Some(&c), &folders).unwrap(), c);
        assert_eq!(choose(None, None, None, &folders).unwrap(), stockfish);
        assert_eq!(choose(Some(Path::new("b")), None, Some(&c), &folders).unwrap(), b);
    }

    #[test]
    fn a_named_engine_that_cannot_run_is_not_swapped_for_another() {
        let dir = tempfile::tempdir().unwrap();
        file(dir.path(), "stockfish", 0o755);
        let folders = [dir.path().to_owned()];
        for bad in [file(dir.path(), "text", 0o644), dir.path().join("gone"), folders[0].clone()] {
            let message = choose(None, Some(&bad), None, &folders).unwrap_err().to_string();
            assert!(message.contains("from KOGA_ENGINE is not an executable"), "{message}");
        }
    }

    #[test]
    fn with_no_engine_the_error_says_how_to_install_one() {
        for installed in [None, Some(Path::new("/"))] {
            let message = choose(None, None, installed, &[]).unwrap_err().to_string();
            assert!(message.contains("; run `koga engine install`"), "{message}");
        }
    }
}
