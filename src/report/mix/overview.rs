//! The whole report, and the one pass over the games that have both sources.

use std::fmt;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;

use super::agreement::{Agreement, Compared};
use super::mates::LoneMates;
use super::scale::Scales;
use super::shares::Shares;
use crate::chess::NameSet;
use crate::filter::GameFilter;
use crate::report::Document;
use crate::store::{Dataset, MateSearches, Pair, Run};

/// The games that are in memory, and judged side by side, at one time.
const CHUNK_GAMES: usize = 256;

#[derive(Debug)]
pub struct Mix {
    shares: Shares,
    both: Agreement,
    scales: Scales,
    lone_mates: LoneMates,
}

impl Mix {
    /// `limit` bounds the lists of players and of mates, and none of the counts. `players` narrows all
    /// but the scales, which belong to the analyses.
    pub fn of(
        dataset: &Dataset,
        run: &Run,
        players: Option<&NameSet>,
        limit: usize,
    ) -> Result<Mix> {
        let games = GameFilter { players: players.cloned(), ..GameFilter::default() };
        let (mut both, mut lone_mates) = (Agreement::default(), LoneMates::new(limit));
        for batch in dataset.batches()? {
            let (mut pairs, confirmations) =
                (run.pairs(batch)?, MateSearches(dataset).read(batch)?);
            loop {
                let chunk: Vec<Pair> =
                    pairs.by_ref().take(CHUNK_GAMES).collect::<Result<_, _>>()?;
                if chunk.is_empty() {
                    break;
                }
                let chosen = chunk.par_iter().filter(|pair| games.admits(&pair.game));
                let compared = chosen.map(|pair| Compared::of(pair, &run.settings.rules));
                for game in compared.collect::<Result<Vec<_>, _>>()? {
                    both.add(&game);
                    lone_mates.add(&game, &confirmations);
                }
            }
        }
        let (shares, scales) = (Shares::of(dataset, run, players, limit)?, Scales::of(dataset)?);
        Ok(Mix { shares, both, scales, lone_mates })
    }

    pub fn json(&self) -> Document<'_> {
        let json = self.shares.json().with("both", json!(self.both));
        json.with("scales", self.scales.json()).with("lone_mates", self.lone_mates.json())
    }
}

impl fmt::Display for Mix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}\n\n{}", self.shares, self.both)?;
        if self.both.games > 0 {
            write!(f, "\n\n{}\n\n{}", self.scales, self.lone_mates)?;
        }
        Ok(())
    }
}
