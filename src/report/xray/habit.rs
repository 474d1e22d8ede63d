//! A kind of blunder, by the cause that heads its cards, and a coach's words for it.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::report::cause_of;
use crate::store::CardRow;
use crate::words::heading;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Habit {
    pub cause: CompactString,
    /// Whether the move allowed the cause, rather than missed it.
    pub punished: bool,
}

/// A habit's title, what the player did, and what to do about it.
type Wording = [&'static str; 3];

const CHECKS_FIRST: &str =
    "Before you move, look at each of your own checks, captures and threats.";
const THEIR_CHECKS: &str =
    "Before you move, look at each check, capture and threat that it would allow.";
const LANDING: &str = "Before you let go of a piece, ask what can take it there.";

impl Habit {
    pub(super) fn of(card: &CardRow) -> Habit {
        Habit { cause: cause_of(card).into(), punished: card.punished }
    }

    /// Whether its cards prove a cause, and not only a loss.
    pub(super) fn has_cause(&self) -> bool {
        !matches!(&*self.cause, "lost_material" | "missed_material")
    }

    /// For programs, such as `ignored_threat`, `allowed_fork` or `missed_checkmate`.
    pub(super) fn name(&self) -> String {
        match (self.own_wording(), &*self.cause) {
            (Some(_), cause) if !matches!(cause, "checkmate" | "false_guard") => cause.to_owned(),
            (_, cause) => format!("{}_{cause}", if self.punished { "allowed" } else { "missed" }),
        }
    }

    /// For `--drilldown`, where some of the names alone mean one of the rules' reasons.
    pub fn row(&self) -> String {
        format!("habit_{}", self.name())
    }

    pub fn title(&self) -> String {
        let verb = if self.punished { "Allowing" } else { "Missing" };
        self.own_wording()
            .map_or_else(|| format!("{verb} {}", self.noun()), |wording| wording[0].into())
    }

    /// What follows "You".
    pub(super) fn deed(&self) -> String {
        let verb = if self.punished { "allowed" } else { "missed" };
        self.own_wording()
            .map_or_else(|| format!("{verb} {}", self.noun()), |wording| wording[1].into())
    }

    pub fn tip(&self) -> &'static str {
        let usual = if self.punished { THEIR_CHECKS } else { CHECKS_FIRST };
        self.own_wording().map_or(usual, |wording| wording[2])
    }

    /// For the habits that are not just allowing or missing something.
    fn own_wording(&self) -> Option<Wording> {
        Some(match (&*self.cause, self.punished) {
            ("checkmate", true) => [
                "Walking into mate",
                "allowed a forced mate",
                "Before you move, look at every check that your opponent could give.",
            ],
            ("hung_piece", _) => {
                ["Hanging a piece", "put a piece where it could be taken for nothing", LANDING]
            }
            ("unsafe_square", _) => [
                "Moving to an unsafe square",
                "lost material on the square that you moved to",
                LANDING,
            ],
            ("miscounted_exchange", _) => [
                "Miscounting an exchange",
                "began an exchange that loses material",
                "Before you capture, count the attackers and the guards of that square.",
            ],
            ("ignored_threat", _) => [
                "Ignoring a threat",
                "overlooked an attack on a piece or pawn",
                "After each move of your opponent, ask what it attacks.",
            ],
            ("left_unguarded", _) => [
                "Leaving a piece unguarded",
                "took the guard away from a piece or pawn",
                "Before you move a piece, ask what it is guarding.",
            ],
            ("opened_line", _) => [
                "Opening a line to your own piece",
                "moved out of the way of an attack",
                "Before you move a piece, look at what stands behind it.",
            ],
            ("false_guard", true) => [
                "Trusting a false guard",
                "relied on a guard that could not take back",
                "Check that your guard is free to take back.",
            ],
            ("false_guard", false) => [
                "Missing a false guard",
                "passed up a capture that could not be taken back",
                "When a piece looks guarded, check that its guard is free to take back.",
            ],
            ("free_piece", _) => [
                "Missing a free piece",
                "missed a piece that was there for the taking",
                CHECKS_FIRST,
            ],
            ("missed_capture", _) => {
                ["Missing a good capture", "missed a capture that wins material", CHECKS_FIRST]
            }
            ("missed_recapture", _) => [
                "Missing a recapture",
                "did not recapture",
                "After a capture, look at recapturing before any other move.",
            ],
            ("stalemate" | "repetition" | "perpetual_check" | "draw_by_rule", _) => [
                match &*self.cause {
                    "stalemate" => "Allowing stalemate",
                    "repetition" => "Allowing a repetition",
                    "perpetual_check" => "Allowing perpetual check",
                    _ => "Allowing a draw by rule",
                },
                "let a better position become a draw",
                "When you are ahead, ask how your opponent could still draw.",
            ],
            ("lost_material", _) => ["Losing material", "lost material", THEIR_CHECKS],
            ("missed_material", _) => {
                ["Missing a win of material", "missed a win of material", CHECKS_FIRST]
            }
            _ => return None,
        })
    }

    fn noun(&self) -> String {
        let plain = match &*self.cause {
            "checkmate" => "forced mate",
            "back_rank" => "back-rank check",
            "checks" => "series of checks",
            "threat" => "strong threat",
            "exchange" => "winning exchange",
            "passed_pawn" => "pawn's run",
            "removing_the_defender" => "removal of the defender",
            "overloading" => "overload",
            "trapped_piece" => "trap for a piece",
            "hanging_piece" => "free capture",
            cause => &heading(cause).to_lowercase(),
        };
        let article = if plain.starts_with(['a', 'e', 'i', 'o', 'u', 'x']) { "an" } else { "a" };
        format!("{article} {plain}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_habit_says_whether_its_cause_was_allowed_or_missed() {
        let words = |cause: &str, punished| {
            let habit = Habit { cause: cause.into(), punished };
            format!("{}: {}", habit.name(), habit.title())
        };
        assert_eq!(words("fork", true), "allowed_fork: Allowing a fork");
        assert_eq!(words("x_ray", false), "missed_x_ray: Missing an x-ray");
        assert_eq!(words("checkmate", true), "allowed_checkmate: Walking into mate");
        assert_eq!(words("checkmate", false), "missed_checkmate: Missing a forced mate");
        assert_eq!(words("ignored_threat", true), "ignored_threat: Ignoring a threat");
    }
}
