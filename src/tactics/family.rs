//! The table of families, and of the kinds that each one finds.

use super::vocabulary::Reading;
use super::{Kind, Motif, families};

pub struct Family {
    pub kinds: &'static [Kind],
    /// Adds the motifs that the family sees in a line.
    pub find: fn(&Reading, &mut Vec<Motif>),
    /// Adds Lichess's names for one of them, where Lichess's conventions cover it.
    pub themes: fn(&Reading, &Motif, &mut Vec<&'static str>),
}

macro_rules! families {
    ($($file:ident: $($kind:ident)+,)+) => {
        &[$(Family {
            kinds: &[$(Kind::$kind),+],
            find: families::$file::find,
            themes: families::$file::themes,
        }),+]
    };
}

pub const FAMILIES: &[Family] = families! {
    attraction: Attraction,
    clearance: Clearance,
    defender: RemovingTheDefender,
    deflection: Deflection Overloading,
    discovery: DiscoveredAttack DiscoveredCheck DoubleCheck,
    fork: Fork,
    hanging: HangingPiece,
    in_between: InBetweenMove,
    interference: Interference,
    mate: Checkmate,
    pin: Pin,
    promotion: Promotion UnderPromotion,
    skewer: Skewer,
    trapped: TrappedPiece,
    x_ray: XRay,
    // Last, since it reads what the others have found.
    labels: CounterThreat Windmill Bombarding PreparatoryMove FavorableExchange,
};

impl Kind {
    pub(super) fn family(self) -> &'static Family {
        FAMILIES.iter().find(|family| family.kinds.contains(&self)).expect("each kind has a family")
    }
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn each_kind_has_one_family() {
        for kind in Kind::iter() {
            assert_eq!(FAMILIES.iter().filter(|f| f.kinds.contains(&kind)).count(), 1, "{kind}");
        }
    }
}
