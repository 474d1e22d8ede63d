//! Three plies: the mover's offer, the opponent's reply and the mover's follow-up. Every tactic
//! against a guard has this shape.

use shakmaty::{Move, Position, Role, Square};

use super::{Exchange, LineStep, MotifOutcome, Reading};
use crate::tactics::Target;

#[derive(Debug, Clone, Copy)]
pub struct Combination<'a> {
    pub offer: LineStep<'a>,
    pub reply: Move,
    pub follow_up: LineStep<'a>,
}

impl Combination<'_> {
    /// Whether the reply takes the piece that has just moved.
    pub fn is_accepted(&self) -> bool {
        self.reply.is_capture() && self.reply.to() == self.offer.lands
    }

    /// The piece that the follow-up takes, if it has stood there since before the offer.
    pub fn victim(&self) -> Option<Target> {
        let square = self.follow_up.taken_on().filter(|&square| square != self.reply.to())?;
        Some(Target { square, role: self.offer.board().role_at(square)? })
    }

    /// Whether the piece that made the offer also strikes the follow-up.
    pub fn is_same_piece(&self) -> bool {
        self.follow_up.played.from() == Some(self.offer.lands)
    }

    /// The mover's threat against `square` after the offer, in points.
    pub fn threat_after_offer(&self, square: Square) -> i32 {
        self.offer.threats().best(self.offer.before.turn(), square)
    }

    /// The mover's threat against `square` before the offer, in points.
    pub fn threat_before_offer(&self, square: Square) -> i32 {
        Exchange::after_check(self.offer.before).best(self.offer.before.turn(), square)
    }
}

impl<'a> Reading<'a> {
    /// The combination that starts with `offer`, if the line is long enough.
    pub fn combination(&self, offer: LineStep<'a>) -> Option<Combination<'a>> {
        Some(Combination {
            offer,
            reply: self.reply(&offer)?,
            follow_up: self.step(offer.index + 2)?,
        })
    }

    pub fn combinations(&self) -> impl Iterator<Item = Combination<'a>> {
        self.setup_moves().filter_map(|offer| self.combination(offer))
    }

    /// The outcome of a follow-up on a square that has lost its guard. It counts if it is a check
    /// on the way to mate. Otherwise it must make a lasting gain beyond the cost of the offer, and
    /// most of that gain must be new.
    pub fn follow_up_outcome(&self, combination: &Combination) -> MotifOutcome {
        let Combination { offer, follow_up, .. } = combination;
        if let Some(ply) = self.mating_ply() {
            return if follow_up.after.is_check() {
                MotifOutcome::mates(ply)
            } else {
                MotifOutcome::NOTHING
            };
        }
        let Some(victim) = combination.victim() else { return MotifOutcome::NOTHING };
        let (taken, prior_gain) =
            (follow_up.exchange(), combination.threat_before_offer(victim.square));
        let total = self.secured_gain(follow_up);
        let gain = (total - self.baseline(offer)).min(taken - prior_gain);
        // A single point won deep in the line does not explain the line. Nor does a gain that
        // follows an offer which itself captured something for free.
        let free = offer.plain_exchange() - self.taken_back(offer);
        let is_minor = gain < 2 && offer.index > 0 || free >= gain.min(2);
        // Nor does a pawn that is captured on the way to winning a piece.
        let is_on_the_way = victim.role == Role::Pawn
            && self
                .step(follow_up.index + 2)
                .is_some_and(|next| self.lasting_gain(next.ply()) > total + 1);
        if is_minor || is_on_the_way || prior_gain >= gain {
            return MotifOutcome::NOTHING;
        }
        MotifOutcome::wins(follow_up.ply(), victim.role, gain)
    }
}
