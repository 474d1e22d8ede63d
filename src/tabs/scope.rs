//! R1: the games whose moves are judged.

use super::{Reason, TabRules};
use crate::chess::{Speed, Variant};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Judged,
    /// Judged, although the game does not say whether it was rated, or how fast.
    Assumed,
    LeftOut(Reason),
}

/// R1 leaves out what is known to be out, and the unknown only when the rules say so.
pub fn scope(
    rated: Option<bool>,
    speed: Option<Speed>,
    variant: Variant,
    rules: &TabRules,
) -> Scope {
    let rated_ok = if rules.rated_only { rated } else { Some(true) };
    let speed_ok = speed.map(|speed| rules.speeds.contains(&speed));
    let fails = |ok: Option<bool>| !ok.unwrap_or(!rules.skip_unknown);
    if fails(rated_ok) {
        Scope::LeftOut(Reason::Casual)
    } else if fails(speed_ok) {
        Scope::LeftOut(Reason::Speed)
    } else if rules.standard_only && variant != Variant::Standard {
        Scope::LeftOut(Reason::Variant)
    } else if rated_ok.is_none() || speed_ok.is_none() {
        Scope::Assumed
    } else {
        Scope::Judged
    }
}
