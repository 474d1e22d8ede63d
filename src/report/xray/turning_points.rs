//! The moves at which each game went wrong, for a player with few games or no cards.

use super::MoveList;
use super::own_game::OwnGame;

/// A turning point costs at least so many points of win chance.
const LEAST_COST: f64 = 10.0;
const MOST_A_GAME: usize = 2;

/// A game that has none is listed with the player's costliest move, if any move cost a point.
pub(super) fn turning_points(games: &[OwnGame]) -> MoveList {
    let mut list = MoveList::new("turning_points", "The turning points of your games");
    for (index, game) in games.iter().enumerate() {
        let mut moves = Vec::from_iter(game.moves.iter().filter(|played| played.cost() >= 1.0));
        moves.sort_by(|a, b| b.cost().total_cmp(&a.cost()));
        let costly = moves.iter().filter(|played| played.cost() >= LEAST_COST).count();
        moves.truncate(costly.clamp(1, MOST_A_GAME));
        moves.sort_by_key(|played| played.ply);
        moves.iter().for_each(|played| list.add(index, played.ply));
    }
    list
}
