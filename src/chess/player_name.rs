//! Who a player is: an account on a site, or a name in games from no known site.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use super::{Site, name_key};

/// What stands for the site in the full name of a player who is on none.
const NO_SITE: &str = "other";

/// A player's name. A full one, such as `lichess:ann` or `other:Ann Lee`, is one player's. A bare
/// one, such as `ann`, fits that name on every site and on none.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct PlayerName {
    name: String,
    place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Place {
    Anywhere,
    Only(Option<Site>),
}

impl PlayerName {
    /// The full name of a player in a game of `site`.
    pub fn on(site: Option<Site>, name: &str) -> PlayerName {
        PlayerName { name: name.to_owned(), place: Place::Only(site) }
    }

    /// The name without its site.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn site(&self) -> Option<Site> {
        if let Place::Only(site) = self.place { site } else { None }
    }

    pub fn is_bare(&self) -> bool {
        self.place == Place::Anywhere
    }

    pub fn bare(&self) -> PlayerName {
        PlayerName { name: self.name.clone(), place: Place::Anywhere }
    }

    /// A key that all spellings of the name share.
    pub fn key(&self) -> PlayerName {
        PlayerName { name: name_key(&self.name), place: self.place }
    }

    /// The full names that this one fits.
    pub fn full_names(&self) -> impl Iterator<Item = PlayerName> {
        let sites = Site::iter().map(Some).chain([None]);
        let fitting = sites.filter(|&site| self.is_bare() || self.place == Place::Only(site));
        fitting.map(|site| PlayerName::on(site, &self.name))
    }

    /// Whether there can be a player whom both names fit.
    pub fn overlaps(&self, other: &PlayerName) -> bool {
        (self.is_bare() || other.is_bare() || self.place == other.place)
            && name_key(&self.name) == name_key(&other.name)
    }
}

impl From<&str> for PlayerName {
    fn from(text: &str) -> PlayerName {
        let full = text.split_once(':').and_then(|(site, name)| {
            let site = match site.trim().replace('.', "").to_lowercase().as_str() {
                NO_SITE => None,
                site => Some(site.parse().ok()?),
            };
            Some(PlayerName::on(site, name.trim()))
        });
        full.unwrap_or_else(|| PlayerName { name: text.to_owned(), place: Place::Anywhere })
    }
}

impl From<String> for PlayerName {
    fn from(text: String) -> PlayerName {
        text.as_str().into()
    }
}

impl From<PlayerName> for String {
    fn from(name: PlayerName) -> String {
        name.to_string()
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Place::Anywhere => f.write_str(&self.name),
            Place::Only(site) => write!(f, "{}:{}", site.map_or(NO_SITE, Into::into), self.name),
        }
    }
}

/// Some players, under all of their names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NameSet(BTreeSet<PlayerName>);

impl NameSet {
    /// Whether the player of this name in a game of `site` is one of them.
    pub fn contains(&self, site: Option<Site>, name: Option<&str>) -> bool {
        name.is_some_and(|name| self.has_key(name_key(name), Place::Only(site)))
    }

    /// Whether `name` can be that of one of them.
    pub fn overlaps(&self, name: &PlayerName) -> bool {
        name.full_names().any(|full| self.has_key(name_key(&full.name), full.place))
    }

    fn has_key(&self, name: String, place: Place) -> bool {
        let key = PlayerName { name, place };
        self.0.contains(&key) || self.0.contains(&PlayerName { place: Place::Anywhere, ..key })
    }

    /// Each name as [`PlayerName::key`] gives it.
    pub fn keys(&self) -> impl Iterator<Item = &PlayerName> {
        self.0.iter()
    }
}

impl<N: Into<PlayerName>> FromIterator<N> for NameSet {
    fn from_iter<I: IntoIterator<Item = N>>(names: I) -> NameSet {
        NameSet(names.into_iter().map(|name| name.into().key()).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_spacing_and_order_do_not_matter() {
        let names = NameSet::from_iter(["Réti, Richard"]);
        for same in ["RÉTI,RICHARD", "richard  réti", " Richard Réti ", "Richard Re\u{301}ti"] {
            assert!(names.contains(None, Some(same)), "{same}");
        }
        assert!(!names.contains(None, Some("Réti")) && !names.contains(None, None));
    }

    #[test]
    fn a_full_name_fits_one_site_and_a_bare_one_all() {
        for (typed, written, fits) in [
            ("Ann", "Ann", [true, true, true]),
            ("lichess:Ann", "lichess:Ann", [true, false, false]),
            ("Chess.com: Ann", "chesscom:Ann", [false, true, false]),
            ("other:Ann", "other:Ann", [false, false, true]),
            ("club:Ann", "club:Ann", [false, false, false]),
        ] {
            assert_eq!(PlayerName::from(typed).to_string(), written);
            let (names, sites) = (NameSet::from_iter([typed]), [Site::Lichess, Site::Chesscom]);
            let sites = [Some(sites[0]), Some(sites[1]), None];
            assert_eq!(sites.map(|site| names.contains(site, Some("ANN"))), fits, "{typed}");
        }
    }
}
