//! What is said of a move that a player tries out, where no card's sentence is needed.

use shakmaty::Role;

use super::pieces::name;
use crate::chess::Line;

#[derive(Debug, Clone)]
pub enum Remark {
    Best,
    AsGood,
    Mates,
    MatesAsQuickly,
    BetterThanGame,
    NotBest,
    Draws,
    AllowsMate(u32),
    AllowsCapture(String, Role),
    Unchecked,
}

impl Remark {
    /// A sentence about the first move of `played`.
    pub fn about(self, played: &Line) -> String {
        let said = match self {
            Remark::Best => "is the engine's move",
            Remark::AsGood => "is as good as the engine's move",
            Remark::Mates => "is checkmate",
            Remark::MatesAsQuickly => "mates as quickly as the engine's move",
            Remark::BetterThanGame => "is better than the game's move, but not the best",
            Remark::NotBest => "costs little, but is not the best",
            Remark::Draws => "ends the game in a draw",
            Remark::AllowsMate(moves) => &format!("allows mate in {moves}"),
            Remark::AllowsCapture(reply, role) => {
                &format!("allows {reply}, which takes the {}", name(role))
            }
            Remark::Unchecked => "was not checked: that takes an engine",
        };
        format!("{} {said}.", played.san(0))
    }
}
