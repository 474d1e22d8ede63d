//! Following a threatened man along the line, to see whether the threat is what wins it.

use shakmaty::{Bitboard, Chess, Move, Position, Square, attacks};

use super::{Exchange, Outcome, Reading, Step, exchange_gain};
use crate::chess::material_won;

/// A threat must be carried out within this many plies of the move that makes it.
const PATIENCE: usize = 6;

/// A threat that a motif makes.
#[derive(Debug, Clone, Copy)]
pub struct Aim {
    hunter: Square,
    pub(super) prey: Square,
    /// Any of the mover's men may make the capture.
    shared: bool,
}

impl Aim {
    /// The man on `hunter` is to take the man on `prey`.
    pub fn take(hunter: Square, prey: Square) -> Aim {
        Aim { hunter, prey, shared: false }
    }

    /// The man on `hunter` bears on the man on `prey`, for anyone to take.
    pub fn hold(hunter: Square, prey: Square) -> Aim {
        Aim { hunter, prey, shared: true }
    }
}

/// An aim some plies on.
#[derive(Debug, Clone, Copy)]
struct Chase {
    aim: Aim,
    /// What taking the prey must beat: what it won without the motif, or what the prey has taken.
    anyway: i32,
}

impl Chase {
    fn start(step: &Step, aim: Aim) -> Chase {
        Chase { aim, anyway: exchange_gain(step.before, aim.prey) }
    }

    /// The chase after the opponent's move, unless that ends it. Prey that takes the hunter, or
    /// slides along its line, is still prey.
    fn after_reply(mut self, reply: Move) -> Option<Chase> {
        let Aim { hunter, prey, shared } = self.aim;
        let takes_hunter = reply.to() == hunter;
        if reply.from() != Some(prey) {
            let castles_away = reply.is_castle() && reply.to() == prey;
            return (!takes_hunter && !castles_away).then_some(self);
        }
        self.anyway = self.anyway.max(material_won(reply));
        self.aim = Aim { hunter, prey: reply.to(), shared: shared || takes_hunter };
        (takes_hunter || shared && attacks::aligned(hunter, prey, reply.to())).then_some(self)
    }

    fn is_ended_by(&self, played: Move) -> bool {
        played.is_capture()
            && played.to() == self.aim.prey
            && (self.aim.shared || played.from() == Some(self.aim.hunter))
    }

    /// The hunter leaves, another man takes the prey, or a mere pawn is left for later.
    fn is_dropped_by(&self, step: &Step) -> bool {
        let Aim { hunter, prey, shared } = self.aim;
        let is_quiet = !step.played.is_capture() && !step.after.is_check();
        step.played.from() == Some(hunter)
            || step.taken_on() == Some(prey)
            || is_quiet && !shared && step.board().pawns().contains(prey)
    }

    /// What taking the prey wins for the side to move, if that is more than it always did.
    fn threat(&self, position: &Chess) -> Option<i32> {
        let Aim { hunter, prey, shared } = self.aim;
        let exchange = Exchange::after_check(position);
        let gain =
            if shared { exchange.best(position.turn(), prey) } else { exchange.by(hunter, prey) };
        (gain > self.anyway).then_some(gain)
    }
}

impl Reading<'_> {
    /// What comes of the threats that `step` makes. One wins if it is never parried, is carried
    /// out at a profit, and leaves the mover with more than the move itself had won, for good.
    pub fn outcome(&self, step: &Step, aims: &[Aim]) -> Outcome {
        let floor = self.floor(step);
        let chases = aims.iter().map(|&aim| Chase::start(step, aim));
        let won = chases.clone().filter_map(|chase| self.follow(step, chase, floor));
        let outcome = match won.min_by_key(|&(ply, _)| ply) {
            Some((_, outcome)) => outcome,
            None if self.line.len() <= step.ply() + 1 && self.is_short() => {
                Outcome::open(self.gain(step.ply()) + self.assured(step, chases) - floor)
            }
            None => Outcome::NOTHING,
        };
        self.unless_guessed(step, aims, outcome)
    }

    /// What comes of a threat to `prey` that the opponent meets by giving up material at once: he
    /// takes the hunter, or takes anything with the prey, and the man that took is taken.
    pub fn bought_off(&self, step: &Step, hunter: Square, prey: Bitboard) -> Outcome {
        let Some((reply, next)) = self.reply(step).zip(self.step(step.index + 2)) else {
            return Outcome::NOTHING;
        };
        let sells_itself = reply.from().is_some_and(|from| prey.contains(from));
        let is_bid = reply.is_capture() && (reply.to() == hunter || sells_itself);
        if !is_bid || next.taken_on() != Some(reply.to()) {
            return Outcome::NOTHING;
        }
        Outcome::wins(next.ply(), reply.role(), self.secured(&next) - self.floor(step))
    }

    /// The gain from the line's start that the capture on `step` leaves the mover with, for good.
    pub fn secured(&self, step: &Step) -> i32 {
        (self.gain(step.index) + step.exchange()).min(self.kept(step.ply()))
    }

    /// What a motif on `step` must beat: all that the line has won with the move itself.
    pub fn floor(&self, step: &Step) -> i32 {
        (self.gain(step.index) + step.exchange().max(0)).max(0)
    }

    /// The ply at which the chase wins more than `floor`, with its outcome.
    fn follow(&self, step: &Step, mut chase: Chase, floor: i32) -> Option<(usize, Outcome)> {
        for index in (step.index + 2..=step.index + PATIENCE).step_by(2) {
            let next = self.step(index)?;
            chase = chase.after_reply(self.move_before(&next)?)?;
            chase.threat(next.before)?;
            if chase.is_ended_by(next.played) {
                let taken = next.exchange();
                // What other threats have won in the meantime is theirs.
                let gain = (self.secured(&next) - floor).min(material_won(next.played));
                let outcome = Outcome::wins(next.ply(), next.played.capture()?, gain);
                return (taken > chase.anyway && outcome.explains())
                    .then_some((next.ply(), outcome));
            }
            if chase.is_dropped_by(&next) {
                return None;
            }
        }
        None
    }

    /// The points that the chases win after the line's reply to `step` or, where it has none,
    /// after the best of all replies. Far below 0 if they can be parried.
    fn assured(&self, step: &Step, chases: impl Iterator<Item = Chase>) -> i32 {
        const PARRIED: i32 = -1000;
        let chases: Vec<Chase> = chases.collect();
        let against = |reply: Move| {
            let mut position = step.after.clone();
            position.play_unchecked(reply);
            let fled = chases.iter().find(|chase| reply.from() == Some(chase.aim.prey));
            let there = exchange_gain(&position, reply.to());
            // Prey that runs with check gives the rest time to run too, if they have a way out.
            let is_stuck = |c: &Chase| {
                let is_piece = !step.board().pawns().contains(c.aim.prey);
                is_piece && reply.from() != Some(c.aim.prey) && !step.has_way_out(c.aim.prey)
            };
            if fled.is_some() && position.is_check() && there == 0 && !chases.iter().any(is_stuck) {
                return None;
            }
            let threats = chases.iter().filter_map(|c| c.after_reply(reply)?.threat(&position));
            let caught = fled.filter(|chase| there > chase.anyway).map(|_| there);
            let retaken = if reply.is_capture() { there } else { 0 };
            Some(threats.chain(caught).max()?.max(retaken) - material_won(reply))
        };
        let least = match self.reply(step) {
            Some(reply) => against(reply).map(|gain| gain - self.counter(step, reply, &chases)),
            None => (step.after.legal_moves().into_iter())
                .try_fold(-PARRIED, |least, reply| Some(least.min(against(reply)?))),
        };
        least.unwrap_or(PARRIED)
    }

    /// What the line's reply threatens to take, besides a hunter, while the prey is being taken.
    fn counter(&self, step: &Step, reply: Move, chases: &[Chase]) -> i32 {
        if chases.iter().any(|chase| reply.from() == Some(chase.aim.prey)) {
            return 0;
        }
        let position = self.line.position(step.ply() + 1);
        let exchange = Exchange::after_check(position);
        let bystanders = chases.iter().fold(position.us(), |men, c| men.without(c.aim.hunter));
        bystanders.into_iter().map(|man| exchange.by(reply.to(), man)).fold(0, i32::max)
    }
}

#[cfg(test)]
mod tests {
    use crate::tactics::Kind;
    use crate::tactics::testing::{assert_idle, motifs};

    #[test]
    fn a_man_that_takes_back_on_the_square_of_the_prey_is_not_the_prey() {
        let fen = "r2r2k1/p1Q2ppp/1nP2n2/4p3/2q1P3/5P2/PPP3PP/R4R1K b";
        assert_idle(Kind::Skewer, fen, "Rdc8 Qb7 Qxc6 Qxc6 Rxc6 a4 a5");
    }

    #[test]
    fn prey_that_trades_itself_for_the_hunter_is_not_won() {
        let fen = "r2k1br1/pppbq2p/5n2/8/4Bp1Q/2N4P/PPP3P1/R1B2RK1 b";
        let found = motifs(fen, "Nxe4 Qxe7+ Bxe7 Nxe4 Bxh3 Rf2");
        assert!(!found.iter().any(|m| m.kind == Kind::DiscoveredAttack && m.explains_line()));
    }

    #[test]
    fn a_reply_that_threatens_more_closes_a_short_line() {
        let fen = "rn1qk2r/ppp2ppp/3b4/4n3/2BP4/6N1/PPP1Q1PP/R1B1K2R b";
        assert_idle(Kind::DiscoveredAttack, fen, "Bb4+ c3");
    }
}
