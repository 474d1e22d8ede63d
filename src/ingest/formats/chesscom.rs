//! A game of chess.com's monthly JSON: its PGN, with tags for what only the JSON says.

use serde::Deserialize;

use super::pgn_builder::{PgnBuilder, unreadable};
use crate::ingest::pgn::TagSection;
use crate::ingest::reject::GameFault;

#[derive(Deserialize)]
pub struct ChesscomGame {
    url: Option<String>,
    pgn: Option<String>,
    rated: Option<bool>,
    time_class: Option<String>,
    time_control: Option<String>,
    rules: Option<String>,
}

impl ChesscomGame {
    pub fn transcribe(self) -> Result<String, GameFault> {
        let variant = self.rules.filter(|rules| rules != "chess");
        let text = match self.pgn.as_deref().map(str::trim) {
            Some(text) if !text.is_empty() => text,
            // Bughouse games have no PGN. With an empty one they are rejected as a variant.
            _ if variant.as_deref() == Some("bughouse") => "*",
            _ => return Err(unreadable("the game has no `pgn`, so its moves are unknown")),
        };
        let (tags, moves_at) = TagSection::read(text)?;
        let mut pgn = PgnBuilder::default();
        if moves_at > 0 {
            pgn.write(format_args!("{}\n", text[..moves_at].trim_end()));
        }
        for (name, value) in [
            ("Link", self.url),
            ("Variant", variant),
            ("TimeControl", self.time_control),
            ("TimeClass", self.time_class),
            ("Rated", self.rated.map(|rated| rated.to_string())),
        ] {
            pgn.tag_if(name, value.filter(|_| tags.get(name).is_none()));
        }
        pgn.write(format_args!("\n{}\n", &text[moves_at..]));
        Ok(pgn.finish())
    }
}
