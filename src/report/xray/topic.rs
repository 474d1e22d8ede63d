//! The things in which a player is compared with others.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use super::Slice;
use super::played::{Counts, Played, Tactic};
use crate::chess::{GameId, Phase};
use crate::tabs::Reason;
use crate::tactics::Kind;
use crate::words::heading;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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

const PHASES: [Phase; 3] = [Phase::Opening, Phase::Middlegame, Phase::Endgame];

/// All that a comparison needs of one player's moves in a game.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Occasions {
    pub game_id: GameId,
    pub has_won: Option<bool>,
    pub time_control: Option<CompactString>,
    has_lines: bool,
    /// The moves that the choice of time pressure counts, by phase.
    counted_moves: [u32; 3],
    clocked_moves: u32,
    all_moves: u32,
    /// Only the topics that occurred.
    times: Vec<(Topic, u32)>,
}

impl Occasions {
    pub(super) fn of(game: &Played) -> Occasions {
        let in_slice = |(slice, counts): (&Slice, &Counts)| match *slice {
            Slice::Phase(phase) => Some((Topic::Errors(phase), counts.errors)),
            Slice::Reason(reason) => Some((Topic::Reason(reason), counts.blunders)),
            _ => None,
        };
        let tactics = game.tactics.iter().map(|(tactic, &cards)| match *tactic {
            Tactic::Missed(kind) => (Topic::Missed(kind), cards),
            Tactic::Allowed(kind) => (Topic::Allowed(kind), cards),
        });
        let times = game.slices.iter().filter_map(in_slice).chain(tactics);
        let times = times.chain([(Topic::TimeTrouble, game.time_trouble_moves)]);
        Occasions {
            game_id: game.side.game_id.clone(),
            has_won: game.has_won,
            time_control: game.time_control.clone(),
            has_lines: game.side.has_lines(),
            counted_moves: PHASES.map(|phase| game.counts(Slice::Phase(phase)).moves),
            clocked_moves: game.clocked_moves,
            all_moves: game.all_moves,
            times: times.filter(|&(_, times)| times > 0).collect(),
        }
    }
}

impl Topic {
    pub(super) fn all() -> impl Iterator<Item = Topic> {
        // The reasons already stand for these two, and a weakness should be named once.
        let motifs =
            Kind::iter().filter(|kind| ![Kind::Checkmate, Kind::HangingPiece].contains(kind));
        PHASES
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
    pub(super) fn count(self, game: &Occasions) -> Option<(u32, u32)> {
        let moves = match self {
            Topic::Errors(phase) => game.counted_moves[phase as usize],
            Topic::TimeTrouble => game.clocked_moves,
            Topic::Reason(_) => game.counted_moves.iter().sum(),
            Topic::Missed(_) | Topic::Allowed(_) => game.all_moves,
        };
        let times = game.times.iter().find(|(own, _)| *own == self).map_or(0, |&(_, times)| times);
        (moves > 0 && (game.has_lines || !self.needs_lines())).then_some((times, moves))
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
