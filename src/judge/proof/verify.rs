//! The one verifier. It accepts a proposal only if the board and the evidence bear it out.

use shakmaty::{Move, Position, Square};

use super::claim::{Fact, Proposal, Reach};
use super::{Attack, Cause, Claim, Cost, Side};
use crate::chess::{
    Gain, Score, Trial, is_same_way, material_won, move_gain, same_move_in, short_mate,
    standing_threat,
};
use crate::tabs::Trace;

/// The name of the verifier's questions in a trace.
const STEP: &str = "card";
/// A gain of this many points is worth telling, whatever else falls.
pub(super) const PIECE: i32 = 3;

pub(super) struct Verifier<'a, 'b> {
    pub(super) attack: &'b Attack<'a>,
    /// The missed line, whose evidence is that of the position before the played move.
    best: &'b Attack<'a>,
    /// The points that change hands the same way after the other move. A cost must be more.
    anyway: i32,
}

impl<'a, 'b> Verifier<'a, 'b> {
    pub fn new(attack: &'b Attack<'a>, best: &'b Attack<'a>, trace: &mut Trace) -> Self {
        let anyway = match attack.side {
            Side::Allowed => lost_anyway(attack, best),
            Side::Missed => won_anyway(best),
        };
        if attack.total() > 0 && attack.mate_in.is_none() {
            trace.ask(STEP, anyway < attack.total(), || match attack.side {
                Side::Allowed => format!("Does the best move lose less? (it loses {anyway})"),
                Side::Missed => format!("Does the played move win less? (it wins {anyway})"),
            });
        }
        Verifier { attack, best, anyway }
    }

    /// Whether the tests that are the same for every cause of a gain hold. If not, none need be sought.
    pub fn may_prove_a_gain(&self) -> bool {
        self.attack.cost_from(1, self.anyway).is_some() && self.starts_soundly()
    }

    /// The claim, if the proposal passes every test. Each answer goes to `trace`.
    pub fn prove(&self, proposal: &Proposal<'a>, trace: &mut Trace) -> Option<Claim<'a>> {
        let cost = match proposal.cause {
            Some(Cause::Draw(_)) => return Some(self.claim(proposal, Some(Cost::Draw))),
            Some(Cause::Checkmate(_)) => {
                return Some(self.claim(proposal, self.attack.mate_in.map(Cost::Mate)));
            }
            _ => self.attack.cost_from(proposal.pays_at, self.anyway)?,
        };
        let mut ask = |holds: bool, question: &str| {
            let side = if self.attack.side == Side::Allowed { "reply" } else { "best move" };
            let name = proposal.cause.as_ref().map_or("cost alone", Cause::name);
            trace.ask(STEP, holds, || format!("The {side}, {name}: {question}"))
        };
        let won = if let Cost::Material(won) = &cost { Some(won) } else { None };
        let points = won.map_or(0, |won| won.points);
        let is_possible =
            ask(self.is_on_the_board(proposal, Some(&cost)), "is the board as it says?")
                && ask(self.explains(proposal.reach, points), "does it explain most of the cost?")
                && ask(self.starts_soundly(), "is its first move the best, or as good?");
        if !is_possible {
            return None;
        }
        // A second move wins nothing against a defence that gives up something else.
        let smaller = won.and_then(|won| self.attack.smaller_loss(won, self.anyway));
        let follows = self.follows(proposal.index) && (proposal.index == 0 || smaller.is_none());
        let is_proved = ask(follows, "does it work against each defence?")
            && ask(
                matches!(cost, Cost::Mate(_)) || self.holds(points),
                "does every sound defence lose that much?",
            );
        is_proved.then(|| {
            let won = won.map(|won| self.as_told(smaller.unwrap_or_else(|| *won.clone())));
            self.claim(proposal, Some(won.map_or(cost.clone(), |own| Cost::Material(own.into()))))
        })
    }

    /// What can be said where nothing is proved: the first of these patterns that is on the board.
    pub fn describe(&self, mut proposals: impl Iterator<Item = Proposal<'a>>) -> Claim<'a> {
        let seen = proposals.find(|own| own.index == 0 && self.is_on_the_board(own, None));
        let (cause, line) = (seen.and_then(|own| own.cause), self.attack.line);
        Claim {
            line,
            cause,
            cost: None,
            index: 0,
            oversight: None,
            twin: None,
            threatens_mate: false,
            also_attacks: None,
            is_taken_too_soon: false,
            pinned_guard: None,
            refuted: None,
            forced: 1,
        }
    }

    /// What is lost after the other move too needs no cause, and cannot be one.
    fn explains(&self, reach: Reach, cost: i32) -> bool {
        let cost = cost + self.attack.taken_elsewhere() - self.anyway;
        match reach {
            Reach::Wins(points) => {
                2 * (points - self.anyway) >= cost || points - self.anyway >= PIECE
            }
            Reach::Threatens(points) => points + points / PIECE >= cost,
            Reach::Everything => true,
        }
    }

    fn is_on_the_board(&self, proposal: &Proposal, cost: Option<&Cost>) -> bool {
        let line = self.attack.line;
        let bears_on =
            |plies: usize, from, to| line.position(plies).board().attacks_from(from).contains(to);
        proposal.facts.iter().all(|&fact| match fact {
            Fact::Attacks { index, from, to } => bears_on(index + 1, from, to),
            Fact::Guarded { index, guard, square } => bears_on(index, guard, square),
            Fact::IsWon(role) => match cost {
                Some(Cost::Material(won)) => {
                    won.includes(role) || self.attack.could_keep(role, won)
                }
                _ => true,
            },
            Fact::ThreatStood => self.hung_before() || self.threat_stood(),
            Fact::IsAtStake { index, square } => self.is_at_stake(index, square),
            Fact::CannotBeTaken { index } => {
                let is_declined = |m: &Move| line.moves().get(index + 1) != Some(m);
                let capture = self.attack.capture_of(index).filter(is_declined);
                capture.and_then(|capture| self.attack.refutation(index, capture)).is_some()
            }
        })
    }

    /// A reply that is only the game's next move has not been judged by any engine. One that a probe
    /// rules out will still do if it is decisive.
    fn starts_soundly(&self) -> bool {
        let (attack, margin) = (self.attack, self.attack.wide_margin());
        let is_the_games = attack.side == Side::Allowed && attack.facts.material.lost.is_none();
        let first = attack.line.moves().first().filter(|_| !is_the_games);
        let is_decisive = |own: &Trial| own.score.is_at_least(attack.rules.tabs.already_lost_cp);
        first.is_some_and(|&first| {
            !attack.evidence.refutes(&[], first, margin)
                || attack.evidence.of(&[], first).is_some_and(is_decisive)
        })
    }

    /// Whether every sound defence before the move at `index` is met by the line's next move.
    fn follows(&self, index: usize) -> bool {
        (1..index).step_by(2).all(|at| {
            let is_met = |defence: &Trial| {
                let answer = defence.line.moves().get(at + 1);
                defence.tried() == self.attack.line.moves()[at]
                    || answer.is_some_and(|&m| is_same_way(m, self.attack.line.moves()[at + 1]))
            };
            // A card does not name the defence, so the next move must not be its capture, unless it
            // is a plain trade.
            let moves = self.attack.line.moves();
            if moves[at].to() == moves[at + 1].to() && moves[at].to() != moves[at - 1].to() {
                return false;
            }
            self.attack.is_only_defence(at)
                || self.attack.is_tested && self.attack.defences(at).all(is_met)
        })
    }

    fn holds(&self, points: i32) -> bool {
        let attack = self.attack;
        if attack.is_tested {
            let mut defences =
                (1..attack.counted()).step_by(2).flat_map(|at| self.attack.defences(at));
            let is_the_lines = |own: &Trial| own.tried() == attack.line.moves()[own.index];
            let loses_as_much =
                |own: &Trial| attack.total_of(&self.attack.line_after(own)) >= points;
            return defences.all(|own| is_the_lines(own) || loses_as_much(own));
        }
        let points = points + attack.against.map_or(0, material_won);
        let (line, taker) = (attack.line, attack.line.start().turn());
        Gain { line, taker, points, plies: attack.counted() }.is_forced()
    }

    /// Whether the piece that the reply takes could be won before the played move too.
    fn hung_before(&self) -> bool {
        let reply = self.attack.line.moves().first();
        reply.is_some_and(|m| standing_threat(self.attack.facts.played.start(), m.to()) > 0)
    }

    /// Whether the reply would have done as much after a pass.
    pub(super) fn threat_stood(&self) -> bool {
        let (attack, before) = (self.attack, self.attack.facts.played.start());
        let Some(&reply) = attack.line.moves().first() else { return false };
        let passed = before.clone().swap_turn().ok();
        let was_possible = passed.as_ref().is_none_or(|own| same_move_in(own, reply).is_some());
        let is_same_piece = before.board().role_at(reply.to()) == reply.capture();
        match (self.best.evidence.threat(reply), attack.mate_in) {
            _ if !was_possible || !is_same_piece => false,
            (Some(threat), Some(moves)) => {
                matches!(threat.score, Score::Mating(own) if own < moves)
            }
            (None, Some(moves)) => passed.and_then(|own| short_mate(&own, moves)).is_some(),
            (Some(threat), None) => {
                let is_as_strong =
                    attack.play().attack.allows(threat.score, attack.facts.after.for_opponent());
                is_as_strong && attack.play().window.gain(&threat.line) >= attack.total().max(1)
            }
            (None, None) => false,
        }
    }

    fn is_at_stake(&self, index: usize, square: Square) -> bool {
        let moves = &self.attack.line.moves()[..self.attack.counted()];
        let (defence, answer) = (moves.get(index + 1), moves.get(index + 2));
        let flees = defence.is_some_and(|m| m.from() == Some(square));
        let is_involved =
            |m: &Move| m.is_capture() && (m.to() == square || m.from() == Some(square));
        let loses_it = |other: &Trial| {
            other.line.moves().get(index + 2).is_some_and(|m| m.is_capture() && m.to() == square)
        };
        flees && answer.is_some_and(|m| m.is_capture())
            || moves[index + 1..].iter().any(is_involved)
            || self.attack.plausible_defences(index + 1).any(loses_it)
    }
}

/// What the best move loses too, in its own line or to the same reply where that is still sound.
fn lost_anyway(reply: &Attack, best: &Attack) -> i32 {
    let Some((first, &reply)) = best.line.moves().get(..1).zip(reply.line.moves().first()) else {
        return 0;
    };
    let mut replies = best.evidence.sound_after(first, best.play().defence);
    let same = replies.find(|own| is_same_way(own.tried(), reply));
    (-best.total()).max(same.map_or(0, |own| -best.total_of(&own.line))).max(0)
}

/// What the played move wins too. A piece that it leaves to be taken later is still a piece missed,
/// if the rules count it so.
fn won_anyway(best: &Attack) -> i32 {
    let (facts, first) = (best.facts, best.line.moves().first());
    let is_plain = first.is_some_and(|&m| move_gain(best.line.start(), m) >= PIECE);
    let taken = if facts.is_the_same_capture() { material_won(facts.played.moves()[0]) } else { 0 };
    if facts.material.lost.is_none() || is_plain && facts.is_enough(facts.material.missed) {
        return taken;
    }
    best.play().window.gain(&facts.played).max(taken)
}
