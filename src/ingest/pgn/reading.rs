//! Finds the one interpretation of a game's moves in which all of them are legal.

use shakmaty::Chess;

use super::moves::{Halt, Moves, play};
use super::notation::{CASELESS, ENGLISH, Letters, OTHER_LETTERS, result_suffix};
use super::repair::repair;
use super::token::is_move_at;
use crate::ingest::reject::{GameFault, RejectKind};

/// How many times a game is replayed to resolve its ambiguous moves, before it is rejected.
const TRIES: usize = 32;

/// Reads the moves that begin at byte `at` of `game`. Piece letters that are not English are
/// accepted if every language in which the game is legal gives the same moves. If no language fits,
/// English is tried again without regard to letter case.
pub fn read_moves(game: &str, at: usize, start: &Chess, forfeit: bool) -> Result<Moves, GameFault> {
    let read = |letters| read_in(letters, game, at, start, forfeit);
    let fault = match read(ENGLISH) {
        Err(fault) => fault,
        moves => return moves,
    };
    let languages = match fault.kind {
        RejectKind::Syntax => &OTHER_LETTERS[..],
        RejectKind::IllegalMove if game[fault.at..].starts_with('b') => &[],
        _ => return Err(fault),
    };
    let (mut agreed, mut faults) = (None::<Moves>, Vec::new());
    // A language that cannot read the word at which English failed need not be tried.
    let may_fit = |letters| is_move_at(game, fault.at, letters);
    for &letters in languages.iter().filter(|letters| may_fit(letters)) {
        match (read(letters), &agreed) {
            (Ok(moves), Some(first)) if moves.moves != first.moves => return Err(fault),
            (Ok(moves), _) => agreed = agreed.or(Some(moves)),
            (Err(fault), _) => faults.push(fault),
        }
    }
    let caseless = || if may_fit(CASELESS) { read(CASELESS) } else { Err(fault.clone()) };
    agreed.map_or_else(caseless, Ok).map_err(|caseless| {
        // The interpretation that gets furthest is most likely the writer's, so its error is
        // reported.
        faults.into_iter().chain([caseless]).fold(fault, further)
    })
}

fn further(first: GameFault, second: GameFault) -> GameFault {
    if second.at > first.at { second } else { first }
}

/// A word that fits two moves is accepted only if the rest of the game rules one of them out.
fn read_in(
    letters: Letters,
    game: &str,
    at: usize,
    start: &Chess,
    forfeit: bool,
) -> Result<Moves, GameFault> {
    let repaired = repair(game, at, letters, forfeit)?;
    let (ways, ambiguous) = match play(game, at, &repaired, start, &[]) {
        Ok(moves) => return Ok(moves),
        Err(Halt::GameFault(fault)) => return Err(fault),
        Err(Halt::Ambiguous(ways, fault)) => (ways, fault),
    };
    let mut untried: Vec<Vec<usize>> = (0..ways).map(|pick| vec![pick]).collect();
    let (mut found, mut faults) = (None, Vec::new());
    for _ in 0..TRIES {
        let Some(picks) = untried.pop() else {
            return found.ok_or_else(|| faults.into_iter().fold(ambiguous, further));
        };
        match play(game, at, &repaired, start, &picks) {
            Ok(_) if found.is_some() => break,
            Ok(moves) => found = Some(moves),
            Err(Halt::GameFault(fault)) => faults.push(fault),
            Err(Halt::Ambiguous(ways, _)) => {
                untried.extend((0..ways).map(|pick| [&picks[..], &[pick]].concat()));
            }
        }
    }
    Err(ambiguous)
}

/// The moves before `fault`, if there are any, and what stands after the last of them.
pub fn read_legal_prefix(
    game: &str,
    at: usize,
    start: &Chess,
    fault: &GameFault,
) -> Option<(Moves, GameFault)> {
    let mut fault = fault.clone();
    // An unreadable word can hide an illegal move before it, and that in turn an ambiguous move.
    for _ in 0..4 {
        // A stray bracket means that a variation or a remark before it was read as part of the
        // game.
        let mistyped = matches!(fault.kind, RejectKind::Syntax | RejectKind::IllegalMove)
            && !game[fault.at..].starts_with([')', '}']);
        match mistyped.then(|| read_moves(&game[..fault.at], at, start, false))? {
            Ok(moves) if moves.moves.is_empty() => break,
            Ok(moves) => {
                let last = result_suffix(game.trim_end().as_bytes()).and_then(|(_, result)| result);
                let result = moves.result.or(last);
                return Some((Moves { result, terminated: true, cut_short: true, ..moves }, fault));
            }
            Err(earlier) => fault = earlier,
        }
    }
    None
}
