//! The list of removed players, in `removed.json`. It has a salted hash of each name and never the
//! name.

use std::collections::BTreeSet;
use std::path::PathBuf;

use aws_lc_rs::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

use super::mentions::{self, spellings};
use crate::chess::{NameSet, PlayerName};
use crate::store::disk::file;
use crate::store::disk::random::random_bytes;
use crate::store::error::Result;
use crate::store::former_ids::garbled_names;
use crate::store::{Dataset, Ledger, StoreError};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct RemovedPlayers {
    salt: [u8; 16],
    players: Vec<RemovedPlayer>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct RemovedPlayer {
    /// The hashes of the player's full names.
    names: BTreeSet<u64>,
    /// The hashes of the ways in which a text can mention the player, in up to `words` words.
    spellings: BTreeSet<u64>,
    words: usize,
    /// The hashes of the full names of the members whose games against the player stay.
    members: BTreeSet<u64>,
}

impl RemovedPlayers {
    /// A lost record is an error, since the next import would bring the players back.
    pub fn read(dataset: &Dataset) -> Result<RemovedPlayers> {
        let path = RemovedPlayers::file(dataset);
        match file::read_json(&path)? {
            None if Ledger(dataset).misses_record(&path)? => Err(StoreError::Missing(path)),
            record => Ok(record.unwrap_or_default()),
        }
    }

    pub(in crate::store) fn save(&self, dataset: &Dataset) -> Result<()> {
        Ledger(dataset).write_record(&RemovedPlayers::file(dataset), self)
    }

    pub(in crate::store) fn file(dataset: &Dataset) -> PathBuf {
        dataset.root.join("removed.json")
    }

    pub fn is_empty(&self) -> bool {
        self.players.is_empty()
    }

    /// Adds one player under all their names, or adds to what is known of that player.
    pub fn add(&mut self, names: &NameSet, members: &NameSet) -> Result<()> {
        if self.is_empty() {
            self.salt = random_bytes()?;
        }
        let place = names.keys().flat_map(PlayerName::full_names).find_map(|own| self.place(&own));
        let mut player = place.map(|place| self.players.remove(place)).unwrap_or_default();
        player.names.extend(self.hashes(names));
        player.members.extend(self.hashes(members));
        for name in names.keys() {
            let (spellings, words) = spellings(name.name());
            player.spellings.extend(spellings.iter().map(|spelling| self.hash(spelling)));
            player.words = player.words.max(words);
        }
        self.players.push(player);
        Ok(())
    }

    /// Forgets the player who has this full name.
    pub fn lift(&mut self, name: &PlayerName) {
        if let Some(place) = self.place(name) {
            self.players.remove(place);
        }
    }

    /// Whether a name fits a removed player.
    pub fn has(&self, name: &PlayerName) -> bool {
        !self.is_empty() && name.full_names().any(|full| self.place(&full).is_some())
    }

    /// A full name for each removed player whom `name` fits.
    pub fn fitting(&self, name: &PlayerName) -> Vec<PlayerName> {
        let mut seen = BTreeSet::new();
        name.full_names()
            .filter(|full| self.place(full).is_some_and(|at| seen.insert(at)))
            .collect()
    }

    /// Whether `opponent` was a member when `player` was removed. Both are full names.
    pub(super) fn keeps_games(&self, player: &PlayerName, opponent: &PlayerName) -> bool {
        let members = self.place(player).map(|place| &self.players[place].members);
        members.is_some_and(|members| members.contains(&self.hash_of_name(opponent)))
    }

    /// Takes the players' names out of a text. Returns whether it had any.
    pub fn scrub(&self, text: &mut String) -> bool {
        let Some(words) = self.players.iter().map(|player| player.words).max() else {
            return false;
        };
        mentions::scrub(text, words, |spelling| {
            let hash = self.hash(spelling);
            self.players.iter().any(|player| player.spellings.contains(&hash))
        })
    }

    /// Replaces the name of a file that is named after one of the players, even as in
    /// `AnnGames2025.pgn`. Returns whether it was.
    pub fn scrub_file_name(&self, name: &mut String) -> bool {
        let is_theirs = self.scrub(name) || self.scrub(&mut mentions::spaced_out(name));
        if is_theirs {
            *name = "a removed player's file".to_owned();
        }
        is_theirs
    }

    /// The player may have been removed while the dataset had the name in a wrong code page.
    fn place(&self, full_name: &PlayerName) -> Option<usize> {
        let garbled = garbled_names(full_name.name());
        let garbled = garbled.map(|name| PlayerName::on(full_name.site(), &name));
        [full_name.clone()].into_iter().chain(garbled).find_map(|name| {
            let hash = self.hash_of_name(&name);
            self.players.iter().position(|player| player.names.contains(&hash))
        })
    }

    fn hashes(&self, names: &NameSet) -> impl Iterator<Item = u64> {
        names.keys().flat_map(PlayerName::full_names).map(|full| self.hash_of_name(&full))
    }

    fn hash_of_name(&self, full_name: &PlayerName) -> u64 {
        self.hash(&full_name.key().to_string())
    }

    /// 53 bits, so that any reader of JSON keeps the number as it is.
    fn hash(&self, text: &str) -> u64 {
        let hash = digest(&SHA256, &[&self.salt, text.as_bytes()].concat());
        hash.as_ref()[..8].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)) >> 11
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::testing::seeded;

    fn removed(name: &str) -> RemovedPlayers {
        let mut removed = RemovedPlayers::default();
        removed.add(&NameSet::from_iter([name]), &NameSet::default()).unwrap();
        removed
    }

    #[test]
    fn a_name_is_found_however_a_text_writes_it() {
        for (name, text, left) in [
            ("Zoë Quill", "in/QUILL, Zoe\u{308}.pgn:3: cut", "in/(removed).pgn:3: cut"),
            ("Quill, Zoë", "ZoëQuill and zoë_quill", "(removed) and (removed)"),
            ("lichess:ann-7", "lichess:Ann-7: 404", "lichess:(removed): 404"),
            ("ann", "Anna, Joann and ann2", "Anna, Joann and ann2"),
        ] {
            let mut scrubbed = text.to_owned();
            assert_eq!(removed(name).scrub(&mut scrubbed), text != left);
            assert_eq!(scrubbed, left);
        }
        let names = ["AnnGames2025.pgn", "ann2025.pgn", "annotated.pgn"];
        let scrubbed = names.map(|name| removed("ann").scrub_file_name(&mut name.to_owned()));
        assert_eq!(scrubbed, [true, true, false]);
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn only_the_name_is_taken_out(
            name in "[x-zé]{2,4}([ _-][x-z]{1,3}){0,2}",
            before in "[a-c,/ ]{0,9}",
            after in "[a-cß.: ]{0,9}",
        ) {
            let mut text = format!("{before} {} {after}", name.to_uppercase());
            removed(&name).scrub(&mut text);
            prop_assert_eq!(text, format!("{before} (removed) {after}"));
        }
    }
}
