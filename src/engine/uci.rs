//! The conversation with an engine: handshake, new game, search, quit.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, EnPassantMode, Role, Square};
use vampirc_uci::{Serializable, UciFen, UciMessage, UciPiece, UciSquare};

use super::answer::Transcript;
use super::error::printable;
use super::output::{Info, Output};
use super::process::Process;
use super::{Answer, Budget, EngineError, Fault, Limits, TimeSlice, build};
use crate::chess::{Finding, Line};

/// The time allowed for any answer, before that for a search's nodes.
const PATIENCE: Duration = Duration::from_secs(15);
/// A search slower than this many nodes a second is taken to hang.
const SLOWEST_SEARCH: u64 = 10_000;
/// The time that an engine has to quit before it is killed.
const QUIT_WAIT: Duration = Duration::from_secs(2);

const THREADS: &str = "Threads";
const HASH: &str = "Hash";
const CHESS960: &str = "UCI_Chess960";

/// How to start an engine.
#[derive(Debug, Clone)]
pub struct EngineSpec {
    pub path: PathBuf,
    /// Replaces every deadline.
    pub timeout: Option<Duration>,
    /// Holds the engine to a part of the time.
    pub slice: Option<TimeSlice>,
}

/// A running engine with one thread. After a fault, or a call that was dropped midway, it is out
/// of step with us and must be replaced.
pub struct Engine {
    process: Process,
    timeout: Option<Duration>,
    name: String,
    /// Those of our options that it offers. UCI answers any other with mere text.
    options: Vec<&'static str>,
    castling: CastlingMode,
}

impl Engine {
    pub async fn start(spec: &EngineSpec, hash_mb: u32) -> Result<Engine, EngineError> {
        let path = spec.path.clone();
        let mut engine = Engine {
            process: Process::spawn(&path, spec.slice)
                .map_err(|cause| EngineError::Spawn { path: path.clone(), cause })?,
            timeout: spec.timeout,
            name: String::new(),
            options: Vec::new(),
            castling: CastlingMode::Standard,
        };
        match within(engine.deadline(0), "uciok", engine.handshake(hash_mb)).await {
            Ok(()) => Ok(engine),
            Err(fault) => {
                engine.kill().await;
                Err(EngineError::Unusable { path, fault })
            }
        }
    }

    /// The engine's `id name`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether this is a Stockfish that a build for this processor would outrun. Other engines
    /// are not asked, since the command is not UCI.
    pub async fn is_slow_build(&mut self) -> Result<bool, Fault> {
        if !self.name.starts_with("Stockfish") {
            return Ok(false);
        }
        within(self.deadline(0), "readyok", async {
            self.process.send("compiler").await?;
            self.send(UciMessage::IsReady).await?;
            let mut is_slow = false;
            loop {
                match self.process.receive().await? {
                    line if line == "readyok" => return Ok(is_slow),
                    line if build::is_settings(&line) => is_slow = build::is_needlessly_slow(&line),
                    _ => {}
                }
            }
        })
        .await
    }

    /// Makes the engine forget all earlier searches.
    pub async fn new_game(&mut self, castling: CastlingMode) -> Result<(), Fault> {
        if castling.is_chess960() && !self.options.contains(&CHESS960) {
            return Err(Fault::NoOption(CHESS960));
        }
        self.castling = castling;
        within(self.deadline(0), "readyok", async {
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
        within(self.deadline(budget.nodes.get()), "bestmove", async {
            let started = self.go(history, plies, budget).await?;
            let mut transcript = Transcript::default();
            let best = loop {
                match Output::read(&self.process.receive().await?) {
                    Output::Info(info) => transcript.hear(info),
                    Output::BestMove(best) => break best,
                    Output::Other => {}
                }
            };
            transcript.conclude(history.position(plies), best, started.elapsed())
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
        within(self.deadline(limits.nodes.get()), "bestmove", async {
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
            let finding = limits.finding(&answer, has_finished_one);
            Ok((answer, finding))
        })
        .await
    }

    /// Starts a search, and says when.
    async fn go(&mut self, history: &Line, plies: usize, budget: Budget) -> Result<Instant, Fault> {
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
        let grace = self.timeout.unwrap_or(QUIT_WAIT);
        // An engine that does not take the command is killed all the same.
        let _ = tokio::time::timeout(grace, self.send(UciMessage::Quit)).await;
        self.process.close(grace).await;
    }

    /// Kills the engine, and waits until it is gone.
    pub async fn kill(mut self) {
        self.process.kill().await;
    }

    async fn handshake(&mut self, hash_mb: u32) -> Result<(), Fault> {
        self.send(UciMessage::Uci).await?;
        loop {
            match read_handshake(&self.process.receive().await?) {
                Some(UciMessage::Id { name: Some(name), .. }) => self.name = printable(&name),
                Some(UciMessage::Option(option)) => {
                    let offered = |name: &&str| name.eq_ignore_ascii_case(option.get_name());
                    let ours = [THREADS, HASH, CHESS960].into_iter().find(offered);
                    self.options.extend(ours.filter(|name| !self.options.contains(name)));
                }
                Some(UciMessage::UciOk) => break,
                _ => {}
            }
        }
        if self.name.is_empty() {
            return Err(Fault::Nonsense("no `id name`".to_owned()));
        }
        self.set(THREADS, "1".to_owned()).await?;
        self.set(HASH, hash_mb.to_string()).await
    }

    /// Sets an option if the engine has it.
    async fn set(&mut self, name: &'static str, value: String) -> Result<(), Fault> {
        if !self.options.contains(&name) {
            return Ok(());
        }
        self.send(UciMessage::SetOption { name: name.to_owned(), value: Some(value) }).await
    }

    async fn send(&mut self, message: UciMessage) -> Result<(), Fault> {
        self.process.send(message.serialize().trim_end()).await
    }

    fn deadline(&self, nodes: u64) -> Duration {
        let at_full_speed = PATIENCE + Duration::from_secs(nodes / SLOWEST_SEARCH);
        let slowdown = self.process.slice().map_or(1, TimeSlice::slowdown);
        self.timeout.unwrap_or(at_full_speed.saturating_mul(slowdown))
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

/// vampirc-uci panics on numbers too large for it, so it sees only the handshake's own kinds of
/// line, and an option without the values after its type.
fn read_handshake(line: &str) -> Option<UciMessage> {
    let line = match line.split_ascii_whitespace().next()? {
        "id" | "uciok" => line,
        "option" => line.split(" default").next()?.split(" min ").next()?.split(" max ").next()?,
        _ => return None,
    };
    Some(vampirc_uci::parse_one(line))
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

#[cfg(test)]
mod tests {
    use std::num::NonZeroU64;

    use super::*;
    use crate::chess::Eval;
    use crate::chess::testing::{START, line};
    use crate::engine::testing::{Fake, stockfish};

    const NODES: NonZeroU64 = NonZeroU64::new(5_000).unwrap();

    async fn search(spec: &EngineSpec, history: &Line) -> Result<Answer, Fault> {
        let mut engine = Engine::start(spec, 1).await.unwrap();
        engine.new_game(CastlingMode::Standard).await?;
        engine.search(history, history.len(), NODES.into()).await
    }

    #[tokio::test]
    async fn stockfish_gives_its_name_and_options() {
        let engine = Engine::start(&stockfish(), 1).await.unwrap();
        assert!(engine.name().starts_with("Stockfish"));
        assert_eq!(engine.options.len(), 3);
        engine.quit().await;
    }

    #[tokio::test]
    async fn scores_are_from_whites_side() {
        let answer = search(&stockfish(), &line(START, "f3 e5 g4")).await.unwrap();
        assert_eq!(answer.eval, Eval::Mate(-1));
        assert_eq!(answer.line, line(START, "f3 e5 g4 Qh4#").moves()[3..]);
    }

    #[tokio::test]
    async fn an_underpromotion_reaches_the_engine() {
        let history = line("8/P7/8/8/8/7k/8/K7 w - - 0 1", "a8=N");
        let eval = search(&stockfish(), &history).await.unwrap().eval;
        assert!(matches!(eval, Eval::Cp(-50..=50)), "{eval}");
    }

    async fn seek(spec: &EngineSpec, history: &Line, depth: u8, nodes: u64) -> (Answer, Finding) {
        let limits = Limits { depth: depth.try_into().unwrap(), nodes: nodes.try_into().unwrap() };
        let mut engine = Engine::start(spec, 1).await.unwrap();
        engine.seek_mate(history, history.len(), limits).await.unwrap()
    }

    #[tokio::test]
    async fn a_search_for_a_mate_says_which_limit_ended_it() {
        let (answer, finding) = seek(&stockfish(), &line(START, "e4"), 5, 1_000_000).await;
        assert_eq!((finding, answer.depth), (Finding::NoMate, Some(5)));
        let (answer, finding) = seek(&stockfish(), &line(START, "e4"), 30, 5_000).await;
        assert!(finding == Finding::CutOff && answer.depth < Some(30) && answer.nodes >= 5_000);
        let (answer, finding) = seek(&stockfish(), &line(START, "f3 e5 g4"), 30, 1_000_000).await;
        assert_eq!((finding, answer.eval, answer.depth), (Finding::Mate, Eval::Mate(-1), Some(1)));
    }

    #[tokio::test]
    async fn an_iteration_that_was_cut_short_proves_nothing() {
        let cut = "echo info depth 2 score mate -3 nodes 100 pv a2a3; echo bestmove a2a3";
        let fake = Fake::on_go(&format!("echo info depth 1 score cp 7 nodes 9 pv h2h3; {cut}"));
        let (answer, finding) = seek(&fake.spec, &line(START, ""), 2, 100).await;
        assert_eq!((finding, answer.eval, answer.nodes), (Finding::CutOff, Eval::Cp(7), 100));
        assert_eq!(seek(&Fake::on_go(cut).spec, &line(START, ""), 2, 100).await.1, Finding::CutOff);
    }

    #[test]
    fn odd_handshake_lines_are_harmless() {
        let huge = "9".repeat(30);
        for values in
            [format!("default {huge} min 1"), format!("min {huge}"), format!("max {huge}")]
        {
            let read = read_handshake(&format!("option name Hash type spin {values}"));
            assert!(matches!(read, Some(UciMessage::Option(o)) if o.get_name() == "Hash"));
        }
        assert_eq!(read_handshake("info depth 300"), None);
        assert_eq!(read_handshake(""), None);
    }

    #[tokio::test]
    async fn each_fault_is_named() {
        let cases = [
            ("echo 'out of memory' >&2; exit 3", "exit status: 3; it said: out of memory"),
            ("sleep 60", "gave no `bestmove`"),
            ("yes info depth 1", "gave no `bestmove`"),
            ("yes >&2", "gave no `bestmove`"),
            ("yes | tr -d '\\n'", "a line of over"),
            ("echo 'bestmove (none)'", "no move"),
            ("printf '\\377\\376\\nbestmove e2e5\\n'", "illegal move e2e5"),
        ];
        for (on_go, expected) in cases {
            let fake = Fake::on_go(on_go);
            let fault = search(&fake.spec, &line(START, "")).await.unwrap_err().to_string();
            assert!(fault.contains(expected), "{on_go}: {fault}");
        }
    }

    #[tokio::test]
    async fn a_flood_on_stderr_does_not_block_the_engine() {
        let fake =
            Fake::on_go("head -c 300000 /dev/zero >&2; echo info score cp 9; echo bestmove a2a3");
        assert_eq!(search(&fake.spec, &line(START, "")).await.unwrap().eval, Eval::Cp(9));
    }

    #[tokio::test]
    async fn a_program_that_is_no_engine_is_refused() {
        for script in ["exit 0", "cat", "read line; echo uciok; cat"] {
            let error = Engine::start(&Fake::script(script).spec, 1).await.err().unwrap();
            assert!(matches!(error, EngineError::Unusable { .. }), "{error}");
        }
    }

    #[tokio::test]
    async fn chess960_needs_the_option() {
        let fake = Fake::on_go("exit");
        let mut engine = Engine::start(&fake.spec, 1).await.unwrap();
        assert!(matches!(engine.new_game(CastlingMode::Chess960).await, Err(Fault::NoOption(_))));
    }

    #[tokio::test]
    async fn dropping_an_engine_kills_what_it_started() {
        let fake = Fake::on_go("sleep 600 & echo $! > pid; echo bestmove; wait");
        search(&fake.spec, &line(START, "")).await.unwrap_err();
        fake.assert_gone().await;
    }

    #[tokio::test]
    async fn an_engine_that_will_not_quit_is_killed() {
        let fake = Fake::script("echo $$ > pid; echo id name Fake; echo uciok; exec sleep 600");
        Engine::start(&fake.spec, 1).await.unwrap().quit().await;
        fake.assert_gone().await;
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn an_engine_dies_with_a_parent_that_cleans_nothing_up() {
        let fake = Fake::script("echo $$ > pid; echo id name Fake; echo uciok; exec sleep 600");
        let spec = fake.spec.clone();
        let parent = std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            std::mem::forget(runtime.unwrap().block_on(Engine::start(&spec, 1)).unwrap());
        });
        parent.join().unwrap();
        fake.assert_gone().await;
    }
}
