//! The pages, which `serve` and `export html` share. Templates escape all text; the markup that
//! is put in unescaped comes from other templates, or is drawn from squares and numbers alone.

mod board;
mod card;
mod chart;
mod cost;
mod file;
mod game;
mod layout;
mod links;
mod lists;
mod options;
mod tab;
mod xray;

pub use file::{MAX_GAMES, export};
pub use game::{game_page, why_page};
pub use layout::{Page, SCRIPT, STYLE};
pub use links::PageLocation;
pub use lists::{games_page, players_page};
pub use options::{BadOption, Options};
pub use tab::tab_page;
pub use xray::xray_page;
