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
            Some("lichess") if self.was_uploaded() => None,
            Some(site) => site.parse().ok(),
            None => Site::at(self.tag("Site")?),
        }
    }

    /// A game that was uploaded to Lichess gets an id there, but keeps its own event and names.
    fn was_uploaded(&self) -> bool {
        let event = self.tag("Event").unwrap_or_default();
        let starts_with = |word: &str| {
            event.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        self.time_control.as_deref() == Some("-") && !starts_with("rated") && !starts_with("casual")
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
            ("ENPo6ReH", "-", "Event", "County cup", None),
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
