//! The eight marks.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

use crate::chess::{Eval, Score, Wdl};

/// The score that Lichess gives the standard start. Marks and accuracy use it in place of any other.
pub const STANDARD_START: Eval = Eval::Cp(15);

/// The verdict on one move. `Best` to `Blunder` are ordered by how much the move gave away.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum Mark {
    Book,
    Forced,
    Best,
    Excellent,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Mark::Book => "≡",
            Mark::Forced => "→",
            Mark::Best => "★",
            Mark::Excellent => "!",
            Mark::Good => "✓",
            Mark::Inaccuracy => "?!",
            Mark::Mistake => "?",
            Mark::Blunder => "??",
        }
    }
}

/// Where each mark starts. The rules file explains the fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarkRules {
    pub good: f64,
    pub inaccuracy: f64,
    pub mistake: f64,
    pub blunder: f64,
    pub mate_mistake_cp: i32,
    pub mate_inaccuracy_cp: i32,
}

impl MarkRules {
    /// The mark that the mover's two scores alone give a move.
    pub fn grade(&self, before: Score, after: Score) -> Mark {
        match (before, after) {
            (Score::Cp(before), Score::Cp(after)) if after >= before => Mark::Best,
            (Score::Cp(before), Score::Cp(after)) => {
                self.grade_drop(Score::win_curve(before) - Score::win_curve(after))
            }
            // A slower mate, or a quicker end to a lost game, is no error.
            (Score::Mating(before), Score::Mating(after)) if after > before => Mark::Excellent,
            (Score::Mated(before), Score::Mated(after)) if after < before => Mark::Excellent,
            (Score::Mating(_), Score::Tablebase(Wdl::Win)) => Mark::Excellent,
            (Score::Mated(_) | Score::Tablebase(Wdl::Loss), _) => Mark::Best,
            (_, Score::Mating(_) | Score::Tablebase(Wdl::Win)) => Mark::Best,
            _ if before.is_borne_out_by(after) => Mark::Excellent,
            // A tablebase result that changes is graded as a fall from or to ten pawns.
            (Score::Tablebase(_), _) => self.grade(Score::Cp(before.clamped_cp()), after),
            (_, Score::Tablebase(_)) => self.grade(before, Score::Cp(after.clamped_cp())),
            (Score::Mating(_), Score::Mated(_)) => Mark::Blunder,
            (Score::Mating(_), Score::Cp(after)) => self.grade_mate(after),
            (Score::Cp(before), Score::Mated(_)) => self.grade_mate(before.saturating_neg()),
        }
    }

    fn grade_drop(&self, points: f64) -> Mark {
        let steps = [
            (self.blunder, Mark::Blunder),
            (self.mistake, Mark::Mistake),
            (self.inaccuracy, Mark::Inaccuracy),
            (self.good, Mark::Good),
        ];
        steps.into_iter().find(|&(from, _)| points >= from).map_or(Mark::Excellent, |step| step.1)
    }

    /// Losing or allowing a mate gets a milder mark when the game was already decided without it.
    fn grade_mate(&self, lead_cp: i32) -> Mark {
        if lead_cp >= self.mate_inaccuracy_cp {
            Mark::Inaccuracy
        } else if lead_cp >= self.mate_mistake_cp {
            Mark::Mistake
        } else {
            Mark::Blunder
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Score::{Cp, Mated, Mating};

    const LICHESS: MarkRules = MarkRules {
        good: 2.0,
        inaccuracy: 5.0,
        mistake: 10.0,
        blunder: 15.0,
        mate_mistake_cp: 701,
        mate_inaccuracy_cp: 1000,
    };

    #[test]
    fn each_mark_starts_at_its_drop() {
        let edges = [
            (0, Mark::Best, Mark::Excellent),
            (21, Mark::Excellent, Mark::Good),
            (54, Mark::Good, Mark::Inaccuracy),
            (110, Mark::Inaccuracy, Mark::Mistake),
            (168, Mark::Mistake, Mark::Blunder),
        ];
        for (cp, up_to, beyond) in edges {
            assert_eq!(LICHESS.grade(Cp(0), Cp(-cp)), up_to, "{cp}");
            assert_eq!(LICHESS.grade(Cp(0), Cp(-cp - 1)), beyond, "{cp}");
        }
    }

    #[test]
    fn a_tablebase_result_that_is_kept_is_no_error_and_one_that_is_lost_is_a_blunder() {
        let [loss, draw, win] = [Wdl::Loss, Wdl::Draw, Wdl::Win].map(Score::Tablebase);
        let kept = [(win, win), (draw, draw), (loss, Mated(1)), (Mating(1), win), (Cp(3000), win)];
        for (before, after) in kept {
            assert!(LICHESS.grade(before, after) <= Mark::Excellent, "{before} to {after}");
            assert!(!before.falls_by(after, 1), "{before} to {after}");
        }
        for (before, after) in [(win, draw), (draw, loss), (draw, Mated(9)), (Mating(4), draw)] {
            assert_eq!(LICHESS.grade(before, after), Mark::Blunder, "{before} to {after}");
            assert!(before.falls_by(after, 300), "{before} to {after}");
        }
    }

    #[test]
    fn mates_follow_lichess() {
        let cases = [
            (Cp(-1000), Mated(5), Mark::Inaccuracy),
            (Cp(-999), Mated(5), Mark::Mistake),
            (Cp(-701), Mated(5), Mark::Mistake),
            (Cp(-700), Mated(5), Mark::Blunder),
            (Mating(3), Cp(1000), Mark::Inaccuracy),
            (Mating(3), Cp(999), Mark::Mistake),
            (Mating(3), Cp(701), Mark::Mistake),
            (Mating(3), Cp(700), Mark::Blunder),
            (Mating(3), Mated(1), Mark::Blunder),
            (Mating(3), Mating(2), Mark::Best),
            (Mating(3), Mating(9), Mark::Excellent),
            (Mated(9), Mated(1), Mark::Excellent),
            (Mated(9), Cp(-900), Mark::Best),
        ];
        for (before, after, mark) in cases {
            assert_eq!(LICHESS.grade(before, after), mark, "{before} to {after}");
        }
    }
}
