//! Reads the games that have both koga's evals and Lichess's, so that the two can be compared.

use crate::chess::{Game, GameEvals, Source};
use crate::store::error::Result;
use crate::store::{
    Analyses, Basis, Batch, EvalsReader, EvalsTable, GameKey, GamesTable, Run, StoredGame,
};

/// Wherever two values stand side by side, ours comes first and Lichess's second.
pub struct Pair {
    pub game: Game,
    pub evals: [GameEvals; 2],
}

impl Run {
    /// Each game has the preferred analysis of each source, or the one that the run uses.
    pub fn pairs(&self, batch: Batch) -> Result<impl Iterator<Item = Result<Pair>> + use<>> {
        let dataset = &self.dataset;
        let mut names = [self.compared(Source::Koga)?, self.compared(Source::Lichess)?];
        for names in &mut names {
            names.retain(|name| EvalsTable(dataset).file(name, batch).exists());
        }
        let (mut games, mut readers) = (None, [Vec::new(), Vec::new()]);
        if names.iter().all(|names| !names.is_empty()) {
            let keys = GamesTable(dataset).keys(batch)?;
            for (readers, names) in readers.iter_mut().zip(names) {
                let opened = names.iter().map(|name| EvalsTable(dataset).read(name, batch, &keys));
                *readers = opened.collect::<Result<_>>()?;
            }
            games = Some(GamesTable(dataset).read(batch)?);
        }
        let mut pair = move |stored: Result<StoredGame>| {
            let stored = stored?;
            let [ours, theirs] = readers.each_mut().map(|readers| first(readers, &stored.key()));
            Ok(ours?.zip(theirs?).map(|evals| Pair { game: stored.game, evals: evals.into() }))
        };
        Ok(games.into_iter().flatten().filter_map(move |stored| pair(stored).transpose()))
    }

    fn compared(&self, source: Source) -> Result<Vec<String>> {
        let mut names = Analyses(&self.dataset).names_of(source)?;
        if let Some(preference) = &self.settings.preference {
            let mut arranged = preference.arrange(&names, &Analyses(&self.dataset).all()?);
            arranged.retain(|name| names.contains(name));
            names = arranged;
        }
        if let Basis::Analysis(chosen) = &self.settings.basis {
            let records = Analyses(&self.dataset).all()?;
            let is_chosen = |name: &String| {
                name == chosen || records.iter().any(|r| r.name == *name && r.pipeline == *chosen)
            };
            if names.iter().any(is_chosen) {
                names.retain(is_chosen);
            }
        }
        Ok(names)
    }
}

fn first(readers: &mut [EvalsReader], key: &GameKey) -> Result<Option<GameEvals>> {
    readers.iter_mut().find_map(|reader| reader.of(key).transpose()).transpose()
}
