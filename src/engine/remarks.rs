//! The free text on an engine's standard output, kept so that a fault can quote it.

use super::error::printable;

/// How many of the latest remarks are kept. Stockfish explains a missing network in five.
const KEPT: usize = 5;
/// The first words of UCI's own messages.
const PROTOCOL: [&str; 7] = ["id", "option", "uciok", "readyok", "info", "bestmove", ""];
/// Stockfish says these before every search, so they explain nothing.
const ROUTINE: [&str; 5] = [
    "NNUE evaluation",
    "classical evaluation",
    "Available processors",
    "Using ",
    "Network replica",
];

#[derive(Debug, Default)]
pub(super) struct Remarks(Vec<String>);

impl Remarks {
    pub fn hear(&mut self, line: &str) {
        let is_protocol = PROTOCOL.contains(&line.split(' ').next().unwrap_or_default());
        let text = line.strip_prefix("info string ").or((!is_protocol).then_some(line));
        if let Some(text) = text.filter(|text| !ROUTINE.iter().any(|start| text.starts_with(start)))
        {
            self.0.drain(..self.0.len().saturating_sub(KEPT - 1));
            self.0.push(printable(text));
        }
    }

    /// Returns what was said since the last call.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.0).join(" ")
    }
}
