//! Questions to a dataset, and their answers as text, JSON, PGN and CSV.

mod board;
mod cards;
mod cards_json;
mod coverage;
mod csv;
mod diff;
mod diff_output;
mod document;
mod explain;
mod games;
mod mix;
mod pgn;
mod players;
mod reasoning;
mod review;
mod status;
mod table;
mod xray;

pub use self::csv::{RunTable, write_csv};
pub use cards::{CardFilter, CardList, CardOrder, label, name, undecided};
pub use cards_json::cards_json;
pub use coverage::Coverage;
pub use diff::Diff;
pub use document::Document;
pub use explain::Explanation;
pub use games::{EvalsFinder, Found, PartialDates, ids_of};
pub use mix::Mix;
pub use pgn::write_pgn;
pub use players::{PlayerList, UnknownPlayer, find_player, known_player, without_games};
pub use reasoning::{Reasoning, SHOWN_PLIES};
pub use review::{GameReview, NotFound, headline};
pub use status::{AnalysisEntry, Pace, Searched, Status};
pub use xray::{Figures, Slice, TimePressure, XRay};
