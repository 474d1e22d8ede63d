//! The games that lack a complete analysis by a pipeline.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;

use crate::analysis::Pipeline;
use crate::chess::{GameId, Source};
use crate::filter::GameFilter;
use crate::store::{
    Analyses, AnalysisRecord, Batch, Dataset, EvalsTable, Failure, Failures, GameHeader, GameKey,
    GameSet, GamesTable, Logs, Size, StoreError,
};

/// How many of the chosen games are done, waiting or failed.
#[derive(Debug, Clone, Default)]
pub struct Survey {
    pub done: u64,
    pub waiting: Size,
    /// The games that an engine has failed on.
    pub failed: Vec<Failure>,
    /// The games that lack Lichess's evals, where the pipeline needs them.
    pub without_lichess_evals: u64,
}

/// The chosen games of a batch in which none has failed.
pub struct CountedBatch {
    done: u64,
    waiting: Size,
    without_lichess_evals: u64,
    /// The waiting games, and those that would wait if they were chosen.
    unsearched: GameSet,
}

impl CountedBatch {
    /// `None` if only the rows can tell which games wait.
    pub fn waiting_games(self) -> Option<GameSet> {
        match self.waiting.games {
            0 => Some(GameSet::default()),
            games => (games == self.unsearched.games()).then_some(self.unsearched),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum GameState {
    Done,
    Failed,
    NoEvals,
    Waiting,
}

/// Holds no game itself: each batch is looked at when its turn comes.
pub struct Backlog {
    pub(super) dataset: Dataset,
    pub(super) choice: GameFilter,
    /// The evals that a game must have come with, where the pipeline keeps their scores.
    pub(super) given: Option<&'static str>,
    /// The analyses that count as done.
    done_by: Vec<String>,
    failures: HashMap<(GameId, i32), Failure>,
    batches_with_failures: HashSet<Batch>,
    counts_logs: bool,
}

/// The names of a pipeline's analyses, whatever their engines.
pub fn analyses_by(dataset: &Dataset, pipeline: &Pipeline) -> Result<Vec<String>, StoreError> {
    let is_alike = |record: &AnalysisRecord| {
        Pipeline::deserialize(&record.settings).is_ok_and(|own| pipeline.is_met_by(&own))
    };
    Ok(Analyses(dataset).all()?.into_iter().filter(is_alike).map(|record| record.name).collect())
}

impl Backlog {
    pub fn new(
        dataset: &Dataset,
        pipeline: &Pipeline,
        done_by: Vec<String>,
        choice: &GameFilter,
    ) -> Result<Backlog, StoreError> {
        let failures =
            Failures(dataset).all()?.into_iter().filter(|f| done_by.contains(&f.analysis));
        let failures: HashMap<_, _> = failures.map(|f| ((f.game_id.clone(), f.plies), f)).collect();
        let batches_with_failures =
            failures.values().map(|f| Batch::of_game(f.game_number)).collect();
        let given = (pipeline.source() != Source::Koga).then(|| pipeline.source().into());
        Ok(Backlog {
            dataset: dataset.clone(),
            choice: choice.clone(),
            given,
            done_by,
            failures,
            batches_with_failures,
            counts_logs: false,
        })
    }

    /// The same backlog, with the failed games waiting again.
    pub(super) fn retrying(self) -> Backlog {
        Backlog { failures: HashMap::new(), batches_with_failures: HashSet::new(), ..self }
    }

    /// The same backlog, without the games that have scores of koga's, unless those come from a
    /// search that is very light, or far weaker than `lines`.
    pub(super) fn only_on_lichess_evals(
        mut self,
        lines: &AnalysisRecord,
    ) -> Result<Backlog, StoreError> {
        let mut records = Analyses(&self.dataset).all()?;
        records.retain(|own| {
            own.source() == Source::Koga && !own.is_light() && !own.is_far_weaker_than(lines)
        });
        self.done_by.extend(records.into_iter().map(|record| record.name));
        Ok(self)
    }

    /// The same backlog, as it would be once the logs were published.
    pub(super) fn counting_logs(self) -> Backlog {
        Backlog { counts_logs: true, ..self }
    }

    pub fn survey(&self) -> Result<Survey, StoreError> {
        let mut survey = Survey::default();
        for batch in self.dataset.batches()? {
            if let Some(counted) = self.count_by_footers(batch)? {
                survey.done += counted.done;
                survey.waiting += counted.waiting;
                survey.without_lichess_evals += counted.without_lichess_evals;
                continue;
            }
            if self.choice.admits_all() && self.dataset.share().is_none() && self.is_done(batch)? {
                survey.done += GamesTable(&self.dataset).count_in(batch)?;
                continue;
            }
            for (state, game) in self.chosen(batch)? {
                match state {
                    GameState::Done => survey.done += 1,
                    GameState::Failed => survey.failed.extend(self.failure(&game).cloned()),
                    GameState::NoEvals => survey.without_lichess_evals += 1,
                    GameState::Waiting => survey.waiting.add(game.plies),
                }
            }
        }
        Ok(survey)
    }

    /// `None` where the batch's rows have to be read.
    pub fn count_by_footers(&self, batch: Batch) -> Result<Option<CountedBatch>, StoreError> {
        if !GameSet::can_answer(&self.choice)
            || self.dataset.share().is_some()
            || self.counts_logs
            || self.batches_with_failures.contains(&batch)
        {
            return Ok(None);
        }
        let Some(games) = GamesTable(&self.dataset).noted(batch)? else { return Ok(None) };
        let noted = |analysis: &str| EvalsTable(&self.dataset).noted(analysis, batch, &games);
        let done = self.done_by.iter().map(|analysis| noted(analysis));
        let done: Option<Vec<GameSet>> = done.collect::<Result<_, _>>()?;
        let fit = self.given.map_or(Ok(Some(games.set.clone())), noted)?;
        let not_done =
            |set: GameSet| done.as_ref()?.iter().try_fold(set, |set, own| set.without(own));
        let all = games.set.size(&self.choice);
        Ok(not_done(games.set).zip(fit.and_then(not_done)).map(|(left, unsearched)| {
            let (left, waiting) = (left.size(&self.choice), unsearched.size(&self.choice));
            let (done, without_lichess_evals) =
                (all.games - left.games, left.games - waiting.games);
            CountedBatch { done, waiting, without_lichess_evals, unsearched }
        }))
    }

    pub fn waiting(&self, batch: Batch) -> Result<Vec<GameHeader>, StoreError> {
        let chosen = if self.is_done(batch)? { Vec::new() } else { self.chosen(batch)? };
        let waiting = chosen.into_iter().filter(|(state, _)| *state == GameState::Waiting);
        Ok(waiting.map(|(_, game)| game).collect())
    }

    /// A batch's chosen games, and the state of each.
    pub(super) fn chosen(&self, batch: Batch) -> Result<Vec<(GameState, GameHeader)>, StoreError> {
        let mut games = GamesTable(&self.dataset).headers(batch)?.collect::<Result<Vec<_>, _>>()?;
        games.retain(|game| {
            self.dataset.share().is_none_or(|share| share.has(game.game_number))
                && self.choice.admits(game)
        });
        let is_all_done = games.is_empty() || self.is_done(batch)?;
        let keys: Vec<GameKey> = games.iter().map(GameHeader::key).collect();
        // The logs are read first, since a game leaves them only when the tables have it.
        let mut logged = HashSet::new();
        for analysis in self.done_by.iter().filter(|_| self.counts_logs && !is_all_done) {
            logged.extend(Logs(&self.dataset).games(analysis, batch)?);
        }
        let to_read = self.done_by.iter().filter(|_| !is_all_done);
        let done =
            to_read.map(|analysis| EvalsTable(&self.dataset).analysed(analysis, batch, &keys));
        let done = done.collect::<Result<Vec<_>, _>>()?;
        let given = self.given.filter(|_| !is_all_done);
        let evaluated = given
            .map(|given| EvalsTable(&self.dataset).analysed(given, batch, &keys))
            .transpose()?;
        let state = |game: &GameHeader| {
            let is_logged = logged.contains(&(game.game_id.clone(), game.plies));
            if is_all_done || is_logged || done.iter().any(|ids| ids.contains(&game.game_id)) {
                GameState::Done
            } else if evaluated.as_ref().is_some_and(|ids| !ids.contains(&game.game_id)) {
                GameState::NoEvals
            } else if self.failure(game).is_some() {
                GameState::Failed
            } else {
                GameState::Waiting
            }
        };
        Ok(games.into_iter().map(|game| (state(&game), game)).collect())
    }

    fn failure(&self, game: &GameHeader) -> Option<&Failure> {
        self.failures.get(&(game.game_id.clone(), game.plies))
    }

    /// Whether the footers alone show that the whole batch is done.
    fn is_done(&self, batch: Batch) -> Result<bool, StoreError> {
        for analysis in &self.done_by {
            if EvalsTable(&self.dataset).covers_batch(analysis, batch)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
