//! Errors that the player made in more than one game from the same position, by any order of moves.

use std::collections::{BTreeMap, HashMap};

use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Color, EnPassantMode, Position};

use super::MoveList;
use super::own_game::{OwnGame, OwnMove};
use crate::chess::{Line, Replay};
use crate::marks::{Mark, MarkRules};
use crate::words::{count, number};

/// The moves that lead to the position are quoted up to this many plies.
const QUOTED_PLIES: usize = 16;

#[derive(Debug, Clone)]
pub struct RepeatedError {
    /// One of the games, up to and with the move.
    pub line: Line,
    pub uci: UciMove,
    /// The engine's commonest choice, and a line of that one move.
    pub better: Option<(UciMove, Line)>,
    /// One move of each game in which it was played.
    pub played: MoveList,
    /// The times that the move was played and cost as much as an inaccuracy.
    pub errors: MoveList,
    /// The points of win chance that the errors cost in all.
    pub cost: f64,
}

impl RepeatedError {
    fn ply(&self) -> usize {
        self.line.len() - 1
    }

    pub fn color(&self) -> Color {
        self.line.position(self.ply()).turn()
    }

    pub fn fen(&self) -> String {
        Fen::from_position(self.line.position(self.ply()), EnPassantMode::Legal).to_string()
    }

    /// Such as `3...f5`.
    pub fn san(&self) -> String {
        self.line.numbered_san(self.ply())
    }

    /// Such as `3...f5 after 1.e4 e5 2.Nf3 d6 3.Bc4`.
    pub fn title(&self) -> String {
        match self.ply() {
            plies @ 1..=QUOTED_PLIES => {
                format!("{} after {}", self.san(), self.line.notation(plies))
            }
            _ => self.san(),
        }
    }

    pub fn advice(&self) -> String {
        let better =
            self.better.as_ref().map(|(_, line)| format!("Better is {}.", line.numbered_san(0)));
        better.unwrap_or_default()
    }

    pub fn sentence(&self) -> String {
        let (played, errors) = (self.played.count(), self.errors.count());
        let marked = if errors == played { "each".to_owned() } else { number(errors) };
        format!("You played it in {}, and it was an error in {marked}.", count(played, "game"))
    }
}

/// The costliest first. A move must be an error in at least half of the games that have it, since
/// one that loses little looks like one now and then by chance.
pub(super) fn repeated_errors(games: &[OwnGame], rules: &MarkRules) -> Vec<RepeatedError> {
    let mut plays = HashMap::<(u64, UciMove), Vec<(usize, &OwnMove)>>::new();
    for (index, game) in games.iter().enumerate() {
        let Ok(Replay { line, .. }) = Replay::of(&game.game) else { continue };
        for played in &game.moves {
            let before = played.ply as usize - 1;
            let Zobrist64(position) = line.position(before).zobrist_hash(EnPassantMode::Legal);
            let same = plays.entry((position, game.game.moves[before])).or_default();
            if same.last().is_none_or(|&(earlier, _)| earlier != index) {
                same.push((index, played));
            }
        }
    }
    let mut all =
        Vec::from_iter(plays.iter().filter_map(|(key, plays)| repeated(games, *key, plays, rules)));
    all.sort_by(|a, b| b.cost.total_cmp(&a.cost).then_with(|| a.played.key.cmp(&b.played.key)));
    all
}

fn repeated(
    games: &[OwnGame],
    (position, uci): (u64, UciMove),
    plays: &[(usize, &OwnMove)],
    rules: &MarkRules,
) -> Option<RepeatedError> {
    // An inaccuracy on a named line has the mark Book. One that keeps the game about level, as a
    // sound gambit does, is a choice and no error.
    let errors = plays.iter().filter(|(_, played)| match played.mark {
        Some(Mark::Book) => played.cost().min(50.0 - played.win_after) >= rules.inaccuracy,
        mark => mark >= Some(Mark::Inaccuracy),
    });
    if errors.clone().count() < plays.len().div_ceil(2).max(2) {
        return None;
    }
    let (game, quickest) = errors.clone().min_by_key(|(_, played)| played.ply)?;
    let line = Replay::of(&games[*game].game).ok()?.line.prefix(quickest.ply as usize);
    let mut choices = BTreeMap::<String, (u32, UciMove)>::new();
    for best in
        errors.clone().filter_map(|(_, played)| played.best_move).filter(|&best| best != uci)
    {
        choices.entry(best.to_string()).or_insert((0, best)).0 += 1;
    }
    let start = line.position(line.len() - 1);
    let better = choices.into_values().max_by_key(|&(games, _)| games);
    let better = better.map(|(_, best)| (best, Line::legal_prefix(start.clone(), &[best])));
    let san = line.numbered_san(line.len() - 1);
    let mut error = RepeatedError {
        played: MoveList::new(format!("played_{position:016x}_{uci}"), format!("Games with {san}")),
        errors: MoveList::new(
            format!("errors_{position:016x}_{uci}"),
            format!("{san} as an error"),
        ),
        cost: errors.clone().map(|(_, played)| played.cost()).sum(),
        better: better.filter(|(_, line)| !line.is_empty()),
        line,
        uci,
    };
    plays.iter().for_each(|(game, played)| error.played.add(*game, played.ply));
    errors.for_each(|(game, played)| error.errors.add(*game, played.ply));
    Some(error)
}
