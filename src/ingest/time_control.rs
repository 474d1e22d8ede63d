//! The TimeControl tag, which over-the-board files write in minutes.

use super::identity::SiteKind;
use crate::chess::{Game, Speed};

/// Sets the base, the increment and the speed of a game whose tags and clocks are read.
pub fn settle(game: &mut Game, site: SiteKind) {
    read_clock(game, site);
    // The speed that the site itself gives in its JSON comes first.
    game.speed = match game.tag("TimeClass").map(str::to_lowercase).as_deref() {
        Some("daily") => Some(Speed::Correspondence),
        class => class.and_then(|class| class.parse().ok()).or(game.speed),
    };
}

fn read_clock(game: &mut Game, site: SiteKind) {
    let Some(text) = game.time_control.as_deref() else { return };
    let Some(period) = Period::first_of(text) else {
        // On Lichess, only correspondence games have no clock.
        let is_slow = (text == "-" && site == SiteKind::Lichess)
            || text.ends_with(" day per move")
            || text.ends_with(" days per move");
        game.speed = is_slow.then_some(Speed::Correspondence);
        return;
    };
    // Servers write this for a game with no clock.
    if period.base == 0.0 && period.increment == 0.0 {
        return;
    }
    if period.moves.is_some() && period.base >= 86_400.0 {
        game.speed = Some(Speed::Correspondence);
        return;
    }
    let in_seconds = period.has_unit || matches!(site, SiteKind::Lichess | SiteKind::Server);
    game.base_seconds = if in_seconds { Some(period.base) } else { period.base_seconds(game) };
    game.increment_seconds = Some(period.increment);
    game.speed = game.base_seconds.map(|base| Speed::of_clock(base, period.increment));
}

/// `moves/base+increment`.
struct Period {
    moves: Option<f64>,
    base: f64,
    increment: f64,
    /// Whether the text said that the base is in minutes. `base` is then in seconds.
    has_unit: bool,
}

impl Period {
    fn first_of(text: &str) -> Option<Period> {
        let first = text.split(':').next()?;
        // `1:30:00` is a time, not three periods.
        if first.len() < text.len() && !first.contains(['/', '+']) {
            return None;
        }
        let (moves, clock) = match first.split_once('/') {
            Some((moves, clock)) => (Some(number(moves)?), clock),
            None => (None, first),
        };
        let (base, increment) = clock.split_once('+').unwrap_or((clock, "0"));
        let minutes = with_unit(base, &["'", "m", "min", "mins", "minutes"]);
        let seconds = with_unit(increment, &["\"", "''", "s", "sec", "secs", "seconds"]);
        Some(Period {
            moves,
            base: minutes.map(|minutes| minutes * 60.0).or_else(|| number(base))?,
            increment: seconds.or_else(|| number(increment))?,
            has_unit: minutes.is_some(),
        })
    }

    /// The base of a game from no known server, or `None` when nothing shows its unit.
    fn base_seconds(&self, game: &Game) -> Option<f64> {
        // Nobody plays for more than three hours a period, or for a fraction of a minute.
        if self.base == 0.0 || self.base > 180.0 || self.base.fract() != 0.0 {
            return Some(self.base);
        }
        let early = game.clocks.iter().take(6).flatten().max();
        if let Some(shown) = early.map(|&ms| f64::from(ms) / 1000.0) {
            let most_in_seconds = 2.0 * self.base + 4.0 * self.increment;
            return Some(if shown > most_in_seconds { self.base * 60.0 } else { self.base });
        }
        let event = game.tag("Event").unwrap_or_default().to_lowercase();
        let may_be_minutes = self.base < 60.0
            || (self.base < 180.0 && (self.increment >= 10.0 || self.moves.is_some()));
        (!may_be_minutes || event.contains("bullet")).then_some(self.base)
    }
}

fn with_unit(text: &str, units: &[&str]) -> Option<f64> {
    let (amount, unit) =
        text.split_at(text.find(|c: char| c.is_alphabetic() || c == '\'' || c == '"')?);
    units.iter().any(|known| known.eq_ignore_ascii_case(unit.trim())).then(|| number(amount))?
}

fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    let plain = text.len() <= 12 && text.bytes().all(|b| b.is_ascii_digit() || b == b'.');
    text.parse().ok().filter(|_| plain)
}
