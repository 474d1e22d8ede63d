//! A game of chess.com's monthly JSON: its PGN, with tags for what only the JSON says.

use serde::Deserialize;

use super::transcript::{Transcript, unreadable};
use crate::ingest::pgn::Tags;
use crate::ingest::reject::Fault;

#[derive(Deserialize)]
pub struct Game {
    url: Option<String>,
    pgn: Option<String>,
    rated: Option<bool>,
    time_class: Option<String>,
    time_control: Option<String>,
    rules: Option<String>,
}

impl Game {
    pub fn transcribe(self) -> Result<String, Fault> {
        let variant = self.rules.filter(|rules| rules != "chess");
        let text = match self.pgn.as_deref().map(str::trim) {
            Some(text) if !text.is_empty() => text,
            // Bughouse has no PGN, and is refused as the variant that it is.
            _ if variant.as_deref() == Some("bughouse") => "*",
            _ => return Err(unreadable("the game has no `pgn`, so its moves are unknown")),
        };
        let (tags, moves_at) = Tags::read(text)?;
        let mut pgn = Transcript::default();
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
