//! A move, its answer and the blow that follows: the shape of every tactic against a guard.

use shakmaty::{Move, Position, Role, Square};

use super::{Exchange, Outcome, Reading, Step, worth};
use crate::tactics::{Motif, Target};

#[derive(Debug, Clone, Copy)]
pub struct Combination<'a> {
    pub offer: Step<'a>,
    pub reply: Move,
    pub blow: Step<'a>,
}

impl Combination<'_> {
    /// Whether the reply takes the man that has just moved.
    pub fn is_accepted(&self) -> bool {
        self.reply.is_capture() && self.reply.to() == self.offer.lands
    }

    /// The man that the blow takes, if it has stood there since before the offer.
    pub fn victim(&self) -> Option<Target> {
        let square = self.blow.taken_on().filter(|&square| square != self.reply.to())?;
        Some(Target { square, role: self.offer.board().role_at(square)? })
    }

    /// Whether the man that made the offer also strikes the blow.
    pub fn is_one_man(&self) -> bool {
        self.blow.played.from() == Some(self.offer.lands)
    }

    /// Whether the blow takes a man dearer than the taker, which no guard could have prevented.
    pub fn takes_dearer(&self) -> bool {
        self.blow.played.capture().is_some_and(|role| worth(role) > worth(self.blow.played.role()))
    }

    /// The mover's threat against `square` after the offer, in points.
    pub fn threat(&self, square: Square) -> i32 {
        self.offer.threats().best(self.offer.before.turn(), square)
    }

    /// The same before the offer.
    pub fn anyway(&self, square: Square) -> i32 {
        Exchange::after_check(self.offer.before).best(self.offer.before.turn(), square)
    }
}

impl<'a> Reading<'a> {
    fn combination(&self, offer: Step<'a>) -> Option<Combination<'a>> {
        Some(Combination { offer, reply: self.reply(&offer)?, blow: self.step(offer.index + 2)? })
    }

    pub fn combinations(&self) -> impl Iterator<Item = Combination<'a>> {
        self.set_ups().filter_map(|offer| self.combination(offer))
    }

    /// The combination that a motif's move begins.
    pub fn combination_of(&self, motif: &Motif) -> Option<Combination<'a>> {
        self.combination(self.set_up(motif)?)
    }

    /// What comes of a blow on a square that has lost its guard. It must be a check on the way to
    /// mate, or win for good more than the offer cost, most of which could not be had before.
    pub fn blow_outcome(&self, combination: &Combination) -> Outcome {
        let Combination { offer, blow, .. } = combination;
        if let Some(ply) = self.mating_ply() {
            return if blow.after.is_check() { Outcome::mates(ply) } else { Outcome::NOTHING };
        }
        let Some(victim) = combination.victim() else { return Outcome::NOTHING };
        let (taken, anyway) = (blow.exchange(), combination.anyway(victim.square));
        let total = self.secured(blow);
        let gain = (total - self.floor(offer)).min(taken - anyway);
        // The line is not about a point picked up later, nor about what follows a free capture.
        let free = offer.plain_exchange() - self.taken_back(offer);
        let is_aside = gain < 2 && offer.index > 0 || free >= gain.min(2);
        // Nor is it about a pawn taken on the way to a piece.
        let is_on_the_way = victim.role == Role::Pawn
            && self.step(blow.index + 2).is_some_and(|next| self.kept(next.ply()) > total + 1);
        if is_aside || is_on_the_way || anyway >= gain {
            return Outcome::NOTHING;
        }
        Outcome::wins(blow.ply(), victim.role, gain)
    }
}
