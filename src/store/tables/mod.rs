//! What a dataset holds for its users, a file for each table.

pub mod aliases;
pub mod analyses;
pub mod dismissals;
pub mod evals;
pub mod evals_file;
pub mod flat;
pub mod game_set;
pub mod games;
pub mod games_note;
pub mod history;
pub mod imports;
pub mod mate_searches;
pub mod of_games;
pub mod position;
pub mod probes;
pub mod rejects;
pub mod run;
pub mod tags;
