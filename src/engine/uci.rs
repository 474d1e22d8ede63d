//! The conversation with an engine: handshake, new game, search, quit.

use std::time::{Duration, Instant};

use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, EnPassantMode, Role, Square};
use vampirc_uci::{Serializable, UciFen, UciMessage, UciPiece, UciSquare};

use super::answer::Transcript;
use super::error::printable;
use super::multi_pv::Reports;
use super::options::OfferedOption;
use super::output::{Info, Output};
use super::process::Process;
use super::{Answer, Budget, Build, Candidates, EngineError, EngineSpec, Fault, Limits};
use crate::chess::{Finding, Line};

/// The time that an engine has to quit before it is killed.
const QUIT_WAIT: Duration = Duration::from_secs(2);

const CHESS960: &str = "UCI_Chess960";
const MULTI_PV: &str = "MultiPV";

/// A running engine with one thread. After a fault, or a call that was dropped midway, it is out
/// of step with us and must be replaced.
pub struct Engine {
    process: Process,
    spec: EngineSpec,
    name: String,
    options: Vec<OfferedOption>,
    castling: CastlingMode,
}

impl Engine {
    pub async fn start(spec: &EngineSpec, hash_mb: u32) -> Result<Engine, EngineError> {
        let mut engine = Engine {
            process: Process::spawn(spec)
                .map_err(|cause| EngineError::Spawn { path: spec.path.clone(), cause })?,
            spec: spec.clone(),
            name: String::new(),
            options: Vec::new(),
            castling: CastlingMode::Standard,
        };
        match engine.set_up(hash_mb).await {
            Ok(()) => {
                tracing::info!(engine = engine.process.id(), "started {}", engine.name);
                Ok(engine)
            }
            Err(error) => {
                engine.kill().await;
                Err(error)
            }
        }
    }

    /// The engine's `id name`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names of the options that the engine offers.
    pub fn option_names(&self) -> Vec<String> {
        self.options.iter().map(|option| option.name.clone()).collect()
    }

    /// What a Stockfish was compiled for. Other engines are not asked, since the command is not UCI.
    pub async fn build(&mut self) -> Result<Option<Build>, Fault> {
        if !self.name.starts_with("Stockfish") {
            return Ok(None);
        }
        within(self.spec.deadline(0), "readyok", async {
            self.process.send("compiler").await?;
            self.send(UciMessage::IsReady).await?;
            let mut build = None;
            loop {
                match self.process.receive().await? {
                    line if line == "readyok" => return Ok(build),
                    line => build = build.or(Build::read(&line)),
                }
            }
        })
        .await
    }

    /// Makes the engine forget all earlier searches.
    pub async fn new_game(&mut self, castling: CastlingMode) -> Result<(), Fault> {
        if castling.is_chess960() && self.option(CHESS960).is_none() {
            return Err(Fault::NoOption(CHESS960));
        }
        self.castling = castling;
        within(self.spec.deadline(0), "readyok", async {
            self.set(CHESS960, castling.is_chess960().to_string()).await?;
            self.send(UciMessage::UciNewGame).await?;
            self.send(UciMessage::IsReady).await?;
            while self.process.receive().await? != "readyok" {}
            Ok(())
        })
        .await
    }

    /// Searches the position after `plies` moves of `history`, which must have a legal move. The
    /// engine gets every move before it, since repetitions count.
    pub async fn search(
        &mut self,
        history: &Line,
        plies: usize,
        budget: Budget,
    ) -> Result<Answer, Fault> {
        self.spec.wait_while_paused().await;
        within(self.spec.deadline(budget.nodes.get()), "bestmove", async {
            let started = self.go(history, plies, budget).await?;
            let mut transcript = Transcript::default();
            let best = loop {
                match Output::read(&self.process.receive().await?) {
                    Output::Info(info) => transcript.hear(info),
                    Output::BestMove(best) => break best,
                    Output::Other => {}
                }
            };
            let answer = transcript.conclude(history.position(plies), best, started.elapsed())?;
            Ok(self.read_score(answer))
        })
        .await
    }

    /// Searches as `search` does, for the best `count` moves. `None` if the engine cannot.
    pub async fn candidates(
        &mut self,
        history: &Line,
        plies: usize,
        (budget, count): (Budget, u8),
    ) -> Result<Option<Candidates>, Fault> {
        if self.option(MULTI_PV).is_none() {
            return Ok(None);
        }
        self.spec.wait_while_paused().await;
        within(self.spec.deadline(budget.nodes.get()), "bestmove", async {
            self.set(MULTI_PV, count.to_string()).await?;
            let started = self.go(history, plies, budget).await?;
            let mut reports = Reports::new(budget.nodes.get());
            let best = loop {
                match Output::read(&self.process.receive().await?) {
                    Output::Info(info) => reports.hear(info),
                    Output::BestMove(best) => break best,
                    Output::Other => {}
                }
            };
            self.set(MULTI_PV, "1".to_owned()).await?;
            let found = reports.conclude(history.position(plies), best, started.elapsed())?;
            let answers = found.answers.into_iter().map(|answer| self.read_score(answer)).collect();
            Ok(Some(Candidates { answers, ..found }))
        })
        .await
    }

    /// Searches as `search` does, until a limit is reached or an iteration ends on a forced mate.
    /// What the engine says after that depends on timing, and is ignored.
    pub async fn seek_mate(
        &mut self,
        history: &Line,
        plies: usize,
        limits: Limits,
    ) -> Result<(Answer, Finding), Fault> {
        let budget = Budget { nodes: limits.nodes, depth: Some(limits.depth) };
        within(self.spec.deadline(limits.nodes.get()), "bestmove", async {
            let started = self.go(history, plies, budget).await?;
            let (mut transcript, mut has_finished_one) = (Transcript::default(), false);
            let mut is_proven = false;
            let best = loop {
                match Output::read(&self.process.receive().await?) {
                    Output::Info(_) if is_proven => {}
                    Output::Info(info) if has_finished_one && limits.cut_short(&info) => {
                        transcript.hear(Info { score: None, ..info });
                    }
                    Output::Info(info) => {
                        is_proven = limits.proves_mate(&info);
                        has_finished_one |= limits.is_finished(&info);
                        transcript.hear(info);
                        if is_proven {
                            self.send(UciMessage::Stop).await?;
                        }
                    }
                    Output::BestMove(best) => break best,
                    Output::Other => {}
                }
            };
            let answer = transcript.conclude(history.position(plies), best, started.elapsed())?;
            let answer = self.read_score(answer);
            let finding = limits.finding(&answer, has_finished_one);
            Ok((answer, finding))
        })
        .await
    }

    fn read_score(&self, answer: Answer) -> Answer {
        if self.name.to_lowercase().starts_with("lc0") {
            answer.with_lc0_tablebase_wins()
        } else if self.spec.tablebases.is_some() {
            answer.with_tablebase_wins()
        } else {
            answer
        }
    }

    /// Starts a search, and says when.
    async fn go(&mut self, history: &Line, plies: usize, budget: Budget) -> Result<Instant, Fault> {
        // Earlier remarks cannot explain a fault in this search.
        self.process.remarks.take();
        let fen = Fen::from_position(history.start(), EnPassantMode::Legal).to_string();
        let moves = history.moves()[..plies].iter().filter_map(|m| wire(m.to_uci(self.castling)));
        let moves = moves.collect();
        self.send(UciMessage::Position { startpos: false, fen: Some(UciFen(fen)), moves }).await?;
        let started = Instant::now();
        self.send(UciMessage::Go { time_control: None, search_control: Some(budget.into()) })
            .await?;
        Ok(started)
    }

    /// Asks the engine to end, and waits until it has.
    pub async fn quit(mut self) {
        let grace = self.spec.timeout.unwrap_or(QUIT_WAIT);
        // An engine that does not take the command is killed all the same.
        let _ = tokio::time::timeout(grace, self.send(UciMessage::Quit)).await;
        self.process.close(grace).await;
    }

    /// Kills the engine, and waits until it is gone.
    pub async fn kill(mut self) {
        self.process.kill().await;
    }

    /// Kills the engine, and returns `fault` with whatever the engine said about it.
    pub async fn kill_after(mut self, fault: Fault) -> Fault {
        let fault = self.explained(fault);
        tracing::warn!(engine = self.process.id(), "the engine {fault}");
        self.kill().await;
        fault
    }

    fn explained(&mut self, fault: Fault) -> Fault {
        match self.process.remarks.take() {
            said if said.is_empty() => fault,
            said => Fault::Explained { fault: Box::new(fault), said },
        }
    }

    async fn set_up(&mut self, hash_mb: u32) -> Result<(), EngineError> {
        let deadline = self.spec.deadline(0);
        within(deadline, "uciok", self.handshake()).await.map_err(|fault| self.unusable(fault))?;
        let mut chosen: Vec<_> = self.spec.settings.options.clone().into_iter().collect();
        if let Some(tables) = &self.spec.tablebases {
            chosen.push(("SyzygyPath".to_owned(), tables.folder().display().to_string()));
        }
        chosen.iter().try_for_each(|(name, value)| self.check_option(name, value))?;
        let configured = within(deadline, "readyok", async {
            self.set("Threads", "1".to_owned()).await?;
            self.set("Hash", hash_mb.to_string()).await?;
            for (name, value) in chosen {
                self.set(&name, value).await?;
            }
            Ok(())
        });
        configured.await.map_err(|fault| self.unusable(fault))
    }

    fn unusable(&mut self, fault: Fault) -> EngineError {
        EngineError::Unusable { path: self.spec.path.clone(), fault: self.explained(fault) }
    }

    async fn handshake(&mut self) -> Result<(), Fault> {
        self.send(UciMessage::Uci).await?;
        loop {
            let line = self.process.receive().await?;
            // vampirc-uci panics on numbers that are too large for it, so it sees no other lines.
            if !line.starts_with("id") && !line.starts_with("uciok") {
                let option = OfferedOption::read(&line);
                self.options.extend(option.filter(|new| self.option(&new.name).is_none()));
                continue;
            }
            match vampirc_uci::parse_one(&line) {
                UciMessage::Id { name: Some(name), .. } => self.name = printable(&name),
                UciMessage::UciOk if self.name.is_empty() => {
                    return Err(Fault::Nonsense("no `id name`".to_owned()));
                }
                UciMessage::UciOk => return Ok(()),
                _ => {}
            }
        }
    }

    fn option(&self, name: &str) -> Option<&OfferedOption> {
        self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    fn check_option(&self, name: &str, value: &str) -> Result<(), EngineError> {
        let (engine, name, value) = (self.name.clone(), name.to_owned(), value.to_owned());
        match self.option(&name).map(|option| option.check(&value)) {
            None => Err(EngineError::UnknownOption { engine, name, offered: self.option_names() }),
            Some(Err(takes)) => Err(EngineError::OptionValue { engine, name, value, takes }),
            Some(Ok(())) => Ok(()),
        }
    }

    /// Sets an option if the engine has it.
    async fn set(&mut self, name: &str, value: String) -> Result<(), Fault> {
        let Some(name) = self.option(name).map(|option| option.name.clone()) else { return Ok(()) };
        self.send(UciMessage::SetOption { name, value: Some(value) }).await
    }

    async fn send(&mut self, message: UciMessage) -> Result<(), Fault> {
        self.process.send(message.serialize().trim_end()).await
    }
}

/// One deadline covers a whole exchange, so an engine gains no time by talking.
async fn within<T>(
    waited: Duration,
    expected: &'static str,
    exchange: impl Future<Output = Result<T, Fault>>,
) -> Result<T, Fault> {
    tokio::time::timeout(waited, exchange).await.unwrap_or(Err(Fault::Hung { expected, waited }))
}

/// A move in vampirc-uci's terms. Every move of standard chess and Chess960 has such a form.
fn wire(uci: UciMove) -> Option<vampirc_uci::UciMove> {
    let square = |at: Square| UciSquare::from(at.file().char(), u8::from(at.rank()) + 1);
    let promotion = uci.promotion().map(|role| match role {
        Role::Knight => UciPiece::Knight,
        Role::Bishop => UciPiece::Bishop,
        Role::Rook => UciPiece::Rook,
        _ => UciPiece::Queen,
    });
    Some(vampirc_uci::UciMove { from: square(uci.from()?), to: square(uci.to()?), promotion })
}
