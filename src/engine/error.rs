//! What can go wrong with an engine.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use thiserror::Error;

/// There is no engine to work with.
#[derive(Debug, Error)]
pub enum EngineError {
    #[error(
        "no chess engine found; run `koga engine install` to get Stockfish, or name another UCI \
         engine with --engine"
    )]
    NotFound,
    #[error(
        "the engine `{path}` from {origin} is not an executable file; correct {origin}, or drop it \
         and run `koga engine install` to get Stockfish"
    )]
    NotAProgram { path: PathBuf, origin: &'static str },
    #[error("the installed engine `{path}` is not an executable file; run `koga engine install`")]
    BrokenInstall { path: PathBuf },
    #[error("cannot start the engine `{path}`: {cause}")]
    Spawn { path: PathBuf, cause: io::Error },
    #[error("`{path}` does not work as a UCI engine: it {fault}")]
    Unusable { path: PathBuf, fault: Fault },
    #[error("{engine} has no option `{name}`; {}", listed(.offered))]
    UnknownOption { engine: String, name: String, offered: Vec<String> },
    #[error("the option `{name}` of {engine} takes {takes}, not `{value}`")]
    OptionValue { engine: String, name: String, value: String, takes: String },
    #[error("cannot use the tablebases in `{folder}`: {why}")]
    Tablebases { folder: PathBuf, why: String },
    #[error(
        "the engine `{path}` changed from {was} to {now} during the run; run the command again \
         to go on with the new one"
    )]
    Changed { path: PathBuf, was: String, now: String },
}

fn listed(options: &[String]) -> String {
    match options {
        [] => "it has none at all".to_owned(),
        _ => format!("its options are: {}", options.join(", ")),
    }
}

/// One process failed and must be replaced. The message continues the words "the engine".
#[derive(Debug, Error)]
pub enum Fault {
    #[error("stopped unexpectedly ({0})")]
    Crashed(String),
    #[error("gave no `{expected}` within {waited:.1?}")]
    Hung { expected: &'static str, waited: Duration },
    #[error("sent {0}")]
    Nonsense(String),
    #[error("has no option {0}")]
    NoOption(&'static str),
    /// Another fault, with the free text that the engine wrote before it.
    #[error("{fault} after saying \"{said}\"")]
    Explained { fault: Box<Fault>, said: String },
}

/// An engine's own words, made short and safe for a terminal.
pub(super) fn printable(text: &str) -> String {
    text.trim().chars().map(|c| if c.is_control() { ' ' } else { c }).take(200).collect()
}
