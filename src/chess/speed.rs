//! Lichess's classes of time control.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Speed {
    Ultrabullet,
    Bullet,
    Blitz,
    Rapid,
    Classical,
    Correspondence,
}

impl Speed {
    /// The class of a clock, by the time that it gives for 40 moves.
    pub fn of_clock(base_seconds: f64, increment_seconds: f64) -> Speed {
        match base_seconds + 40.0 * increment_seconds {
            ..30.0 => Speed::Ultrabullet,
            ..180.0 => Speed::Bullet,
            ..480.0 => Speed::Blitz,
            ..1500.0 => Speed::Rapid,
            ..21600.0 => Speed::Classical,
            _ => Speed::Correspondence,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_class_starts_at_its_edge() {
        assert_eq!(Speed::of_clock(29.0, 0.0), Speed::Ultrabullet);
        assert_eq!(Speed::of_clock(30.0, 0.0), Speed::Bullet);
        assert_eq!(Speed::of_clock(120.0, 1.0), Speed::Bullet);
        assert_eq!(Speed::of_clock(180.0, 0.0), Speed::Blitz);
        assert_eq!(Speed::of_clock(360.0, 3.0), Speed::Rapid);
        assert_eq!(Speed::of_clock(1500.0, 0.0), Speed::Classical);
        assert_eq!(Speed::of_clock(21600.0, 0.0), Speed::Correspondence);
    }
}
