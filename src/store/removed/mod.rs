//! The players who were removed, and what keeps them from coming back.

mod gate;
mod mentions;
mod record;

pub use gate::{Gate, players_with_rejects};
pub use record::RemovedPlayers;
