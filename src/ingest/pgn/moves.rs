//! Plays a game's moves through pgn-reader, and gathers what its comments say about them.

use std::ops::ControlFlow;

use pgn_reader::{RawComment, Reader, Skip, Visitor};
use shakmaty::san::{San, SanError, SanPlus};
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, Move, Position, Role, Square};

use super::comment::{Score, best_move, clock, commands, score};
use super::notation::{ENGLISH, Letters, OTHER_LETTERS};
use super::repair::repair;
use crate::chess::{Eval, GameResult};
use crate::ingest::reject::{Fault, RejectKind, excerpt};

/// All that the moves section of a game says.
#[derive(Debug, Default)]
pub struct Moves {
    pub moves: Vec<UciMove>,
    /// Empty, or one for each move.
    pub clocks: Vec<Option<u32>>,
    /// Scores by the number of plies played, in order.
    pub scores: Vec<(usize, Score)>,
    /// The variations that Lichess's advice introduces, by the plies played before them.
    pub best_lines: Vec<(usize, Vec<UciMove>)>,
    pub result: Option<GameResult>,
    /// Whether the text ends as a whole game's does.
    pub terminated: bool,
    /// Whether a null move, or a variation that is never closed, ended the main line.
    pub cut_short: bool,
}

/// Reads the moves that begin at byte `at` of `game`. Piece letters that are not English are read
/// when all the languages in which the game is legal agree on it.
pub fn read_moves(game: &str, at: usize, start: &Chess, forfeit: bool) -> Result<Moves, Fault> {
    let read = |letters| read_in(letters, game, at, start, forfeit);
    let fault = match read(ENGLISH) {
        Err(fault) if fault.kind == RejectKind::Syntax => fault,
        settled => return settled,
    };
    let mut readings = OTHER_LETTERS.into_iter().filter_map(|letters| read(letters).ok());
    match readings.next() {
        Some(first) if readings.all(|other| other.moves == first.moves) => Ok(first),
        _ => Err(fault),
    }
}

fn read_in(
    letters: Letters,
    game: &str,
    at: usize,
    start: &Chess,
    forfeit: bool,
) -> Result<Moves, Fault> {
    let repaired = repair(game, at, letters, forfeit)?;
    let mut player = Player {
        mode: start.castles().mode(),
        position: start.clone(),
        start,
        earlier: None,
        plies: repaired.words.len(),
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
        .map_err(|error| Fault::new(RejectKind::Syntax, at, error.to_string()))?;
    let Player { mut read, position, .. } = player;
    match (stop.flatten(), repaired.words.get(read.moves.len())) {
        (Some(Stop::NullMove), _) => read.cut_short = true,
        (Some(Stop::Refused(why)), Some(word)) => {
            let dots = position.turn().fold_wb(".", "...");
            let written = excerpt(game[word.clone()].trim_end_matches(['!', '?']));
            let reason = format!("move {}{dots} {written} {why}", position.fullmoves());
            return Err(Fault::new(RejectKind::IllegalMove, word.start, reason));
        }
        (None, None) if read.moves.len() == repaired.words.len() => {}
        (_, word) => {
            let at = word.map_or(at, |word| word.start);
            return Err(Fault::new(RejectKind::Syntax, at, "the moves cannot be read from here"));
        }
    }
    read.clocks.truncate(read.moves.len());
    Ok(read)
}

enum Stop {
    NullMove,
    Refused(&'static str),
}

struct Player<'a> {
    mode: CastlingMode,
    start: &'a Chess,
    position: Chess,
    /// A position that trails the game and its ply, moved up only when a line needs it.
    earlier: Option<(Chess, usize)>,
    plies: usize,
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

impl Player<'_> {
    fn note(&mut self, comment: &[u8]) {
        let ply = self.read.moves.len();
        for (name, value) in commands(comment) {
            match name {
                b"clk" if (1..=self.plies).contains(&ply) => {
                    if let Some(clock) = clock(value) {
                        self.read.clocks.resize(self.plies, None);
                        self.read.clocks[ply - 1].get_or_insert(clock);
                    }
                }
                b"eval" if self.read.scores.last().is_none_or(|&(last, _)| last < ply) => {
                    let possible =
                        |s: &Score| s.eval != Eval::Checkmate || self.position.is_checkmate();
                    if let Some(score) = score(value).filter(possible) {
                        self.read.scores.reserve((self.plies + 1).saturating_sub(ply));
                        self.read.scores.push((ply, score));
                    }
                }
                _ => {}
            }
        }
        let text = comment.trim_ascii();
        if !(text.starts_with(b"[%") && text.ends_with(b"]")) {
            self.advised = best_move(text).or(self.advised);
        }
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

impl Visitor for Player<'_> {
    type Tags = ();
    type Movetext = ();
    type Output = Option<Stop>;

    fn begin_tags(&mut self) -> ControlFlow<Option<Stop>> {
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<Option<Stop>> {
        ControlFlow::Continue(())
    }

    fn san(&mut self, (): &mut (), SanPlus { san, .. }: SanPlus) -> ControlFlow<Option<Stop>> {
        match &mut self.line {
            Some(line) if line.broken || line.nested > 0 => {}
            Some(line) => match san.to_move(&line.position) {
                Ok(m) if !line.moves.is_empty() || san == line.advised => {
                    line.moves.push(m.to_uci(self.mode));
                    line.position.play_unchecked(m);
                }
                _ => line.broken = true,
            },
            None if san == San::Null => return ControlFlow::Break(Some(Stop::NullMove)),
            None => match resolve(san, &self.position) {
                Ok(m) => {
                    self.read.moves.push(m.to_uci(self.mode));
                    self.position.play_unchecked(m);
                    self.advised = None;
                }
                Err(why) => return ControlFlow::Break(Some(Stop::Refused(why))),
            },
        }
        ControlFlow::Continue(())
    }

    fn partial_comment(&mut self, (): &mut (), part: RawComment<'_>) -> ControlFlow<Option<Stop>> {
        self.long_comment.extend_from_slice(part.as_bytes());
        ControlFlow::Continue(())
    }

    fn comment(&mut self, (): &mut (), comment: RawComment<'_>) -> ControlFlow<Option<Stop>> {
        let mut long = std::mem::take(&mut self.long_comment);
        if self.line.is_none() && long.is_empty() {
            self.note(comment.as_bytes());
        } else if self.line.is_none() {
            long.extend_from_slice(comment.as_bytes());
            self.note(&long);
        }
        ControlFlow::Continue(())
    }

    fn begin_variation(&mut self, (): &mut ()) -> ControlFlow<Option<Stop>, Skip> {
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

    fn end_variation(&mut self, (): &mut ()) -> ControlFlow<Option<Stop>> {
        match self.line.take() {
            Some(line) if line.nested > 0 => {
                self.line = Some(BestLine { nested: line.nested - 1, ..line });
            }
            Some(line) if !line.moves.is_empty() => {
                self.read.best_lines.push((self.read.moves.len() - 1, line.moves));
            }
            // A reader's own variation can stand before Lichess's.
            Some(line) => self.advised = Some(line.advised),
            None => {}
        }
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, (): ()) -> Option<Stop> {
        None
    }
}

/// The one legal move that `san` can mean. A wrong or missing `x` is forgiven, and a move given by
/// its two squares needs no piece letter.
fn resolve(san: San, position: &Chess) -> Result<Move, &'static str> {
    const ILLEGAL: &str = "is illegal here";
    let exactly = |san: San| match san.to_move(position) {
        Ok(m) => Some(Ok(m)),
        Err(SanError::AmbiguousSan) => Some(Err("is ambiguous: more than one piece can make it")),
        Err(SanError::IllegalSan) => None,
    };
    exactly(san).unwrap_or_else(|| {
        let San::Normal { role, file, rank, capture, to, promotion } = san else {
            return Err(ILLEGAL);
        };
        let loosely = |promotion| match (file, rank) {
            (Some(file), Some(rank)) => {
                let uci = UciMove::Normal { from: Square::from_coords(file, rank), to, promotion };
                let m = uci.to_move(position).ok();
                m.filter(|m| role == Role::Pawn || m.role() == role).map(Ok)
            }
            _ => {
                // `d5` is never a pawn's capture.
                let other = (role != Role::Pawn || file.is_some()) && !capture;
                let with =
                    |capture| exactly(San::Normal { role, file, rank, capture, to, promotion });
                with(capture).or_else(|| with(other))
            }
        };
        loosely(promotion).unwrap_or_else(|| match (promotion, loosely(Some(Role::Queen))) {
            (None, Some(_)) => Err("does not say what the pawn promotes to"),
            _ => Err(ILLEGAL),
        })
    })
}
