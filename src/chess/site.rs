//! The sites on which a player can have an account.

use serde::Serialize;
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

use super::Game;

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
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Site {
    Lichess,
    Chesscom,
}

impl Site {
    /// The site whose front page this is, such as `Chess.com` or `https://lichess.org/`.
    fn at(address: &str) -> Option<Site> {
        let address = address.to_ascii_lowercase();
        let host = address.split_once("://").map_or(&*address, |(_, rest)| rest);
        match host.trim_start_matches("www.").trim_end_matches('/') {
            "lichess.org" => Some(Site::Lichess),
            "chess.com" => Some(Site::Chesscom),
            _ => None,
        }
    }
}

impl Game {
    /// The site on which the game was played, so that its players' names are accounts there.
    pub fn site(&self) -> Option<Site> {
        match self.id.site() {
            Some("lichess") if self.was_imported_into_lichess() => None,
            Some(site) => site.parse().ok(),
            None => Site::at(self.tag("Site")?),
        }
    }

    /// Whether a game that has Lichess's address was played elsewhere. Such a game has no clock, and
    /// keeps its own names and its own Event, where Lichess would write `Rated correspondence game`.
    pub fn was_imported_into_lichess(&self) -> bool {
        let is_lichess_event = |event: &str| {
            let kind = event.strip_prefix("rated ").or(event.strip_prefix("casual "));
            let kinds = ["correspondence game", "chess960 game", "from position game"];
            kind.is_some_and(|kind| kinds.contains(&kind))
        };
        self.time_control.as_deref() == Some("-")
            && self.tag("Event").is_some_and(|event| !is_lichess_event(&event.to_lowercase()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_is_of_the_site_on_which_it_was_played() {
        const HASH: &str = "0123456789abcdef";
        for (id, time_control, tag, value, site) in [
            ("ENPo6ReH", "180+0", "Event", "Hourly Arena", Some(Site::Lichess)),
            ("ENPo6ReH", "-", "Event", "Rated correspondence game", Some(Site::Lichess)),
            ("ENPo6ReH", "-", "Event", "Casual games night", None),
            ("chesscom-daily-7", "1/86400", "Site", "?", Some(Site::Chesscom)),
            ("fics-7", "180+0", "Site", "FICS", None),
            (HASH, "600", "Site", "Chess.com", Some(Site::Chesscom)),
            (HASH, "600", "Site", "Chess.com INT", None),
            (HASH, "600", "Site", "https://lichess.org/study/abcdefgh", None),
        ] {
            let (time_control, tags) =
                (Some(time_control.into()), vec![(tag.into(), value.into())]);
            let game = Game { id: id.into(), time_control, tags, ..Game::default() };
            assert_eq!(game.site(), site, "{id} {value}");
        }
    }
}
