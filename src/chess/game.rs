//! A game as it was played, with what its file says about it.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use chrono::{Months, NaiveDate, NaiveTime};
use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;
use shakmaty::{ByColor, CastlingMode, Color};
use strum::{Display, EnumString, IntoStaticStr};

use super::{GameId, Speed};

/// One game. Whatever its source does not say is `None`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Game {
    pub id: GameId,
    pub players: ByColor<Player>,
    pub result: Option<GameResult>,
    /// Known only when the year, month and day all are; a partial date stays in `tags`.
    pub date: Option<NaiveDate>,
    /// When the game started.
    pub time: Option<NaiveTime>,
    /// The TimeControl tag as written.
    pub time_control: Option<CompactString>,
    /// Seconds on each clock at the start.
    pub base_seconds: Option<f64>,
    /// Seconds added with each move.
    pub increment_seconds: Option<f64>,
    pub speed: Option<Speed>,
    pub rated: Option<bool>,
    pub variant: Variant,
    /// A legal FEN as shakmaty writes it, or `None` for the standard start.
    pub start_fen: Option<String>,
    /// Legal moves, with castling written as `variant.castling_mode()` does.
    pub moves: Vec<UciMove>,
    /// Milliseconds left after each move, as `[%clk]` gives them. Empty, or one for each move.
    pub clocks: Vec<Option<u32>>,
    /// The game's page on its site: always `https://`.
    pub link: Option<String>,
    /// The tags that no field above holds whole, in the file's order.
    pub tags: Vec<(CompactString, CompactString)>,
    pub flags: Vec<Flag>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Player {
    pub name: Option<CompactString>,
    pub elo: Option<i32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr)]
pub enum GameResult {
    #[strum(serialize = "1-0")]
    WhiteWon,
    #[strum(serialize = "0-1")]
    BlackWon,
    #[strum(serialize = "1/2-1/2")]
    Draw,
    #[strum(serialize = "*")]
    Unfinished,
}

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Display,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Variant {
    #[default]
    Standard,
    Chess960,
}

/// Something odd about a game that was kept all the same.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum Flag {
    /// The file holds more moves than were kept.
    CutShort,
    /// The Result tag and the end of the moves disagree.
    ResultConflict,
    /// No result follows the moves, so the last of them may be missing.
    Unterminated,
    /// The last move may be an electronic board's signal for the result.
    PossibleBoardSignal,
    /// An eval or a time in a comment could not be read.
    UnreadAnnotation,
    /// The player of that side was removed from the dataset, and has no name and no cards.
    WhiteRemoved,
    BlackRemoved,
}

impl Flag {
    pub fn removed(side: Color) -> Flag {
        side.fold_wb(Flag::WhiteRemoved, Flag::BlackRemoved)
    }
}

impl Variant {
    pub fn castling_mode(self) -> CastlingMode {
        CastlingMode::from_chess960(self == Variant::Chess960)
    }
}

impl Hash for Game {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.id, &self.players, self.result, self.date, self.time, &self.time_control)
            .hash(state);
        [self.base_seconds, self.increment_seconds].map(|s| s.map(f64::to_bits)).hash(state);
        (self.speed, self.rated, self.variant, &self.start_fen, &self.moves).hash(state);
        (&self.clocks, &self.link, &self.tags, &self.flags).hash(state);
    }
}

impl Game {
    /// Whether more moves may yet come: there is no result, or some were cut off.
    pub fn is_unfinished(&self) -> bool {
        self.result.is_none_or(|result| result == GameResult::Unfinished)
            || self.flags.iter().any(|flag| matches!(flag, Flag::CutShort | Flag::Unterminated))
    }

    /// Whether the game was called off, or lost by default, before both players had moved.
    pub fn never_began(&self) -> bool {
        self.moves.len() < 2
            && self.tag("Termination").is_some_and(|why| why.eq_ignore_ascii_case("abandoned"))
    }

    /// The side whose player was removed from the dataset.
    pub fn removed_side(&self) -> Option<Color> {
        Color::ALL.into_iter().find(|&side| self.flags.contains(&Flag::removed(side)))
    }

    /// The value of a tag in `tags`, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let found = self.tags.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// The days on which the game can have been played: its date, or the whole year or month of a
    /// partial date such as `1985.??.??` or `1985.09.??`.
    pub fn days(&self) -> Option<RangeInclusive<NaiveDate>> {
        if let Some(date) = self.date {
            return Some(date..=date);
        }
        let mut parts = self.tag("Date")?.split(['.', '-', '/']);
        let year = parts.next().filter(|year| year.len() == 4)?.parse().ok()?;
        let month = parts.next().and_then(|month| month.parse().ok()).filter(|&month| month > 0);
        let first = NaiveDate::from_ymd_opt(year, month.unwrap_or(1), 1)?;
        let length = Months::new(if month.is_some() { 1 } else { 12 });
        Some(first..=first.checked_add_months(length)?.pred_opt()?)
    }

    /// The game's page; on Lichess, from `side`'s view and at the position after `ply` moves.
    pub fn link_at(&self, ply: usize, side: Color) -> Option<String> {
        let link = self.link.as_ref()?;
        // Lichess counts plies from the standard start, even in a game that began elsewhere.
        if self.start_fen.is_none()
            && link.strip_prefix("https://lichess.org/") == Some(self.id.as_str())
        {
            Some(format!("{link}{}#{ply}", side.fold_wb("", "/black")))
        } else {
            Some(link.clone())
        }
    }

    /// The seconds that the mover had when making move `ply` (from 1): the clock before the
    /// increment was added. A daily game's clocks are not time left, so it has none.
    pub fn seconds_left(&self, ply: usize) -> Option<f64> {
        if self.speed == Some(Speed::Correspondence) {
            return None;
        }
        let shown = self.clock_after(ply)?;
        // Lichess starts a clock only after its player's first move, which earns no increment.
        let is_unstarted = ply <= 2 && self.base_seconds.is_some_and(|base| shown == 1000.0 * base);
        let increment = if is_unstarted { None } else { self.increment_for(ply) };
        Some((shown - increment.unwrap_or(0.0)).max(0.0) / 1000.0)
    }

    /// The seconds that move `ply` took. It is unknown for each side's first move, where sites
    /// differ in when the clock starts, and where the clock gained more than the increment.
    pub fn seconds_spent(&self, ply: usize) -> Option<f64> {
        self.base_seconds.filter(|_| self.speed != Some(Speed::Correspondence))?;
        let before = self.clock_after(ply.checked_sub(2)?)?;
        let spent = before + self.increment_for(ply)? - self.clock_after(ply)?;
        (spent >= 0.0).then_some(spent / 1000.0)
    }

    /// In milliseconds.
    fn clock_after(&self, ply: usize) -> Option<f64> {
        Some(f64::from((*self.clocks.get(ply.checked_sub(1)?)?)?))
    }

    /// The increment of the player who makes move `ply`, in milliseconds.
    fn increment_for(&self, ply: usize) -> Option<f64> {
        // A player who goes berserk on Lichess starts with half the time, and has no increment.
        let start = self.clock_after(2 - ply % 2).zip(self.base_seconds);
        let is_berserk = self.link.as_ref().is_some_and(|link| link.contains("lichess.org/"))
            && start.is_some_and(|(first, base)| (first - 500.0 * base).abs() < 1000.0);
        Some(if is_berserk { 0.0 } else { (self.increment_seconds? * 1000.0).round() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_loses_only_an_increment_that_was_added_to_it() {
        let left = |link: &str, clocks: [u32; 4]| {
            let game = Game {
                base_seconds: Some(300.0),
                increment_seconds: Some(3.0),
                clocks: clocks.map(|seconds| Some(1000 * seconds)).into(),
                link: Some(link.into()),
                ..Game::default()
            };
            [1, 2, 3, 4].map(|ply| game.seconds_left(ply).unwrap() as u32)
        };
        // Black went berserk.
        assert_eq!(left("https://lichess.org/a", [300, 150, 300, 149]), [300, 150, 297, 149]);
        assert_eq!(left("https://chess.com/1", [303, 150, 300, 149]), [300, 147, 297, 146]);
    }
}
