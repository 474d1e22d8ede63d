//! Plays a game's moves through pgn-reader, and gathers what its comments say about them.

use std::ops::{ControlFlow, Range};

use pgn_reader::{RawComment, Reader, Skip, Visitor};
use shakmaty::san::{San, SanPlus};
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, Move, Position};

use super::comment::{CommentScore, best_move, clock, commands, dump_comment, elapsed, score};
use super::notation::Written;
use super::repair::Repaired;
use super::resolve::{AMBIGUOUS, candidates, resolve};
use crate::chess::{Eval, GameResult};
use crate::ingest::reject::{GameFault, RejectKind, excerpt};

/// All that the moves section of a game says.
#[derive(Debug, Default)]
pub struct Moves {
    pub moves: Vec<UciMove>,
    /// Empty, or one for each move.
    pub clocks: Vec<Option<u32>>,
    /// Likewise, the milliseconds that each move took.
    pub elapsed: Vec<Option<u32>>,
    /// Whether an eval or a time was written in a form that is not known.
    pub has_unread_annotation: bool,
    /// Scores by the number of plies played, in order.
    pub scores: Vec<(usize, CommentScore)>,
    /// The variations that Lichess's advice introduces, by the plies played before them.
    pub best_lines: Vec<(usize, Vec<UciMove>)>,
    pub result: Option<GameResult>,
    /// Whether the text ends as a whole game's does.
    pub terminated: bool,
    /// Whether the main line ended early: at a null move, a variation that is never closed, or a
    /// mistyped move.
    pub cut_short: bool,
}

/// Why moves could not be played to their end.
pub enum Halt {
    GameFault(GameFault),
    /// A word fits this many legal moves, and `picks` has no entry left to choose one.
    Ambiguous(usize, GameFault),
}

/// Plays the repaired moves of `game`, which begin at byte `at`. `picks` choose, in order, among
/// the moves that a word can mean.
pub fn play(
    game: &str,
    at: usize,
    repaired: &Repaired,
    start: &Chess,
    picks: &[usize],
) -> Result<Moves, Halt> {
    let syntax =
        |at, reason: String| Halt::GameFault(GameFault::new(RejectKind::Syntax, at, reason));
    let mut player = MoveVisitor {
        mode: start.castles().mode(),
        position: start.clone(),
        start,
        earlier: None,
        plies: repaired.words.len(),
        unresolved: &repaired.unresolved,
        picks,
        advised: None,
        line: None,
        long_comment: Vec::new(),
        read: Moves {
            moves: Vec::with_capacity(repaired.words.len()),
            result: repaired.result,
            terminated: repaired.terminated,
            cut_short: repaired.open_variation,
            ..Moves::default()
        },
    };
    let stop = Reader::new(repaired.text.as_bytes())
        .read_game(&mut player)
        .map_err(|error| syntax(at, error.to_string()))?;
    let MoveVisitor { mut read, position, .. } = player;
    let refuse = |word: &Range<usize>, why: &str| {
        let dots = position.turn().fold_wb(".", "...");
        let written = excerpt(game[word.clone()].trim_end_matches(['!', '?']));
        let reason = format!("move {}{dots} {written} {why}", position.fullmoves());
        GameFault::new(RejectKind::IllegalMove, word.start, reason)
    };
    match (stop.flatten(), repaired.words.get(read.moves.len())) {
        (Some(StopReason::NullMove), _) => read.cut_short = true,
        (Some(StopReason::Refused(why)), Some(word)) => {
            return Err(Halt::GameFault(refuse(word, why)));
        }
        (Some(StopReason::Ambiguous(ways)), Some(word)) => {
            return Err(Halt::Ambiguous(ways, refuse(word, AMBIGUOUS)));
        }
        (None, None) if read.moves.len() == repaired.words.len() => {}
        (_, word) => {
            let at = word.map_or(at, |word| word.start);
            return Err(syntax(at, "the moves cannot be read from here".into()));
        }
    }
    read.clocks.truncate(read.moves.len());
    Ok(read)
}

enum StopReason {
    NullMove,
    Refused(&'static str),
    Ambiguous(usize),
}

struct MoveVisitor<'a> {
    mode: CastlingMode,
    start: &'a Chess,
    position: Chess,
    /// An earlier position of the game and its ply. It is advanced only when a variation needs it.
    earlier: Option<(Chess, usize)>,
    plies: usize,
    /// The unresolved moves and the picks that have not been reached yet.
    unresolved: &'a [(usize, Written)],
    picks: &'a [usize],
    /// The move that the last move's comment names as best.
    advised: Option<San>,
    line: Option<BestLine>,
    long_comment: Vec<u8>,
    read: Moves,
}

/// The variation being read.
struct BestLine {
    position: Chess,
    advised: San,
    moves: Vec<UciMove>,
    /// Variations open inside it.
    nested: usize,
    broken: bool,
}

impl MoveVisitor<'_> {
    fn note(&mut self, comment: &[u8]) {
        if let Some((score, clock)) = dump_comment(comment) {
            self.note_score(score);
            return self.note_clock(clock);
        }
        for (name, value) in commands(comment) {
            let noted = match name {
                b"clk" => clock(value).map(|left| self.note_clock(left)),
                b"emt" => elapsed(value).map(|spent| self.note_elapsed(spent)),
                b"eval" => score(value).map(|score| self.note_score(Some(score))),
                _ => continue,
            };
            self.read.has_unread_annotation |= noted.is_none();
        }
        let text = comment.trim_ascii();
        if !(text.starts_with(b"[%") && text.ends_with(b"]")) {
            self.advised = best_move(text).or(self.advised);
        }
    }

    fn note_clock(&mut self, left: u32) {
        note_time(&mut self.read.clocks, self.read.moves.len(), self.plies, left);
    }

    fn note_elapsed(&mut self, spent: u32) {
        note_time(&mut self.read.elapsed, self.read.moves.len(), self.plies, spent);
    }

    /// If a position has several scores, the first possible one counts.
    fn note_score(&mut self, score: Option<CommentScore>) {
        let ply = self.read.moves.len();
        if let Some(score) = score
            && self.read.scores.last().is_none_or(|&(last, _)| last < ply)
            && (score.eval != Eval::Checkmate || self.position.is_checkmate())
        {
            self.read.scores.reserve((self.plies + 1).saturating_sub(ply));
            self.read.scores.push((ply, score));
        }
    }

    fn next_move(&mut self, san: San) -> Result<Move, StopReason> {
        if san != San::Null {
            return resolve(san, &self.position).map_err(StopReason::Refused);
        }
        let unresolved_move =
            self.unresolved.split_off_first().filter(|(ply, _)| *ply == self.read.moves.len());
        let &(_, written) = unresolved_move.ok_or(StopReason::NullMove)?;
        let moves = candidates(written, &self.position).map_err(StopReason::Refused)?;
        let pick = if moves.len() == 1 { Some(&0) } else { self.picks.split_off_first() };
        pick.and_then(|&pick| moves.get(pick).copied()).ok_or(StopReason::Ambiguous(moves.len()))
    }

    fn before_last_move(&mut self) -> Option<Chess> {
        let wanted = self.read.moves.len().checked_sub(1)?;
        let (position, ply) = self.earlier.get_or_insert_with(|| (self.start.clone(), 0));
        for uci in &self.read.moves[*ply..wanted] {
            position.play_unchecked(uci.to_move(position).ok()?);
        }
        *ply = wanted;
        Some(position.clone())
    }
}

/// Notes the time of move `ply` of `plies`. If a move has several, the first one counts.
fn note_time(times: &mut Vec<Option<u32>>, ply: usize, plies: usize, time: u32) {
    if (1..=plies).contains(&ply) {
        times.resize(plies, None);
        times[ply - 1].get_or_insert(time);
    }
}

impl Visitor for MoveVisitor<'_> {
    type Tags = ();
    type Movetext = ();
    type Output = Option<StopReason>;

    fn begin_tags(&mut self) -> ControlFlow<Option<StopReason>> {
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<Option<StopReason>> {
        ControlFlow::Continue(())
    }

    fn san(
        &mut self,
        (): &mut (),
        SanPlus { san, .. }: SanPlus,
    ) -> ControlFlow<Option<StopReason>> {
        match &mut self.line {
            Some(line) if line.broken || line.nested > 0 => {}
            Some(line) => match san.to_move(&line.position) {
                Ok(m) if !line.moves.is_empty() || san == line.advised => {
                    line.moves.push(m.to_uci(self.mode));
                    line.position.play_unchecked(m);
                }
                _ => line.broken = true,
            },
            None => match self.next_move(san) {
                Ok(m) => {
                    self.read.moves.push(m.to_uci(self.mode));
                    self.position.play_unchecked(m);
                    self.advised = None;
                }
                Err(stop) => return ControlFlow::Break(Some(stop)),
            },
        }
        ControlFlow::Continue(())
    }

    fn partial_comment(
        &mut self,
        (): &mut (),
        part: RawComment<'_>,
    ) -> ControlFlow<Option<StopReason>> {
        self.long_comment.extend_from_slice(part.as_bytes());
        ControlFlow::Continue(())
    }

    fn comment(&mut self, (): &mut (), comment: RawComment<'_>) -> ControlFlow<Option<StopReason>> {
        let mut long = std::mem::take(&mut self.long_comment);
        if self.line.is_none() && long.is_empty() {
            self.note(comment.as_bytes());
        } else if self.line.is_none() {
            long.extend_from_slice(comment.as_bytes());
            self.note(&long);
        }
        ControlFlow::Continue(())
    }

    fn begin_variation(&mut self, (): &mut ()) -> ControlFlow<Option<StopReason>, Skip> {
        if let Some(line) = &mut self.line {
            line.nested += 1;
        } else if let Some(advised) = self.advised.take()
            && let Some(position) = self.before_last_move()
        {
            let moves = Vec::with_capacity(12);
            self.line = Some(BestLine { position, advised, moves, nested: 0, broken: false });
        } else {
            return ControlFlow::Continue(Skip(true));
        }
        ControlFlow::Continue(Skip(false))
    }

    fn end_variation(&mut self, (): &mut ()) -> ControlFlow<Option<StopReason>> {
        match self.line.take() {
            Some(line) if line.nested > 0 => {
                self.line = Some(BestLine { nested: line.nested - 1, ..line });
            }
            Some(line) if !line.moves.is_empty() => {
                self.read.best_lines.push((self.read.moves.len() - 1, line.moves));
            }
            // A user's own variation can come before Lichess's.
            Some(line) => self.advised = Some(line.advised),
            None => {}
        }
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, (): ()) -> Option<StopReason> {
        None
    }
}
