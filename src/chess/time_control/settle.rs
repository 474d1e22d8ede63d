//! Sets a game's base, increment and speed from its tags and clocks.

use super::correspondence::is_correspondence;
use super::period::Period;
use super::units::{self, ClockForm, Unit};
use crate::chess::{Game, GameOrigin, SiteKind, Speed};

const DAY_SECONDS: f64 = 86_400.0;

/// Why a user should look at a game's time control.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TimeDoubt {
    /// The unit of the base or of the clocks was guessed.
    Guessed,
    /// The tag cannot be read, or nothing shows its unit.
    Unread,
}

/// Sets the base, increment and speed of a game whose tags, link and clocks are filled in. Clocks
/// that turn out to be in hours and minutes are converted.
pub fn settle(game: &mut Game, site: SiteKind, form: ClockForm) -> Option<TimeDoubt> {
    (game.base_seconds, game.increment_seconds, game.speed) = (None, None, None);
    let doubt = read_tag(game, site, form);
    // The speed that the site itself gives in its JSON comes first.
    game.speed = match game.tag("TimeClass").map(str::to_lowercase).as_deref() {
        Some("daily") => Some(Speed::Correspondence),
        class => class.and_then(|class| class.parse().ok()).or(game.speed),
    };
    doubt
}

/// Does the same for a game from a dataset of an older format, whose time control may have been
/// misread. A second call changes nothing.
pub fn settle_stored(game: &mut Game) {
    let tag = |name: &str| game.tag(name).filter(|tag| !matches!(*tag, "" | "?"));
    // If the PGN had a tag twice, the address in it may survive only as the game's link.
    let link = |name: &str| game.link.as_deref().filter(|_| name == "Link");
    let origin = GameOrigin::of_tags(|name| tag(name).or(link(name)));
    if origin.former_id.is_some() {
        game.link = None;
    }
    let stated = game.speed.filter(|_| game.time_control.is_none());
    settle(game, origin.site, ClockForm::Unknown);
    game.speed = game.speed.or(stated);
}

fn read_tag(game: &mut Game, site: SiteKind, form: ClockForm) -> Option<TimeDoubt> {
    let text = game.time_control.as_deref().unwrap_or_default();
    // Servers write `0+0` for a game with no clock.
    let read = Period::first_of(text);
    let period = read.filter(|period| period.base + period.increment > 0.0);
    // A correspondence club can play blitz too, so a clock outweighs the tags. `10/50` is in days.
    let may_be_days = |own: Period| !own.has_unit && own.base < 180.0 && game.clocks.is_empty();
    if period.is_some_and(|own| own.base >= DAY_SECONDS && (own.has_move_count || own.has_unit))
        // Of the games played on Lichess, only those by correspondence have no clock.
        || (text == "-" && site == SiteKind::Lichess && !game.was_imported_into_lichess())
        || (period.is_none_or(may_be_days) && is_correspondence(game))
    {
        game.speed = Some(Speed::Correspondence);
        return None;
    }
    let Some(period) = period else {
        let says_none = ["", "-", "inf", "none", "unlimited", "untimed"];
        let says_none = says_none.iter().any(|word| word.eq_ignore_ascii_case(text));
        // With no time control, a first clock such as 1:30 is taken as minutes and seconds.
        let is_short = game.clocks.iter().flatten().next().is_some_and(|&ms| ms <= 180_000);
        let is_guess = form == ClockForm::TwoParts && is_short;
        let unread = (read.is_none() && !says_none).then_some(TimeDoubt::Unread);
        return unread.or(is_guess.then_some(TimeDoubt::Guessed));
    };
    game.increment_seconds = Some(period.increment);
    let unit = match period.has_unit {
        true => Some(Unit::Seconds),
        false => units::of_base(period, game, site, form),
    };
    let Some(unit) = unit else { return Some(TimeDoubt::Unread) };
    let base = if unit == Unit::Minutes { period.base * 60.0 } else { period.base };
    let shown = units::base_by_clocks(game, base, period.increment);
    let shown = shown.filter(|_| site != SiteKind::Lichess && base > 0.0);
    let base = shown.unwrap_or(base);
    game.base_seconds = Some(base);
    game.speed = Some(Speed::of_clock(base, period.increment));
    let in_hours = site != SiteKind::Lichess && units::are_hours_and_minutes(game, base, form);
    if in_hours {
        units::read_as_hours_and_minutes(&mut game.clocks, base);
    }
    (in_hours || shown.is_some() || unit != Unit::Seconds).then_some(TimeDoubt::Guessed)
}
