//! Where the searches so far may have overlooked a forced mate. Pure.

use std::num::NonZeroU64;

use shakmaty::{Color, Position};

use super::pipeline::Mates;
use crate::chess::{Ending, Eval, PositionEval, Replay, Score};

/// What speaks for a mate in a position whose score shows none, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// One side is far ahead.
    Lead,
    /// The lead is greater still, or that side has a mate one move earlier or later.
    Likely,
    /// That side had a short mate and has just moved, or a card rests on a likely one being absent.
    Strong,
    /// A card would say that the short mate was missed.
    Strongest,
}

impl Sign {
    /// The searches that it justifies, as multiples of the first pass's nodes.
    pub fn steps(self, rules: &Mates) -> impl Iterator<Item = NonZeroU64> {
        let steps = [rules.lead_times, rules.likely_times, rules.missed_times];
        steps.into_iter().chain(rules.cards.as_ref().map(|own| own.times)).take(self as usize + 1)
    }
}

/// The scores of a game so far.
pub struct Scores<'a> {
    pub replay: &'a Replay,
    pub evals: &'a [PositionEval],
}

impl Scores<'_> {
    pub fn sign(&self, index: usize, rules: &Mates) -> Option<Sign> {
        let cp = self.open_cp(index)?;
        let (leader, lead) = (Color::from_white(cp > 0), cp.saturating_abs());
        let before = index.checked_sub(1).and_then(|earlier| self.mate(earlier, leader));
        let has_moved = self.replay.line.position(index).turn() != leader;
        let is_beside_a_mate = before.or(self.mate(index + 1, leader)).is_some();
        if lead < rules.least_cp {
            None
        } else if has_moved && before.is_some_and(|moves| moves <= rules.missed_moves) {
            Some(Sign::Strong)
        } else if is_beside_a_mate || lead >= rules.likely_cp {
            Some(Sign::Likely)
        } else {
            (lead >= rules.lead_cp).then_some(Sign::Lead)
        }
    }

    /// The sign on either side of a would-be card, which an unseen mate would make false.
    pub fn sign_at_a_card(&self, index: usize, rules: &Mates) -> Option<Sign> {
        let (cards, cp) = (rules.cards.as_ref()?, self.open_cp(index)?);
        let (leader, lead) = (Color::from_white(cp > 0), cp.saturating_abs());
        if self.sign(index, rules) == Some(Sign::Strong) {
            Some(Sign::Strongest)
        } else if lead < cards.likely_cp {
            None
        } else if lead >= cards.strong_cp || self.mate(index + 1, leader).is_some() {
            Some(Sign::Strong)
        } else {
            Some(Sign::Likely)
        }
    }

    /// Whether position `index` shows no mate, though its player has one after the played move.
    pub fn is_proven_by_next(&self, index: usize) -> bool {
        let mover = self.replay.line.position(index).turn();
        self.open_cp(index).is_some() && self.mate(index + 1, mover).is_some()
    }

    /// The score of position `index`, if it is in centipawns and the game is not over there.
    fn open_cp(&self, index: usize) -> Option<i32> {
        let Eval::Cp(cp) = self.evals[index].eval? else { return None };
        Ending::at(&self.replay.line, index).is_none().then_some(cp)
    }

    /// The moves in which `side` mates from position `index`.
    fn mate(&self, index: usize, side: Color) -> Option<u32> {
        let eval = self.evals.get(index)?.eval?;
        let score = eval.seen_by(side, self.replay.line.position(index).turn());
        if let Score::Mating(moves) = score { Some(moves) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Pipeline;
    use crate::chess::testing::game;
    use Eval::{Cp, Mate};

    /// Asks about the position after a move by White, given its score and those on either side.
    fn ask<T>(evals: [Eval; 3], question: impl Fn(&Scores) -> T) -> T {
        let replay = Replay::of(&game("4k3/7p/8/8/8/8/7P/R3K3 w - - 0 1", "h3 h6")).unwrap();
        let evals = evals.map(|eval| PositionEval { eval: Some(eval), ..Default::default() });
        question(&Scores { replay: &replay, evals: &evals })
    }

    #[test]
    fn a_lead_and_a_neighbours_mate_are_signs() {
        let rules = Pipeline::load("fast").unwrap().mates.unwrap();
        let (least, lead, likely) = (rules.least_cp, rules.lead_cp, rules.likely_cp);
        for (evals, sign) in [
            ([Cp(0), Cp(lead - 1), Cp(0)], None),
            ([Cp(0), Cp(-lead), Cp(0)], Some(Sign::Lead)),
            ([Cp(0), Cp(likely), Cp(0)], Some(Sign::Likely)),
            ([Cp(0), Cp(least), Mate(3)], Some(Sign::Likely)),
            ([Mate(9), Cp(least), Cp(0)], Some(Sign::Likely)),
            ([Mate(-2), Cp(-least), Cp(0)], Some(Sign::Likely)),
            ([Mate(2), Cp(least), Cp(0)], Some(Sign::Strong)),
            ([Mate(2), Cp(least - 1), Cp(0)], None),
            ([Mate(2), Cp(-least), Mate(2)], None),
            ([Mate(2), Mate(7), Cp(0)], None),
        ] {
            assert_eq!(ask(evals, |scores| scores.sign(1, &rules)), sign, "{evals:?}");
        }
    }

    #[test]
    fn a_would_be_card_makes_a_sign_stronger() {
        let rules = Pipeline::load("fast").unwrap().mates.unwrap();
        let cards = rules.cards.as_ref().unwrap();
        for (evals, sign) in [
            ([Cp(0), Cp(cards.likely_cp - 1), Mate(3)], None),
            ([Cp(0), Cp(cards.likely_cp), Cp(0)], Some(Sign::Likely)),
            ([Cp(0), Cp(cards.likely_cp), Mate(3)], Some(Sign::Strong)),
            ([Cp(0), Cp(-cards.strong_cp), Cp(0)], Some(Sign::Strong)),
            ([Mate(2), Cp(rules.least_cp), Cp(0)], Some(Sign::Strongest)),
        ] {
            assert_eq!(ask(evals, |scores| scores.sign_at_a_card(1, &rules)), sign, "{evals:?}");
        }
    }

    #[test]
    fn only_the_movers_own_mate_is_proven_by_the_next_position() {
        let proven = |next| ask([Cp(0), Cp(0), next], |scores| scores.is_proven_by_next(1));
        assert_eq!([Mate(-3), Mate(3), Cp(-2_000)].map(proven), [true, false, false]);
    }
}
