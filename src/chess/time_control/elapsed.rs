//! Clocks from the time that each move took, which FICS and ChessBase write as `[%emt]`.

use super::period::Period;
use crate::chess::{Game, SiteKind};

/// A server forgives some lag, and times are rounded, so a clock may seem to pass zero by this much.
const SLACK_MS: f64 = 5_000.0;

/// Fills in the clocks that a game lacks, as far as they follow from its time control and from the
/// milliseconds `elapsed` on each move since the first.
pub fn fill_clocks(game: &mut Game, elapsed: &[Option<u32>], site: SiteKind) {
    if let Some(clocks) = clocks(game, elapsed, site) {
        game.clocks = clocks;
    }
}

/// `None` if no clock follows, or if a player's moves take more time than the time control gives.
fn clocks(game: &Game, elapsed: &[Option<u32>], site: SiteKind) -> Option<Vec<Option<u32>>> {
    if elapsed.is_empty() {
        return None;
    }
    let period = Period::first_of(game.time_control.as_deref()?)?;
    let mut left = [Some(game.base_seconds? * 1000.0); 2];
    let mut clocks = game.clocks.clone();
    clocks.resize(game.moves.len(), None);
    let plies = clocks.iter_mut().zip(elapsed).enumerate();
    for (ply, (clock, &spent)) in plies.take_while(|(ply, _)| ply / 2 < period.steady_moves) {
        // A server starts a clock only after that player's first move.
        let is_free = ply < 2 && site == SiteKind::Server && spent == Some(0);
        let added = if is_free { 0.0 } else { period.increment * 1000.0 };
        let counted = left[ply % 2].zip(spent).map(|(left, spent)| left - f64::from(spent) + added);
        let now = clock.map(f64::from).or(counted);
        if now.is_some_and(|now| now < -SLACK_MS) {
            return None;
        }
        (left[ply % 2], *clock) = (now, now.map(|now| now.max(0.0) as u32));
    }
    clocks.iter().any(Option::is_some).then_some(clocks)
}
