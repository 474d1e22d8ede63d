//! What a card says, as facts: detectors propose claims, and one verifier accepts or rejects them.
//! Nothing here writes a word of the card.

mod account;
mod attack;
mod better;
mod claim;
mod defences;
mod details;
mod detect;
mod material_won;
mod verify;

pub use account::{Account, RealCost, State};
pub use attack::{Attack, Side};
pub use better::Better;
pub use claim::{Cause, Claim, Cost, Draw, Oversight, Threatened, cause_names};
pub use material_won::{Gains, MaterialWon};
