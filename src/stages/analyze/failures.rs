//! Tells a game that an engine cannot search from an engine that is broken.
//!
//! A failure counts against the game only if the engine finished other games in the same run. So
//! the games that a broken engine failed on are tried again for as long as it is broken.

use std::collections::HashMap;

use shakmaty::{Chess, EnPassantMode, FromSetup, Position, PositionErrorKinds};

use crate::chess::{Game, GameId, start_position};
use crate::store::{Dataset, Failure, Failures, GameKey, StoreError, StoredGame};

/// The failures of one analysis, as they were when the job began.
pub(super) struct KnownFailures<'a> {
    dataset: &'a Dataset,
    analysis: String,
    earlier: HashMap<(GameId, i32), Failure>,
}

impl<'a> KnownFailures<'a> {
    pub fn read(dataset: &'a Dataset, analysis: &str) -> Result<Self, StoreError> {
        let own = Failures(dataset).all()?.into_iter().filter(|own| own.analysis == analysis);
        let earlier = own.map(|own| ((own.game_id.clone(), own.plies), own)).collect();
        Ok(KnownFailures { dataset, analysis: analysis.to_owned(), earlier })
    }

    /// This analysis's failure on a game. Another engine's says nothing about this one.
    pub fn on(&self, game_id: &GameId, plies: i32) -> Option<&Failure> {
        self.earlier.get(&(game_id.clone(), plies))
    }

    pub fn record(&self, stored: &StoredGame, fault: String) -> Result<Failure, StoreError> {
        let GameKey { game_id, game_number, plies } = stored.key();
        let refused = has_impossible_material(&stored.game);
        let reason = if refused {
            format!("it starts with more promoted pieces than missing pawns, and {fault}")
        } else {
            fault
        };
        let times_confirmed = self.on(&game_id, plies).map_or(0, |own| own.times_confirmed);
        let analysis = self.analysis.clone();
        let failure =
            Failure { game_id, game_number, plies, analysis, reason, refused, times_confirmed };
        Failures(self.dataset).record(&failure)?;
        Ok(failure)
    }

    /// Counts a run's failures against their games, if the engine finished at least as many games
    /// as it newly failed on.
    pub fn confirm(&self, failures: &mut [Failure], finished: u64) -> Result<(), StoreError> {
        let doubtful = failures.iter().filter(|own| own.may_be_the_engines()).count() as u64;
        if finished >= doubtful.max(1) {
            for failure in failures {
                failure.times_confirmed = failure.times_confirmed.saturating_add(1);
                Failures(self.dataset).record(failure)?;
            }
        }
        Ok(())
    }
}

/// Stockfish refuses such a start from version 19 on.
fn has_impossible_material(game: &Game) -> bool {
    let start = game.start_fen.as_ref().and_then(|fen| start_position(fen, game.variant));
    start.is_some_and(|start| {
        let setup = start.to_setup(EnPassantMode::Legal);
        Chess::from_setup(setup, game.variant.castling_mode())
            .is_err_and(|error| error.kinds().contains(PositionErrorKinds::TOO_MUCH_MATERIAL))
    })
}
