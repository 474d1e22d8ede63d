//! All that one card says, and which part of it leads.

use super::verify::Verifier;
use super::{Attack, Better, Cause, Claim, Cost, Side, detect};
use crate::chess::Score;
use crate::judge::Rules;
use crate::tabs::{Facts, Listing, Reason, Trace};
use crate::tactics::{Kind, Motif};

/// A missed mate in this many moves or fewer leads over any loss.
const SHORT_MATE: u32 = 3;
/// Against a longer mate that was missed, a loss of this many points is the plainer fact.
const PIECE: i32 = 3;
/// A point of material is worth about this much to an engine.
const ENGINE_CP_PER_POINT: i32 = 135;

/// How the game stands for the player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Winning,
    Better,
    Level,
    Worse,
    Lost,
}

impl State {
    fn of(score: Score, rules: &Rules) -> State {
        let (far, near) = (rules.tabs.still_winning_cp, rules.cards.better_cp);
        match score {
            _ if score.is_at_least(far) => State::Winning,
            _ if score.is_at_most(-far) => State::Lost,
            _ if score.is_at_least(near) => State::Better,
            _ if score.is_at_most(-near) => State::Worse,
            _ => State::Level,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Account<'a> {
    pub facts: &'a Facts,
    pub lead: Side,
    pub allowed: Claim<'a>,
    pub missed: Claim<'a>,
    /// Where the best move is not proved to win anything.
    pub better: Option<Better>,
    /// Before and after the move.
    pub states: [State; 2],
    pub is_minor: bool,
    /// Where the material that the card names is far from what the score says.
    pub real_cost: Option<RealCost>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RealCost {
    /// The card names less than a piece, and the score falls by over twice what that is worth.
    Greater,
    /// A piece or more is lost, and the score of an open game falls by under a quarter of that, or by
    /// under half where the line wins much of it back.
    Smaller,
}

impl<'a> Account<'a> {
    /// The largest plain fact leads: a mate allowed, a draw, a mate missed, the larger material.
    pub fn of_blunder(reason: Reason, [reply, best]: &[Attack<'a>; 2], trace: &mut Trace) -> Self {
        let [allowed, missed] = [reply, best].map(|own| claim(own, best, None, trace));
        let facts = best.facts;
        let is_loss = matches!(reason, Reason::HungPiece | Reason::LostMaterial);
        let size =
            missed.points().and(facts.material.missed).filter(|&own| facts.is_enough(Some(own)));
        let loss =
            allowed.points().and(facts.material.lost).filter(|&own| facts.is_enough(Some(own)));
        let leads = match (&allowed.cost, &missed.cost) {
            (Some(Cost::Mate(_) | Cost::Draw), _) => true,
            (_, Some(Cost::Mate(moves))) => *moves > SHORT_MATE && loss >= Some(PIECE),
            (Some(Cost::Material(_)), None) => true,
            _ => is_loss && loss >= size || facts.best.is_empty(),
        };
        Account::new(if leads { Side::Allowed } else { Side::Missed }, allowed, missed, best)
    }

    /// The listed motif leads, if it is proved.
    pub fn of_tactic(
        listing: &'a Listing,
        [reply, best]: &[Attack<'a>; 2],
        trace: &mut Trace,
    ) -> Self {
        let lead = if listing.punished { Side::Allowed } else { Side::Missed };
        let motif = Some(&listing.motif).filter(|motif| motif.kind != Kind::Checkmate);
        let [allowed, missed] =
            [reply, best].map(|own| claim(own, best, motif.filter(|_| own.side == lead), trace));
        Account::new(lead, allowed, missed, best)
    }

    /// A player who tries a move asks what is wrong with it, so whatever it allows leads.
    pub fn of_guess([reply, best]: &[Attack<'a>; 2], trace: &mut Trace) -> Self {
        let [allowed, missed] = [reply, best].map(|own| claim(own, best, None, trace));
        let is_less =
            allowed.points() == Some(1) && missed.cost.is_some() && missed.points() != Some(1);
        let lead = if allowed.cost.is_some() && !is_less { Side::Allowed } else { Side::Missed };
        Account::new(lead, allowed, missed, best)
    }

    fn new(lead: Side, allowed: Claim<'a>, missed: Claim<'a>, best: &Attack<'a>) -> Self {
        let (facts, rules) = (best.facts, best.rules);
        let is_mate = [&allowed, &missed].iter().any(|own| matches!(own.cost, Some(Cost::Mate(_))));
        let told = missed.points().filter(|&own| lead == Side::Missed || own > 1);
        let points = allowed.points().unwrap_or(0) + told.unwrap_or(0);
        let fall = facts.before.clamped_cp() - facts.after.clamped_cp();
        let cost = facts.before.win_percent() - facts.after.win_percent();
        // That the best move also wins a pawn somewhere is beside the point.
        let wins = missed.proved_cause().is_some() && missed.points().is_none_or(|own| own > 1);
        let needs_a_remedy = lead == Side::Allowed && !wins && !best.line.is_empty();
        let states = [facts.before, facts.after].map(|score| State::of(score, rules));
        let worth = points * ENGINE_CP_PER_POINT;
        let is_minor = cost < rules.cards.minor_cost && !is_mate;
        let leading = if lead == Side::Allowed { &allowed } else { &missed };
        let is_exact = matches!(&allowed.cost, Some(Cost::Material(won)) if !won.is_least);
        let real_cost = match points {
            _ if is_mate || is_minor || allowed.cost == Some(Cost::Draw) => None,
            _ if leading.points().is_none() => None,
            1..PIECE if fall > 2 * worth => Some(RealCost::Greater),
            _ if !is_exact || told.is_some() || states[1] == State::Lost => None,
            PIECE.. if 4 * fall < worth && states[1] != State::Winning => Some(RealCost::Smaller),
            PIECE.. if 2 * fall < worth && allowed.is_given_back() => Some(RealCost::Smaller),
            _ => None,
        };
        Account {
            better: needs_a_remedy.then(|| Better::find(best, &allowed)),
            states,
            is_minor,
            real_cost,
            facts,
            lead,
            allowed,
            missed,
        }
    }

    pub fn leading(&self) -> &Claim<'a> {
        if self.lead == Side::Allowed { &self.allowed } else { &self.missed }
    }

    /// The motif that the leading claim is proved to have.
    pub fn motif(&self) -> Option<&Motif> {
        match self.leading().proved_cause()? {
            Cause::Motif(motif) | Cause::Checkmate(Some(motif)) => Some(motif),
            Cause::HungPiece(_) | Cause::FreePiece(_) => {
                let facts = self.facts;
                let all = if self.lead == Side::Allowed {
                    &facts.reply_motifs
                } else {
                    &facts.best_motifs
                };
                all.iter().find(|motif| motif.kind == Kind::HangingPiece)
            }
            _ => None,
        }
    }
}

/// The first proposal that is proved, with `listed` tried before the rest. With none, the claim
/// has no cost.
fn claim<'a>(
    attack: &Attack<'a>,
    best: &Attack<'a>,
    listed: Option<&'a Motif>,
    trace: &mut Trace,
) -> Claim<'a> {
    let (verifier, listed) =
        (Verifier::new(attack, best, trace), listed.map(|m| detect::listed(attack, m)));
    let causes = verifier.may_prove_a_gain().then(|| detect::causes(attack)).into_iter().flatten();
    let proposals = listed.clone().into_iter().chain(detect::endings(attack));
    let mut proposals = proposals.chain(causes).chain([detect::cost_alone()]);
    let proved = proposals.find_map(|proposal| verifier.prove(&proposal, trace));
    proved.unwrap_or_else(|| verifier.describe(listed.into_iter().chain(detect::patterns(attack))))
}
