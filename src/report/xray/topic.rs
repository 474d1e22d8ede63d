//! The things in which a player is compared with others.

use strum::IntoEnumIterator;

use super::Slice;
use super::played::{Played, Tactic};
use crate::chess::Phase;
use crate::tabs::Reason;
use crate::tactics::Kind;
use crate::words::heading;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// Moves marked Mistake or Blunder.
    Errors(Phase),
    TimeTrouble,
    /// Cards of the Blunders tab.
    Reason(Reason),
    /// Cards of the Tactics tab.
    Missed(Kind),
    Allowed(Kind),
}

/// The reasons that a Blunders card can have, as a coach would name them.
const REASONS: [(Reason, &str); 8] = [
    (Reason::HungPiece, "Hanging a piece"),
    (Reason::LostMaterial, "Losing material"),
    (Reason::WalkedIntoMate, "Walking into a mate"),
    (Reason::MissedMate, "Missing a short mate"),
    (Reason::MissedTactic, "Missing a tactic"),
    (Reason::FreePiece, "Missing a free piece"),
    (Reason::MissedRecapture, "Missing a recapture"),
    (Reason::Stalemate, "Allowing stalemate"),
];

impl Topic {
    pub(super) fn all() -> impl Iterator<Item = Topic> {
        // The reasons already stand for these two, and a weakness should be named once.
        let motifs =
            Kind::iter().filter(|kind| ![Kind::Checkmate, Kind::HangingPiece].contains(kind));
        [Phase::Opening, Phase::Middlegame, Phase::Endgame]
            .map(Topic::Errors)
            .into_iter()
            .chain([Topic::TimeTrouble])
            .chain(REASONS.map(|(reason, _)| Topic::Reason(reason)))
            .chain(motifs.flat_map(|kind| [Topic::Missed(kind), Topic::Allowed(kind)]))
    }

    pub(super) fn needs_lines(self) -> bool {
        !matches!(self, Topic::Errors(_) | Topic::TimeTrouble)
    }

    /// How often it happened in a game, and in how many moves. `None` if the game cannot tell.
    pub(super) fn count(self, game: &Played) -> Option<(u32, u32)> {
        let (times, moves) = match self {
            Topic::Errors(phase) => {
                let counts = game.counts(Slice::Phase(phase));
                (counts.errors, counts.moves)
            }
            Topic::TimeTrouble => (game.time_trouble_moves, game.clocked_moves),
            Topic::Reason(reason) => {
                (game.counts(Slice::Reason(reason)).blunders, game.counts(Slice::All).moves)
            }
            Topic::Missed(kind) => (game.cards_of(Tactic::Missed(kind)), game.all_moves),
            Topic::Allowed(kind) => (game.cards_of(Tactic::Allowed(kind)), game.all_moves),
        };
        (moves > 0 && (game.side.has_lines() || !self.needs_lines())).then_some((times, moves))
    }

    /// For programs, such as `endgame`, `hung_piece` or `missed_fork`.
    pub(super) fn name(self) -> String {
        match self {
            Topic::Errors(phase) => phase.to_string(),
            Topic::TimeTrouble => "time_trouble".to_owned(),
            Topic::Reason(reason) => reason.to_string(),
            Topic::Missed(kind) => format!("missed_{kind}"),
            Topic::Allowed(kind) => format!("allowed_{kind}"),
        }
    }

    pub fn title(self) -> String {
        match self {
            Topic::Errors(phase) => format!("Errors in the {phase}"),
            Topic::TimeTrouble => "Time trouble".to_owned(),
            Topic::Reason(reason) => {
                let named = REASONS.iter().find(|(own, _)| *own == reason);
                named.map_or_else(|| heading(reason.into()), |(_, title)| (*title).to_owned())
            }
            Topic::Missed(kind) => format!("{}, missed", heading(kind.into())),
            Topic::Allowed(kind) => format!("{}, allowed", heading(kind.into())),
        }
    }

    /// What its rate counts.
    pub(super) fn unit(self) -> String {
        match self {
            Topic::Errors(phase) => format!("moves marked ? or ?? in 100 {phase} moves"),
            Topic::TimeTrouble => "of 100 moves made with little time left".to_owned(),
            _ => "cards in 100 moves".to_owned(),
        }
    }
}
