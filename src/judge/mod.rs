//! A game, its evals and a set of rules to marks, accuracy and cards. Pure.

mod card;
mod chances;
mod change;
mod guess;
mod proof;
mod rules;
mod tab;
mod trials;
mod verdict;
mod words;

pub use card::Card;
pub use chances::{chances, is_punished};
pub use guess::{Grade, Guess, Stored};
pub use proof::{Draw, cause_names};
pub use rules::{Change, Rules, RulesError};
pub use tab::Tab;
pub use trials::{Question, Tried};
pub use verdict::{Judge, Verdict};
pub use words::{Remark, Sentence};

/// The version of everything that a run's rows depend on besides its rules and evals: the motifs,
/// the rules' logic, the opening list and the sentences. Raising it makes `classify` start over.
pub const CLASSIFIER_VERSION: u32 = 7;
