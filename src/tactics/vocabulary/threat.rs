//! Follows a threatened piece along the line, to see whether the threat is what wins it.

use shakmaty::{Bitboard, Chess, Move, Position, Square, attacks};

use super::{Exchange, LineStep, MotifOutcome, Reading, exchange_gain};
use crate::chess::material_won;

/// A threat must be carried out within this many plies of the move that makes it.
const MAX_PLIES_TO_CAPTURE: usize = 6;

/// A threat that a motif makes.
#[derive(Debug, Clone, Copy)]
pub struct Threat {
    attacker: Square,
    pub(super) target: Square,
    /// Any of the mover's pieces may make the capture.
    by_anyone: bool,
}

impl Threat {
    /// A threat that counts only if the piece on `attacker` itself captures the one on `target`.
    pub fn by_attacker(attacker: Square, target: Square) -> Threat {
        Threat { attacker, target, by_anyone: false }
    }

    /// A threat by the piece on `attacker` that counts whichever of the mover's pieces captures the
    /// one on `target`.
    pub fn by_anyone(attacker: Square, target: Square) -> Threat {
        Threat { attacker, target, by_anyone: true }
    }
}

/// A threat as it stands some plies later, when its target may have moved.
#[derive(Debug, Clone, Copy)]
struct FollowedThreat {
    threat: Threat,
    /// The gain that capturing the target must exceed: what that capture won before the motif or,
    /// if more, what the target has captured since.
    prior_gain: i32,
}

impl FollowedThreat {
    fn start(step: &LineStep, threat: Threat) -> FollowedThreat {
        FollowedThreat { threat, prior_gain: exchange_gain(step.before, threat.target) }
    }

    /// The threat after the opponent's move, or `None` if that move ends it. A target that captures
    /// the attacker, or stays on the attacker's line, is still threatened.
    fn after_reply(mut self, reply: Move) -> Option<FollowedThreat> {
        let Threat { attacker, target, by_anyone } = self.threat;
        let takes_attacker = reply.to() == attacker;
        if reply.from() != Some(target) {
            let castles_away = reply.is_castle() && reply.to() == target;
            return (!takes_attacker && !castles_away).then_some(self);
        }
        self.prior_gain = self.prior_gain.max(material_won(reply));
        self.threat =
            Threat { attacker, target: reply.to(), by_anyone: by_anyone || takes_attacker };
        (takes_attacker || by_anyone && attacks::aligned(attacker, target, reply.to()))
            .then_some(self)
    }

    fn is_carried_out_by(&self, played: Move) -> bool {
        played.is_capture()
            && played.to() == self.threat.target
            && (self.threat.by_anyone || played.from() == Some(self.threat.attacker))
    }

    /// Whether the mover gives up the threat: the attacker moves away, another piece captures the
    /// target, or the target is only a pawn and the mover plays a quiet move instead.
    fn is_given_up_by(&self, step: &LineStep) -> bool {
        let Threat { attacker, target, by_anyone } = self.threat;
        let is_quiet = !step.played.is_capture() && !step.after.is_check();
        step.played.from() == Some(attacker)
            || step.taken_on() == Some(target)
            || is_quiet && !by_anyone && step.board().pawns().contains(target)
    }

    /// What the side to move wins by capturing the target, if that is more than `prior_gain`.
    fn capture_gain(&self, position: &Chess) -> Option<i32> {
        let Threat { attacker, target, by_anyone } = self.threat;
        let exchange = Exchange::after_check(position);
        let gain = if by_anyone {
            exchange.best(position.turn(), target)
        } else {
            exchange.by(attacker, target)
        };
        (gain > self.prior_gain).then_some(gain)
    }
}

impl Reading<'_> {
    /// The outcome of the threats that `step` makes. A threat wins material if it is never parried,
    /// is carried out at a profit, and leaves the mover with a lasting gain beyond what `step`
    /// itself won.
    pub fn outcome(&self, step: &LineStep, threats: &[Threat]) -> MotifOutcome {
        let baseline = self.baseline(step);
        let all_followed = threats.iter().map(|&threat| FollowedThreat::start(step, threat));
        let won = all_followed
            .clone()
            .filter_map(|followed| self.follow_target(step, followed, baseline));
        let outcome = match won.min_by_key(|&(ply, _)| ply) {
            Some((_, outcome)) => outcome,
            None if self.line.len() <= step.ply() + 1 && self.is_short() => MotifOutcome::open(
                self.gain(step.ply()) + self.guaranteed_gain(step, all_followed) - baseline,
            ),
            None => MotifOutcome::NOTHING,
        };
        self.unless_guessed(step, threats, outcome)
    }

    /// The outcome of a threat that the opponent meets by giving up material at once. The reply
    /// captures the attacker, or a threatened piece captures anything, and the mover then
    /// recaptures.
    pub fn parried_at_a_cost(
        &self,
        step: &LineStep,
        attacker: Square,
        targets: Bitboard,
    ) -> MotifOutcome {
        let Some((reply, next)) = self.reply(step).zip(self.step(step.index + 2)) else {
            return MotifOutcome::NOTHING;
        };
        let is_by_target = reply.from().is_some_and(|from| targets.contains(from));
        let gives_material = reply.is_capture() && (reply.to() == attacker || is_by_target);
        if !gives_material || next.taken_on() != Some(reply.to()) {
            return MotifOutcome::NOTHING;
        }
        MotifOutcome::wins(next.ply(), reply.role(), self.secured_gain(&next) - self.baseline(step))
    }

    /// The lasting gain, counted from the line's start, that the capture on `step` leaves the
    /// mover.
    pub fn secured_gain(&self, step: &LineStep) -> i32 {
        (self.gain(step.index) + step.exchange()).min(self.lasting_gain(step.ply()))
    }

    /// The gain that a motif on `step` must exceed: all that the line has won up to and with that
    /// move.
    pub fn baseline(&self, step: &LineStep) -> i32 {
        (self.gain(step.index) + step.exchange().max(0)).max(0)
    }

    /// Follows a threat along the line. If it wins more than `baseline`, returns the ply of the
    /// capture and the outcome.
    fn follow_target(
        &self,
        step: &LineStep,
        mut followed: FollowedThreat,
        baseline: i32,
    ) -> Option<(usize, MotifOutcome)> {
        for index in (step.index + 2..=step.index + MAX_PLIES_TO_CAPTURE).step_by(2) {
            let next = self.step(index)?;
            followed = followed.after_reply(self.move_before(&next)?)?;
            followed.capture_gain(next.before)?;
            if followed.is_carried_out_by(next.played) {
                let taken = next.exchange();
                // The gain is capped at this capture, since anything more was won by other threats.
                let gain = (self.secured_gain(&next) - baseline).min(material_won(next.played));
                let outcome = MotifOutcome::wins(next.ply(), next.played.capture()?, gain);
                return (taken > followed.prior_gain && outcome.explains())
                    .then_some((next.ply(), outcome));
            }
            if followed.is_given_up_by(&next) {
                return None;
            }
        }
        None
    }

    /// The points that the threats win after the line's reply to `step` or, if the line ends there,
    /// after the opponent's best legal reply. It is far below 0 if they can be parried.
    fn guaranteed_gain(
        &self,
        step: &LineStep,
        all_followed: impl Iterator<Item = FollowedThreat>,
    ) -> i32 {
        const PARRIED: i32 = -1000;
        let all_followed: Vec<FollowedThreat> = all_followed.collect();
        let against = |reply: Move| {
            let mut position = step.after.clone();
            position.play_unchecked(reply);
            let fled =
                all_followed.iter().find(|followed| reply.from() == Some(followed.threat.target));
            let recapture = exchange_gain(&position, reply.to());
            // A target that escapes with check gains time to save the others, if they have safe
            // squares.
            let is_stuck = |f: &FollowedThreat| {
                let is_piece = !step.board().pawns().contains(f.threat.target);
                is_piece
                    && reply.from() != Some(f.threat.target)
                    && !step.has_safe_move(f.threat.target)
            };
            if fled.is_some()
                && position.is_check()
                && recapture == 0
                && !all_followed.iter().any(is_stuck)
            {
                return None;
            }
            let gains =
                all_followed.iter().filter_map(|f| f.after_reply(reply)?.capture_gain(&position));
            let caught = fled.filter(|followed| recapture > followed.prior_gain).map(|_| recapture);
            let retaken = if reply.is_capture() { recapture } else { 0 };
            Some(gains.chain(caught).max()?.max(retaken) - material_won(reply))
        };
        let least = match self.reply(step) {
            Some(reply) => against(reply)
                .map(|gain| gain - self.counter_threat_gain(step, reply, &all_followed)),
            None => {
                // Most threats are parried by a move of their target, so those are tried first.
                let targets: Bitboard = all_followed.iter().map(|f| f.threat.target).collect();
                let flees = |reply: &&Move| reply.from().is_some_and(|from| targets.contains(from));
                let replies = step.after.legal_moves();
                (replies.iter().filter(flees).chain(replies.iter().filter(|own| !flees(own))))
                    .try_fold(-PARRIED, |least, &reply| Some(least.min(against(reply)?)))
            }
        };
        least.unwrap_or(PARRIED)
    }

    /// The most that the line's reply threatens to win while the mover captures the target. A
    /// threat against the attacker does not count, since the attacker is about to move.
    fn counter_threat_gain(
        &self,
        step: &LineStep,
        reply: Move,
        all_followed: &[FollowedThreat],
    ) -> i32 {
        if all_followed.iter().any(|followed| reply.from() == Some(followed.threat.target)) {
            return 0;
        }
        let position = self.line.position(step.ply() + 1);
        let exchange = Exchange::after_check(position);
        let bystanders =
            all_followed.iter().fold(position.us(), |pieces, f| pieces.without(f.threat.attacker));
        bystanders.into_iter().map(|piece| exchange.by(reply.to(), piece)).fold(0, i32::max)
    }
}

#[cfg(test)]
mod tests {
    use crate::tactics::Kind;
    use crate::tactics::testing::{assert_explains_nothing, motifs};

    #[test]
    fn a_piece_that_takes_back_on_the_square_of_the_target_is_not_the_target() {
        let fen = "r2r2k1/p1Q2ppp/1nP2n2/4p3/2q1P3/5P2/PPP3PP/R4R1K b";
        assert_explains_nothing(Kind::Skewer, fen, "Rdc8 Qb7 Qxc6 Qxc6 Rxc6 a4 a5");
    }

    #[test]
    fn a_target_that_trades_itself_for_the_attacker_is_not_won() {
        let fen = "r2k1br1/pppbq2p/5n2/8/4Bp1Q/2N4P/PPP3P1/R1B2RK1 b";
        let found = motifs(fen, "Nxe4 Qxe7+ Bxe7 Nxe4 Bxh3 Rf2");
        assert!(!found.iter().any(|m| m.kind == Kind::DiscoveredAttack && m.explains_line()));
    }

    #[test]
    fn a_reply_that_threatens_more_closes_a_short_line() {
        let fen = "rn1qk2r/ppp2ppp/3b4/4n3/2BP4/6N1/PPP1Q1PP/R1B1K2R b";
        assert_explains_nothing(Kind::DiscoveredAttack, fen, "Bb4+ c3");
    }
}
