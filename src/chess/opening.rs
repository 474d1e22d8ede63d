//! The opening of a game, and how people ask for one.

use std::fmt;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use shakmaty::Chess;
use unicode_normalization::UnicodeNormalization;

use super::{BOOK_PLIES, Game, Line, opening_of};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opening {
    pub eco: Option<CompactString>,
    pub name: Option<CompactString>,
}

impl Opening {
    /// By the game's tags, or else by its moves.
    pub fn of(game: &Game) -> Opening {
        let tag = |name| game.tag(name).filter(|&value| !matches!(value, "" | "?"));
        let named = || {
            let moves = &game.moves[..game.moves.len().min(BOOK_PLIES)];
            game.start_fen
                .is_none()
                .then(|| opening_of(&Line::legal_prefix(Chess::new(), moves)))?
        };
        let (eco, name) = match tag("Opening") {
            Some(name) => (tag("ECO"), Some(name)),
            None => named().map_or((tag("ECO"), None), |(eco, name)| (Some(eco), Some(name))),
        };
        Opening { eco: eco.map(Into::into), name: name.map(Into::into) }
    }

    /// The name without its variation.
    pub fn family(&self) -> Option<&str> {
        self.name.as_deref()?.split(':').next()
    }

    /// `asked` is an ECO code, a range of them such as `B20-B99`, or the start of a name.
    pub fn fits(&self, asked: &str) -> bool {
        let key = |own: &Option<CompactString>| opening_key(own.as_deref().unwrap_or_default());
        let asked = opening_key(asked);
        match eco_range(&asked) {
            Some((first, last)) => {
                key(&self.eco).get(..3).is_some_and(|own| first <= own && own <= last)
            }
            None => !asked.is_empty() && key(&self.name).starts_with(&asked),
        }
    }
}

/// A name without what people type in different ways: case, accents, punctuation and British spelling.
pub fn opening_key(text: &str) -> String {
    let letters: String = text.nfd().filter(|own| own.is_alphanumeric()).collect();
    letters.to_lowercase().replace("defenc", "defens").replace("centre", "center")
}

/// The first and the last code of a key such as `c41` or `b20b99`.
fn eco_range(key: &str) -> Option<(&str, &str)> {
    let is_code = |code: &str| matches!(code.as_bytes(), [b'a'..=b'e', b'0'..=b'9', b'0'..=b'9']);
    let (first, rest) = key.split_at_checked(3)?;
    let last = if rest.is_empty() { first } else { rest };
    (is_code(first) && is_code(last)).then_some((first, last))
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [self.eco.as_deref(), self.name.as_deref()];
        f.write_str(&Vec::from_iter(parts.into_iter().flatten()).join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_opening_is_asked_for_by_code_range_or_the_start_of_its_name() {
        let name = Some("Grünfeld Defense: Exchange Variation".into());
        let opening = Opening { eco: Some("D85".into()), name };
        for asked in ["D85", "d85", "D70-D99", "A00 – D85", "grunfeld", "GRÜNFELD DEFENCE: exch"]
        {
            assert!(opening.fits(asked) && !Opening::default().fits(asked), "{asked}");
        }
        for asked in ["D84", "D86-E99", "D8", "Exchange Variation", "-", "é"] {
            assert!(!opening.fits(asked), "{asked}");
        }
    }
}
