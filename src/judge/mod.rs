//! A game, its evals and a set of rules to marks, accuracy and cards. Pure.

mod card;
mod cause;
mod chances;
mod change;
mod confirmed;
mod material_won;
mod own_moves;
mod rules;
mod sentence;
mod story;
mod tab;
mod verdict;
mod winning_line;

pub use card::Card;
pub use cause::Cause;
pub use chances::{chances, is_punished};
pub use own_moves::own_moves;
pub use rules::{Change, Rules, RulesError};
pub use sentence::clock_text;
pub use tab::Tab;
pub use verdict::{Judge, Verdict};

/// The version of everything that a run's rows depend on besides its rules and evals: the motifs,
/// the rules' logic, the opening list and the sentences. Raising it makes `classify` start over.
pub const CLASSIFIER_VERSION: u32 = 4;
