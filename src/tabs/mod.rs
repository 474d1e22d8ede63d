//! Which tabs a move goes on, and why: rules R1-R8 and T1-T8. Pure.

mod blunders;
mod decide;
mod decision;
mod facts;
mod material;
mod rules;
mod scope;
mod tactics_tab;
#[cfg(test)]
mod tests;
mod trace;

pub use decide::{Situation, decide};
pub use decision::{Decision, DropSize, Listing, Reason, Rule};
pub use facts::Facts;
pub use material::{Material, Window, lasting_gain};
pub use rules::TabRules;
pub use scope::{Scope, scope};
pub use trace::{Step, Trace};
