//! Searches the positions where only one source sees a forced mate, and stores each result.

use std::num::NonZeroU64;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde::Serialize;
use tokio::task::JoinSet;

use super::progress::Progress;
use super::{Stop, note};
use crate::analysis::{MATE_DEPTH, MateSearch, WorkerError, check_up, seek_mate};
use crate::chess::{Finding, Game, NameSet, Replay, is_lone_mate, scored_by_both};
use crate::engine::EngineSpec;
use crate::filter::GameFilter;
use crate::store::{Batch, Dataset, Locks, MateSearchRow, MateSearches, Pair, Run};
use crate::words::{count, number};

#[derive(Debug, Clone)]
pub struct MateSearchSettings {
    pub engine: EngineSpec,
    pub workers: usize,
    pub max_nodes: NonZeroU64,
    pub max_time: Option<Duration>,
    pub hash_mb: u32,
    /// Only their games are searched.
    pub players: Option<NameSet>,
}

#[derive(Debug, Default, Serialize)]
pub struct MateSearchCounts {
    pub searched: u64,
    pub failed: u64,
    pub nodes: u64,
}

/// A game, and the plies at which it waits for a search.
type Waiting = (Game, Vec<usize>);

struct SearchedPosition {
    batch: Batch,
    game: Game,
    ply: usize,
    outcome: Result<MateSearch, WorkerError>,
}

/// Works until every position has a result, the time is up or the user asks for a stop.
pub fn search_mates(
    dataset: &Dataset,
    run: &Run,
    settings: &MateSearchSettings,
    stop: &Stop,
) -> Result<MateSearchCounts> {
    let started = Instant::now();
    let _writing = stop.wait_to_write(dataset)?;
    let _alone = stop.wait_for("another mix --confirm", || Locks(dataset).try_alone("confirm"))?;
    let (mut batches, mut total) = (Vec::new(), 0);
    for batch in dataset.batches()? {
        stop.check()?;
        let games = waiting(dataset, run, batch, settings)?;
        total += games.iter().map(|(_, plies)| plies.len() as u64).sum::<u64>();
        batches.extend((!games.is_empty()).then_some(batch));
    }
    note(&format!(
        "{} to search, each to depth {MATE_DEPTH} or {} nodes.",
        count(total, "position"),
        number(settings.max_nodes.get()),
    ));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut settings = settings.clone();
    if total > 0 {
        settings.engine = runtime.block_on(check_up(&settings.engine, 1))?.timed(&settings.engine);
    }
    let progress = Progress::new("confirm", "positions", Some(total));
    let (tasks, done) = (JoinSet::new(), MateSearchCounts::default());
    let mut job =
        MateSearchJob { dataset, settings: &settings, stop, started, progress, tasks, done };
    runtime.block_on(async {
        let ended = job.work(run, batches).await;
        job.tasks.shutdown().await;
        ended
    })?;
    stop.check()?;
    if job.done.searched == 0 && job.done.failed > 0 {
        bail!("the engine failed on every position; mend it, then run the command again");
    }
    Ok(job.done)
}

/// A search that was cut off is made again when it is allowed more nodes.
fn waiting(
    dataset: &Dataset,
    run: &Run,
    batch: Batch,
    settings: &MateSearchSettings,
) -> Result<Vec<Waiting>> {
    let stored = MateSearches(dataset).read(batch)?;
    let stands = |row: &MateSearchRow| {
        row.finding != Finding::CutOff || row.max_nodes.unsigned_abs() >= settings.max_nodes.get()
    };
    let chosen = GameFilter { players: settings.players.clone(), ..GameFilter::default() };
    let mut games = Vec::new();
    for pair in run.pairs(batch)? {
        let Pair { game, evals } = pair?;
        if !chosen.admits(&game) {
            continue;
        }
        let line = Replay::of(&game)?.line;
        let plies: Vec<usize> = scored_by_both(&line, evals.each_ref().map(|e| &e.positions[..]))
            .filter_map(|(ply, evals)| is_lone_mate(evals).then_some(ply))
            .filter(|&ply| !stored.get(&(game.id.clone(), ply as i32)).is_some_and(stands))
            .collect();
        games.extend((!plies.is_empty()).then_some((game, plies)));
    }
    Ok(games)
}

struct MateSearchJob<'a> {
    dataset: &'a Dataset,
    settings: &'a MateSearchSettings,
    stop: &'a Stop,
    started: Instant,
    progress: Progress,
    tasks: JoinSet<SearchedPosition>,
    done: MateSearchCounts,
}

impl MateSearchJob<'_> {
    async fn work(&mut self, run: &Run, batches: Vec<Batch>) -> Result<()> {
        for batch in batches {
            for (game, plies) in waiting(self.dataset, run, batch, self.settings)? {
                for ply in plies {
                    if !self.wait_until_fewer_than(self.settings.workers).await? {
                        return Ok(());
                    }
                    self.start(batch, game.clone(), ply)?;
                }
            }
        }
        self.wait_until_fewer_than(1).await.map(drop)
    }

    fn start(&mut self, batch: Batch, game: Game, ply: usize) -> Result<()> {
        let MateSearchSettings { engine, max_nodes, hash_mb, .. } = self.settings.clone();
        let (line, castling) = (Replay::of(&game)?.line, game.variant.castling_mode());
        self.tasks.spawn(async move {
            let outcome = seek_mate(&engine, (&line, ply), castling, max_nodes, hash_mb).await;
            SearchedPosition { batch, game, ply, outcome }
        });
        Ok(())
    }

    /// Stores the searches as they end. Returns false when it is time to stop.
    async fn wait_until_fewer_than(&mut self, searches: usize) -> Result<bool> {
        loop {
            let is_late = self.settings.max_time.is_some_and(|time| self.started.elapsed() >= time);
            if is_late || self.stop.is_requested() {
                return Ok(false);
            }
            if self.tasks.len() < searches {
                return Ok(true);
            }
            if let Ok(Some(ended)) = tokio::time::timeout(Stop::POLL, self.tasks.join_next()).await
            {
                self.store(ended?)?;
            }
            let settled = self.done.searched + self.done.failed;
            self.progress.advance(settled, settled);
        }
    }

    fn store(
        &mut self,
        SearchedPosition { batch, game, ply, outcome }: SearchedPosition,
    ) -> Result<()> {
        let MateSearch { engine, finding, answer } = match outcome {
            Ok(search) => search,
            Err(WorkerError::Engine(error)) => return Err(error.into()),
            Err(WorkerError::Game(why)) => {
                self.progress.note(&format!("{}#{ply}: {why}; passed over", game.id));
                self.done.failed += 1;
                return Ok(());
            }
        };
        let signed = |nodes: u64| i64::try_from(nodes).unwrap_or(i64::MAX);
        let row = MateSearchRow {
            line: answer.line.iter().map(|m| m.to_uci(game.variant.castling_mode())).collect(),
            game_id: game.id,
            ply: ply as i32,
            finding,
            engine: engine.into(),
            cp: answer.eval.cp(),
            mate: answer.eval.mate(),
            tablebase: answer.eval.tablebase(),
            depth: answer.depth.map(i32::from),
            nodes: signed(answer.nodes),
            max_nodes: signed(self.settings.max_nodes.get()),
        };
        MateSearches(self.dataset).record(batch, row)?;
        self.done.searched += 1;
        self.done.nodes = self.done.nodes.saturating_add(answer.nodes);
        Ok(())
    }
}
