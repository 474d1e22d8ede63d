//! Which revisions of the games, evals and dismissals a batch of a run was made from. When they
//! change, `classify` does the batch again.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::chess::GameId;
use crate::store::disk::footer::Footer;
use crate::store::error::Result;
use crate::store::{Batch, Dataset, Dismissals, EvalsTable, GamesTable};

/// The revision of a batch's games, and of its evals and probes under each analysis that has any; and
/// its dismissed moves.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs {
    games: String,
    /// Names and revisions, the preferred analysis first.
    evals: Vec<(String, String)>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    dismissed: BTreeSet<(GameId, i32)>,
}

impl Inputs {
    pub fn of(dataset: &Dataset, batch: Batch, analyses: &[String]) -> Result<Inputs> {
        let dismissals = Dismissals(dataset).read(batch)?.into_iter();
        let mut inputs = Inputs {
            games: GamesTable(dataset).revision(batch)?,
            evals: Vec::new(),
            dismissed: dismissals.map(|own| (own.game_id, own.ply)).collect(),
        };
        for analysis in analyses {
            let footer = Footer::read(&EvalsTable(dataset).file(analysis, batch))?;
            let probes = EvalsTable(dataset).probes_revision(analysis, batch)?;
            inputs.evals.extend(footer.map(|own| (analysis.clone(), own.revision + &probes)));
        }
        Ok(inputs)
    }

    pub fn hash(&self) -> String {
        let mut hash = Xxh3::new();
        hash.update(self.games.as_bytes());
        for (analysis, revision) in &self.evals {
            hash.update(format!(" {analysis} {revision}").as_bytes());
        }
        for (game, ply) in &self.dismissed {
            hash.update(format!(" {game}#{ply}").as_bytes());
        }
        format!("{:016x}", hash.digest())
    }

    pub(in crate::store) fn analyses(&self) -> impl Iterator<Item = &str> {
        self.evals.iter().map(|(analysis, _)| analysis.as_str())
    }

    pub(in crate::store) fn has_dismissals(&self) -> bool {
        !self.dismissed.is_empty()
    }

    pub fn dismissed_plies(&self, game: &GameId) -> Vec<i32> {
        let own = self.dismissed.range((game.clone(), i32::MIN)..=(game.clone(), i32::MAX));
        own.map(|(_, ply)| *ply).collect()
    }

    /// The games in which a move has been dismissed since `old`, or is no longer.
    pub(super) fn changed_dismissals(&self, old: &Inputs) -> Vec<GameId> {
        self.dismissed.symmetric_difference(&old.dismissed).map(|(game, _)| game.clone()).collect()
    }

    /// The analyses whose evals have come, gone or changed since `old`. `None` if the games have
    /// changed too, or the order in which the other analyses are preferred.
    pub(super) fn changed_analyses<'a>(&'a self, old: &'a Inputs) -> Option<Vec<&'a str>> {
        let (kept, new): (Vec<_>, Vec<_>) =
            self.evals.iter().partition(|own| old.evals.contains(own));
        let (kept_before, gone): (Vec<_>, Vec<_>) =
            old.evals.iter().partition(|own| self.evals.contains(own));
        let changed = new.into_iter().chain(gone).map(|(analysis, _)| analysis.as_str());
        (self.games == old.games && kept == kept_before).then(|| changed.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word is an analysis of one letter, and its revision.
    fn inputs(games: &str, evals: &str) -> Inputs {
        let evals = evals.split(' ').map(|word| (word[..1].to_owned(), word[1..].to_owned()));
        Inputs { games: games.to_owned(), evals: evals.collect(), dismissed: BTreeSet::new() }
    }

    #[test]
    fn only_a_change_of_evals_is_traced_to_its_analyses() {
        let old = inputs("1", "a1 b1");
        for (games, evals, changed) in [
            ("1", "c1 a1 b1", Some("c")),
            ("1", "b1", Some("a")),
            ("1", "a1 b2", Some("bb")),
            ("1", "b1 a1", None),
            ("2", "a1 b1", None),
        ] {
            let found = inputs(games, evals).changed_analyses(&old).map(|names| names.concat());
            assert_eq!(found.as_deref(), changed, "{games} {evals}");
        }
    }
}
