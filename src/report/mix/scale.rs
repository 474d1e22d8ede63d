//! How large each analysis's scores are beside Lichess's. Engines differ in what they call a pawn.

use std::fmt;
use std::ops::RangeInclusive;

use serde_json::{Value as Json, json};

use crate::chess::{Eval, GameEvals, Source};
use crate::report::rate::Rate;
use crate::report::table::table;
use crate::store::{Analyses, AnalysisRecord, Dataset, EvalsTable, GamesTable, StoreError};
use crate::words::number;

/// Lichess's centipawns in the positions that count. Smaller scores are mostly noise, and larger
/// ones say only that the game is won.
const CLEAR_LEAD: RangeInclusive<u32> = 150..=800;
/// Our score counts as no more than this many times Lichess's, so that a win which one engine has
/// seen to the end does not outweigh the other positions.
const MOST_TIMES: f64 = 2.0;

#[derive(Debug)]
struct Scale {
    analysis: AnalysisRecord,
    positions: u64,
    /// The sum of our scores over the sum of Lichess's, both for the side that Lichess favours.
    scores: Rate,
}

impl Scale {
    fn add(&mut self, ours: &GameEvals, lichess: &GameEvals) {
        let (mut our_sum, mut lichess_sum) = (0.0, 0.0);
        for (ours, theirs) in ours.positions.iter().zip(&lichess.positions) {
            if let (Some(Eval::Cp(ours)), Some(Eval::Cp(theirs))) = (ours.eval, theirs.eval)
                && CLEAR_LEAD.contains(&theirs.unsigned_abs())
            {
                let (lead, times) = (f64::from(theirs.abs()), f64::from(ours) / f64::from(theirs));
                self.positions += 1;
                our_sum += lead * times.clamp(0.0, MOST_TIMES);
                lichess_sum += lead;
            }
        }
        self.scores.add(our_sum, lichess_sum);
    }
}

/// One for each stored analysis that has scores of its own, the preferred one first.
#[derive(Debug)]
pub struct Scales(Vec<Scale>);

impl Scales {
    pub fn of(dataset: &Dataset) -> Result<Scales, StoreError> {
        let ours = Analyses(dataset)
            .all()?
            .into_iter()
            .filter(|analysis| analysis.source() == Source::Koga);
        let mut scales: Vec<Scale> = ours
            .map(|analysis| Scale { analysis, positions: 0, scores: Rate::default() })
            .collect();
        if scales.is_empty() {
            return Ok(Scales(scales));
        }
        let table = EvalsTable(dataset);
        for batch in dataset.batches()? {
            let keys = GamesTable(dataset).keys(batch)?;
            let mut lichess = table.read(Source::Lichess.into(), batch, &keys)?;
            let readers = scales.iter().map(|scale| table.read(&scale.analysis.name, batch, &keys));
            let mut readers = readers.collect::<Result<Vec<_>, _>>()?;
            for key in &keys {
                let ours = readers.iter_mut().map(|reader| reader.of(key));
                let ours = ours.collect::<Result<Vec<_>, _>>()?;
                if ours.iter().any(Option::is_some)
                    && let Some(theirs) = lichess.of(key)?
                {
                    for (scale, ours) in scales.iter_mut().zip(ours) {
                        ours.inspect(|ours| scale.add(ours, &theirs));
                    }
                }
            }
        }
        Ok(Scales(scales))
    }

    pub fn json(&self) -> Json {
        let row = |Scale { analysis, positions, scores }: &Scale| {
            json!({
                "analysis": analysis.name, "engine": analysis.engine,
                "games": scores.games, "positions": positions,
                "scale": scores.ratio().value, "scale_interval": scores.ratio().interval,
            })
        };
        self.0.iter().map(row).collect()
    }
}

impl fmt::Display for Scales {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.0.iter().map(|Scale { analysis, positions, scores }| {
            let (name, engine) = (analysis.name.clone(), analysis.engine.clone());
            vec![name, engine, number(scores.games), number(*positions), scores.ratio().text(2)]
        });
        write!(
            f,
            "Where Lichess gives one side 1.5 to 8 pawns, each analysis gives this many times as \
             much. A smaller scale makes errors look smaller.\n\n{}",
            table(&["analysis", "engine", "games", "positions", "scale (95% interval)"], 2, rows),
        )
    }
}
