//! Questions to a dataset, and their answers as text, JSON, PGN, CSV and Parquet.

mod backlog;
mod board;
mod card_lines;
mod cards;
mod cards_json;
mod chosen;
mod coverage;
mod csv;
mod dataset_card;
mod diff;
mod diff_feed;
mod diff_output;
mod document;
mod exercise;
mod explain;
mod flat;
mod games;
mod gaps;
mod health;
mod history;
mod index;
mod lookup;
mod metrics;
mod mix;
mod pgn;
mod players;
mod promotions;
mod rate;
mod reasoning;
mod review;
mod runs;
mod sample;
mod status;
mod table;
mod table_export;
mod votes;
mod xray;

pub use backlog::BacklogQuestion;
pub use board::{analysis_board, diagram};
pub use card_lines::{CardLines, card_position};
pub use cards::{CardFacts, CardFilter, CardList, cause_of, name, read_cause, subject};
pub use cards_json::cards_json;
pub use chosen::ChosenChanges;
pub use coverage::Coverage;
pub use dataset_card::dataset_card;
pub use diff::Diff;
pub use diff_feed::FeedDiff;
pub use document::Document;
pub use exercise::{Exercise, has_answer, is_puzzle, one_for_each_move};
pub use explain::Explanation;
pub use games::{EvalsFinder, Found, GameTraits};
pub use gaps::Gaps;
pub use health::Health;
pub use history::{NightList, night_summary};
pub use index::{CardOrder, Index, IndexMemory, IndexParts, ListedCard, SortKey, Wanted};
pub use lookup::{AmbiguousPlayer, KnownPlayer, PlayerLookup};
pub use metrics::metrics;
pub use mix::{Mix, Movement, NightMix};
pub use pgn::{
    CHAPTERS_A_STUDY, is_annotated_export, is_study_part, plain_pgn, study_parts, write_pgn,
};
pub use players::{PlayerList, UnknownPlayer};
pub use promotions::{promotion_json, promotion_text};
pub use reasoning::{Reasoning, SHOWN_PLIES};
pub use review::{GameReview, NotFound, headline};
pub use runs::RunList;
pub use sample::sample_of_analysed;
pub use status::{AnalysisEntry, Status};
pub use table_export::{RunTable, TableExport, TableFormat};
pub use votes::{VoteScores, VoteSheet, Votes, VotesError};
pub use xray::{
    Group, Habit, HabitCards, ListedMove, MoveList, RepeatedError, Slice, TimePressure, Trend,
    TrendPoint, XRay,
};
