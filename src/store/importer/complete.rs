//! Fills in and corrects a stored game when the same game is imported again, for example with
//! clocks or a result that it lacked.

use std::mem;

use shakmaty::Color;

use crate::chess::{Flag, Game, GameResult, Speed};
use crate::store::former_ids::{former_id, garbled_copies};

/// Which copy's result and ratings are kept where the two differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prefer {
    /// A file that comes again may have been corrected.
    Arrival,
    /// Another dataset may be the older one, such as a backup.
    Stored,
}

/// Copies into `old` what only `new` has, and what `new` corrects. Returns whether `old` changed.
pub fn complete(old: &mut Game, mut new: Game, prefer: Prefer) -> bool {
    let before = old.clone();
    take_removed_name(old, &new);
    take_removed_name(&mut new, old);
    if new.id != old.id && garbled_copies(&new).iter().any(|copy| copy.id == old.id) {
        take_spelling(old, &new);
    }
    if prefer == Prefer::Arrival && is_decided(&new) && result_of(&new) != result_of(old) {
        take_result(old, &new);
    }
    for color in Color::ALL {
        let (stored, copy) = (&mut old.players[color].elo, &mut new.players[color].elo);
        let rating = if prefer == Prefer::Arrival { copy.or(*stored) } else { stored.or(*copy) };
        (*stored, *copy) = (rating, rating);
    }
    if before.is_unfinished() && !new.is_unfinished() {
        mem::swap(old, &mut new);
    }
    for (color, tag) in [(Color::White, "WhiteElo"), (Color::Black, "BlackElo")] {
        // A rating that was no number is still among the tags, and would contradict the new one.
        if old.players[color].elo != before.players[color].elo {
            old.tags.retain(|(name, _)| !name.eq_ignore_ascii_case(tag));
        }
    }
    old.rated = old.rated.or(new.rated);
    if former_id(&new).as_ref() == Some(&old.id) {
        old.link = None;
    }
    complete_time(old, new);
    *old != before
}

/// Restores a removed player's name. A copy that has the name gets this far only if the removal
/// has been lifted.
fn take_removed_name(game: &mut Game, copy: &Game) {
    if let Some(side) = game.removed_side().filter(|&side| copy.players[side].name.is_some()) {
        game.players[side].name.clone_from(&copy.players[side].name);
        game.flags.retain(|&flag| flag != Flag::removed(side));
        (game.tags, game.link) = (copy.tags.clone(), copy.link.clone());
    }
}

/// Replaces names and tags that were read in the wrong code page.
fn take_spelling(old: &mut Game, new: &Game) {
    for color in Color::ALL {
        if let (Some(name), Some(right)) = (&mut old.players[color].name, &new.players[color].name)
        {
            name.clone_from(right);
        }
    }
    for (name, value) in old.tags.iter_mut().filter(|(_, value)| !value.is_ascii()) {
        *value = new.tag(name).unwrap_or(value).into();
    }
}

/// A result such as an arbiter's `1/2-0` is only in the tags.
fn result_of(game: &Game) -> (Option<GameResult>, Option<&str>) {
    (game.result, game.tag("Result").filter(|_| game.result.is_none()))
}

fn is_decided(game: &Game) -> bool {
    !matches!(result_of(game), (Some(GameResult::Unfinished), _) | (None, None))
}

/// Takes the result with all that describes it.
fn take_result(old: &mut Game, new: &Game) {
    let describes =
        |name: &str| ["Result", "Termination"].iter().any(|own| name.eq_ignore_ascii_case(own));
    old.result = new.result;
    old.tags.retain(|(name, _)| !describes(name));
    old.tags.extend(new.tags.iter().filter(|(name, _)| describes(name)).cloned());
    old.flags.retain(|&flag| flag != Flag::ResultConflict);
    old.flags.extend(new.flags.iter().filter(|&&flag| flag == Flag::ResultConflict));
    old.flags.sort();
}

/// Gives `old` the clocks that it lacks, and today's reading of a time control that it shares with
/// `new`. An older koga may have read that otherwise.
fn complete_time(old: &mut Game, new: Game) {
    let class = new.tag("TimeClass").map(String::from);
    let is_in_hours = |(old, new): (&Option<u32>, &Option<u32>)| {
        old == new || old.map(|ms| ms.saturating_mul(60)) == *new
    };
    let has_same_clocks =
        old.clocks.len() == new.clocks.len() && old.clocks.iter().zip(&new.clocks).all(is_in_hours);
    if old.clocks.is_empty() || has_same_clocks {
        old.clocks = new.clocks;
        if (&old.time_control, &old.link) == (&new.time_control, &new.link) {
            (old.base_seconds, old.increment_seconds) = (new.base_seconds, new.increment_seconds);
            // Other tags than the time control can say that a game is by correspondence.
            if old.tag("TimeClass").is_none() && old.speed != Some(Speed::Correspondence) {
                old.speed = new.speed;
            }
        }
    }
    // The speed that a site states is kept, whichever copy came first.
    if let Some(class) = class.filter(|_| old.tag("TimeClass").is_none()) {
        old.tags.push(("TimeClass".into(), class.as_str().into()));
        old.speed = new.speed.or(old.speed);
    }
    old.speed = old.speed.or(new.speed);
}
