//! The pages, which `serve` and `export html` share. Templates escape all text; the markup that
//! is put in unescaped comes from other templates, or is drawn from squares and numbers alone.

mod answer;
mod card;
mod chart;
mod cost;
mod file;
mod filter_form;
mod footer;
mod frame;
mod game;
mod games;
mod group;
mod homework;
mod layout;
mod links;
mod mix;
mod options;
mod pager;
mod players;
mod practice;
mod puzzle;
mod sheet;
mod tab;
mod why;
mod xray;

pub use answer::{Answer, legal_moves};
pub use file::{MAX_GAMES, export};
pub use footer::coverage_in_words;
pub use game::game_page;
pub use games::games_page;
pub use group::group_page;
pub use homework::homework_cards;
pub use layout::{Page, SCRIPT, STYLE};
pub use links::PageLocation;
pub use mix::mix_page;
pub use options::{BadOption, Options};
pub use players::players_page;
pub use practice::{card_page, practice_page};
pub use sheet::sheet;
pub use tab::tab_page;
pub use why::why_page;
pub use xray::xray_page;
