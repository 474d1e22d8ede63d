//! Builds the PGN of a game that came in another format, or that is exported.

use std::fmt::{Display, Write};

use crate::ingest::pgn::opens_tag;
use crate::ingest::reject::{GameFault, RejectKind};

#[derive(Debug, Default)]
pub struct PgnBuilder(String);

impl PgnBuilder {
    /// Adds a tag. Its value is escaped, so that it cannot end the tag or start another.
    pub fn tag(&mut self, name: impl Display, value: impl AsRef<str>) {
        self.write(format_args!("[{name} \""));
        for c in value.as_ref().chars() {
            match c {
                '"' | '\\' => self.0.extend(['\\', c]),
                '\n' | '\r' => self.0.push(' '),
                _ => self.0.push(c),
            }
        }
        // A value that ends in `"] [Name` would read as two tags. The reader trims this form feed.
        let last_bracket = value.as_ref().rsplit_once('[').filter(|(start, _)| start.contains('"'));
        if last_bracket.is_some_and(|(_, end)| opens_tag(format!("[{end}\"").as_bytes())) {
            self.0.push('\x0c');
        }
        self.0.push_str("\"]\n");
    }

    pub fn tag_if(&mut self, name: impl Display, value: Option<impl Display>) {
        if let Some(value) = value {
            self.tag(name, value.to_string());
        }
    }

    /// Adds text as it is.
    pub fn write(&mut self, text: impl Display) {
        // Writing to a string cannot fail.
        let _ = write!(self.0, "{text}");
    }

    pub fn finish(self) -> String {
        self.0
    }
}

pub fn unreadable(reason: impl Into<String>) -> GameFault {
    GameFault::new(RejectKind::Syntax, 0, reason)
}
