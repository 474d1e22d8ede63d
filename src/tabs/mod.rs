//! Which tabs a move goes on, and why: rules R1-R8 and T1-T8. Pure.

mod blunders;
mod chance;
mod decide;
mod decision;
mod facts;
mod line_motifs;
mod reason;
mod rules;
mod scope;
mod situation;
mod tactics_tab;
#[cfg(test)]
mod tests;
mod trace;

pub use chance::BestTactic;
pub use decide::decide;
pub use decision::{Decision, Listing};
pub use facts::{DropSize, Facts};
pub use line_motifs::CardMotifs;
pub use reason::{Reason, Rule};
pub use rules::TabRules;
pub use scope::{Scope, scope};
pub use situation::Situation;
pub use trace::{Step, Trace};
