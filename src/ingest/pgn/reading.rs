//! The one reading of a game's moves under which all of them are legal.

use shakmaty::Chess;

use super::moves::{Halt, Moves, play};
use super::notation::{CASELESS, ENGLISH, Letters, OTHER_LETTERS, result_suffix};
use super::repair::repair;
use super::token::is_move_at;
use crate::ingest::reject::{Fault, RejectKind};

/// How often a game is played to tell what its doubtful words mean, before it counts as ambiguous.
const TRIES: usize = 32;

/// Reads the moves that begin at byte `at` of `game`. Piece letters that are not English are read
/// when all the languages in which the game is legal agree on it, and letters of the wrong case
/// when no language fits.
pub fn read_moves(game: &str, at: usize, start: &Chess, forfeit: bool) -> Result<Moves, Fault> {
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
    // Letters that cannot read the word at which English failed get no further.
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
        // The reading that gets furthest is the writer's.
        faults.into_iter().chain([caseless]).fold(fault, further)
    })
}

fn further(first: Fault, second: Fault) -> Fault {
    if second.at > first.at { second } else { first }
}

/// A word that fits two moves is settled by the rest of the game, or not at all.
fn read_in(
    letters: Letters,
    game: &str,
    at: usize,
    start: &Chess,
    forfeit: bool,
) -> Result<Moves, Fault> {
    let repaired = repair(game, at, letters, forfeit)?;
    let (ways, ambiguous) = match play(game, at, &repaired, start, &[]) {
        Ok(moves) => return Ok(moves),
        Err(Halt::Fault(fault)) => return Err(fault),
        Err(Halt::Fork(ways, fault)) => (ways, fault),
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
            Err(Halt::Fault(fault)) => faults.push(fault),
            Err(Halt::Fork(ways, _)) => {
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
    fault: &Fault,
) -> Option<(Moves, Fault)> {
    let mut fault = fault.clone();
    // A word that is no move can hide an illegal move before it, and that an ambiguous one.
    for _ in 0..4 {
        // Before a stray bracket, a variation or a remark has been taken for the game.
        let mistyped = matches!(fault.kind, RejectKind::Syntax | RejectKind::IllegalMove)
            && !game[fault.at..].starts_with([')', '}']);
        match mistyped.then(|| read_moves(&game[..fault.at], at, start, false))? {
            Ok(moves) if moves.moves.is_empty() => break,
            Ok(moves) => {
                let last = result_suffix(game.trim_end().as_bytes()).map(|(_, result)| result);
                let result = moves.result.or(last);
                return Some((Moves { result, terminated: true, cut_short: true, ..moves }, fault));
            }
            Err(earlier) => fault = earlier,
        }
    }
    None
}
