//! R1: the games whose moves are judged.

use serde::{Deserialize, Serialize};

use super::{Reason, TabRules};
use crate::chess::{NameSet, Speed, Variant};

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

/// The games that a command is narrowed to. The default is all of them.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Choice {
    pub players: Option<NameSet>,
    /// Only the games that R1 judges under these rules.
    pub judged_by: Option<TabRules>,
}

impl Choice {
    pub fn is_all(&self) -> bool {
        self.players.is_none() && self.judged_by.is_none()
    }

    pub fn has_player(&self, white: Option<&str>, black: Option<&str>) -> bool {
        self.players
            .as_ref()
            .is_none_or(|players| players.contains(white) || players.contains(black))
    }

    pub fn is_judged(&self, rated: Option<bool>, speed: Option<Speed>, variant: Variant) -> bool {
        let is_out = |rules| matches!(scope(rated, speed, variant, rules), Scope::LeftOut(_));
        !self.judged_by.as_ref().is_some_and(is_out)
    }
}
