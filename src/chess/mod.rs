//! The values that every other module speaks in. Nothing here does I/O.

mod attackers;
mod board_signal;
mod book;
mod evals;
mod evidence;
mod exchange;
mod fair_line;
mod forcing;
mod game;
mod game_id;
mod legal;
mod line;
mod material;
mod mates;
mod names;
mod opening;
mod origin;
mod phase;
mod player_name;
mod replay;
mod score;
mod short_mate;
mod site;
mod speed;
#[cfg(test)]
pub mod testing;
pub mod time_control;

pub use attackers::attackers;
pub use book::{BOOK_PLIES, is_book, opening_of};
pub use evals::{GameEvals, MissingLine, PositionEval, Probe, Source};
pub use evidence::{Evidence, Margin, Trial, is_same_way, same_move_in};
pub use exchange::{
    Exchange, exchange_gain, move_gain, plain_gain, standing_threat, winning_captures,
};
pub use fair_line::{FairPlay, PIECE_FOR_A_PAWN};
pub use forcing::{Gain, winning_checks};
pub use game::{Flag, Game, GameResult, Player, Variant};
pub use game_id::{GameId, HASHED_TAGS, date_formats, hashed_id};
pub use legal::{checks, has_one_move, move_of_san, move_of_uci};
pub use line::{Line, material_won, points, travel};
pub use material::{Material, Window, shown_gain};
pub use mates::{Finding, is_lone_mate, mating_side, scored_by_both};
pub use names::{name_key, near_names};
pub use opening::{Opening, opening_key};
pub use origin::{GameOrigin, SiteKind, id_in_link, path_on};
pub use phase::{Phase, count_pieces};
pub use player_name::{NameSet, PlayerName};
pub use replay::{Ending, Replay, ReplayError, start_position};
pub use score::{Eval, Score, Wdl};
pub use short_mate::{is_mated_next_move, mate_by_checks, played_to_mate, short_mate};
pub use site::Site;
pub use speed::Speed;
