//! A game, its evals and a set of rules to marks, accuracy and cards. Pure.

mod card;
mod change;
mod confirmation;
mod haul;
mod rules;
mod sentence;
mod verdict;

pub use card::{Card, Tab};
pub use change::Change;
pub use rules::{Rules, RulesError};
pub use sentence::clock_text;
pub use verdict::{Judge, Verdict};

/// The version of everything that a run's rows depend on besides its rules and evals: the motifs,
/// the rules' logic, the opening list and the sentences. Raising it makes `classify` start over.
pub const CLASSIFIER_VERSION: u32 = 2;
