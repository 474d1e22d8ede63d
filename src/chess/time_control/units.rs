//! The units that a file leaves open: a base in seconds or minutes, and clocks as `m:ss` or `h:mm`.

use super::period::Period;
use crate::chess::{Game, SiteKind};

/// How a game's first clock is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ClockForm {
    /// As `1:30`, which is minutes and seconds, or hours and minutes.
    TwoParts,
    /// In any way that leaves no doubt.
    Clear,
    /// The game comes from a dataset, which keeps only what the clocks were read as.
    Unknown,
}

/// Enough clocks to show the unit of a time control.
pub const EARLY_CLOCKS: usize = 6;
/// Two readings differ by a factor of 60. The nearer one is less than this factor away.
const NEARER: f64 = 7.75;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Seconds,
    /// The standard's unit is taken, though the number would also do as minutes.
    LikelySeconds,
    Minutes,
}

/// The unit of a base that names none, or `None` if nothing shows it.
pub fn of_base(period: Period, game: &Game, site: SiteKind, form: ClockForm) -> Option<Unit> {
    let Period { base, increment, has_move_count, .. } = period;
    // Only programs play for fractions, or with no base.
    if site == SiteKind::Lichess || base == 0.0 || base.fract() + increment.fract() != 0.0 {
        return Some(Unit::Seconds);
    }
    let shown = most_early_seconds(game);
    // No period is longer than six hours.
    if base <= 360.0 && shown.is_some_and(|shown| shown - 4.0 * increment > NEARER * base) {
        return Some(Unit::Minutes);
    }
    let clocks_agree = shown.is_some() && form != ClockForm::TwoParts;
    if clocks_agree || site == SiteKind::Server || base >= 180.0 {
        return Some(Unit::Seconds);
    }
    // Servers write `60+0` and `120+1` for bullet. Over the board an increment is longer.
    let is_bullet = game.tag("Event").is_some_and(|event| event.to_lowercase().contains("bullet"));
    let has_plus = game.time_control.as_ref().is_some_and(|text| text.contains('+'));
    let like_a_server = base >= 60.0
        && !has_move_count
        && match site {
            SiteKind::Unnamed | SiteKind::LichessPage if increment == 0.0 => has_plus,
            _ => (1.0..=2.0).contains(&increment),
        };
    let is_over_the_board =
        increment >= 5.0 || has_move_count || (site == SiteKind::Other && !has_plus);
    match shown {
        _ if is_bullet || like_a_server => Some(Unit::LikelySeconds),
        // The clocks only repeat the tag's number: 1:30 for 90. As seconds they would soon grow.
        Some(shown) if is_over_the_board && shown <= base + 2.0 => Some(Unit::Minutes),
        Some(_) => Some(Unit::LikelySeconds),
        None => None,
    }
}

/// The base that both first clocks show, if that is far more than the tag seemed to give.
pub fn base_by_clocks(game: &Game, base: f64, increment: f64) -> Option<f64> {
    let [Some(white), Some(black), ..] = game.clocks[..] else { return None };
    let shown = f64::from(white.min(black)) / 1000.0;
    (shown > 2.0 * base + 4.0 * increment).then(|| ((shown - increment) / 30.0).round() * 30.0)
}

/// Whether clocks that were read as minutes and seconds fit the base as hours and minutes.
pub fn are_hours_and_minutes(game: &Game, base: f64, form: ClockForm) -> bool {
    // Clocks that start later in a game may show any time.
    let first = game.clocks.iter().take(EARLY_CLOCKS).flatten().max();
    let fits = |&ms: &u32| (base / 2.0..=1.1 * base + 120.0).contains(&(f64::from(ms) * 0.06));
    match form {
        ClockForm::Clear => false,
        ClockForm::TwoParts => base >= 180.0 && first.is_some_and(fits),
        // Nobody has exactly a sixtieth of the time left after the first move, and surely not both.
        ClockForm::Unknown => {
            let is_full = |ms: u32| (0.9..=1.1).contains(&(f64::from(ms) * 0.06 / base));
            matches!(game.clocks[..], [Some(a), Some(b), ..] if is_full(a) && is_full(b))
                && game.clocks.iter().flatten().all(|ms| ms % 1000 == 0)
        }
    }
}

/// Some clocks change to minutes and seconds when little time is left. A player's clocks stay as
/// they are from the first one that would gain more than a new period gives.
pub fn read_as_hours_and_minutes(clocks: &mut [Option<u32>], base: f64) {
    const MOST_GAINED: f64 = 3_660_000.0;
    for first in 0..2 {
        let mut before = base * 1000.0;
        for clock in clocks.iter_mut().skip(first).step_by(2).flatten() {
            if f64::from(*clock) * 60.0 > before + MOST_GAINED {
                break;
            }
            *clock = clock.saturating_mul(60);
            before = f64::from(*clock);
        }
    }
}

fn most_early_seconds(game: &Game) -> Option<f64> {
    game.clocks.iter().flatten().take(EARLY_CLOCKS).max().map(|&ms| f64::from(ms) / 1000.0)
}
