//! Which rows are the chosen players', for the reports that read a run batch by batch.

use std::collections::HashMap;

use shakmaty::{ByColor, Color};

use crate::chess::{Game, GameId, NameSet};
use crate::store::{Batch, CardChange, Dataset, GamesTable, StoreError};
use crate::user_input::move_address;

/// The sides that the chosen players took in the games of a batch.
pub(super) struct ChosenSides(Option<HashMap<GameId, ByColor<bool>>>);

impl ChosenSides {
    /// With no `players`, every side is chosen.
    pub fn of(
        dataset: &Dataset,
        batch: Batch,
        players: Option<&NameSet>,
    ) -> Result<ChosenSides, StoreError> {
        let Some(players) = players else { return Ok(ChosenSides(None)) };
        let mut games = HashMap::new();
        for game in GamesTable(dataset).headers(batch)? {
            let game = game?;
            let names = ByColor { white: game.white, black: game.black };
            games
                .insert(game.game_id, names.map(|own| players.contains(game.site, own.as_deref())));
        }
        Ok(ChosenSides(Some(games)))
    }

    pub fn has_side(&self, id: &GameId, color: Color) -> bool {
        self.0.as_ref().is_none_or(|games| games.get(id).is_some_and(|sides| sides[color]))
    }

    pub fn has_game(&self, id: &GameId) -> bool {
        Color::ALL.into_iter().any(|color| self.has_side(id, color))
    }
}

/// Tells the feed's changes of some players' cards from the others. It holds one batch's games.
pub struct ChosenChanges<'a> {
    dataset: &'a Dataset,
    players: NameSet,
    batch: Option<Batch>,
    games: HashMap<GameId, Game>,
}

impl<'a> ChosenChanges<'a> {
    pub fn new(dataset: &'a Dataset, players: NameSet) -> ChosenChanges<'a> {
        ChosenChanges { dataset, players, batch: None, games: HashMap::new() }
    }

    /// A removal passes if its game or its player's name is gone, since the card may have been theirs.
    pub fn admits(&mut self, change: &CardChange) -> Result<bool, StoreError> {
        if self.batch != Some(change.batch) {
            let games = GamesTable(self.dataset).read(change.batch)?;
            let games = games.map(|stored| stored.map(|own| (own.game.id.clone(), own.game)));
            (self.games, self.batch) = (games.collect::<Result<_, _>>()?, Some(change.batch));
        }
        let mover = move_address(&change.card_id).ok().and_then(|(id, ply)| {
            let game = self.games.get(&id)?;
            let black_starts = game.start_fen.as_ref().is_some_and(|fen| fen.contains(" b "));
            let color = Color::from_white((ply % 2 == 1) != black_starts);
            Some((game.site(), game.players[color].name.as_deref()?))
        });
        Ok(match (mover, &change.card) {
            (Some((site, name)), _) => self.players.contains(site, Some(name)),
            (None, Some(card)) => self.players.contains(card.site, card.player.as_deref()),
            (None, None) => true,
        })
    }
}
