//! The probes that set a card's refutation against the moves that could have been played.

use shakmaty::{Move, Position};

use super::fair_lines::FIRST_MOVE_PLIES;
use super::probes::Prober;
use super::searches::Searches;
use crate::chess::{Margin, Score, same_move_in};
use crate::engine::Fault;

/// Another move is offered as right, so it is searched this much deeper than a defence.
const OTHER_MOVE_PLIES: u8 = 4;

/// Probes the position before each move that could become a card. Returns whether there is a new
/// probe. Its position's line must then be made fair again, since any probe may be a defence.
pub async fn probe_cards(searches: &mut Searches<'_>) -> Result<bool, Fault> {
    let pipeline = searches.pipeline;
    let Some(rules) = pipeline.probing() else { return Ok(false) };
    let mut has_searched = false;
    for ply in (1..searches.evals.len()).rev() {
        searches.evals[ply - 1].other_moves.clear();
        if !searches.holds(ply, |m| m.could_be_a_card(pipeline, rules.hopeless_cp)) {
            continue;
        }
        let (played, known) =
            (searches.replay.line.moves()[ply - 1], searches.evals[ply - 1].probes.len());
        let reply = Prober { searches, rules, index: ply }.line().moves().first().copied();
        CardProbes { prober: Prober { searches, rules, index: ply - 1 }, played, reply }
            .run()
            .await?;
        let own = &mut searches.evals[ply - 1];
        if own.probes.len() > known {
            (own.fair_line, has_searched) = (None, true);
        }
    }
    Ok(has_searched)
}

struct CardProbes<'a, 'b> {
    /// Of the position before the move.
    prober: Prober<'a, 'b>,
    played: Move,
    /// The move that refutes the played one.
    reply: Option<Move>,
}

impl CardProbes<'_, '_> {
    async fn run(mut self) -> Result<(), Fault> {
        let Some(&best) = self.prober.line().moves().first() else { return Ok(()) };
        let threat = self.reply.filter(|reply| reply.to() != self.played.to());
        if let Some(reply) = threat.filter(|&m| self.prober.evidence().threat(m).is_none()) {
            self.prober.try_threat(reply, self.prober.rules.light_depth.get()).await?;
        }
        self.score_against_the_reply(best).await?;
        let other = self.other_move(best).await?;
        self.prober.searches.evals[self.prober.index].other_moves =
            self.prober.uci(other.as_slice());
        Ok(())
    }

    /// The second best move, if it comes well within a drop of the best even against the card's reply.
    async fn other_move(&mut self, best: Move) -> Result<Option<Move>, Fault> {
        let Prober { searches, rules, index } = &self.prober;
        let side = searches.replay.line.position(*index).turn();
        let Some(eval) = searches.evals[*index].eval else { return Ok(None) };
        let margin = Margin { cp: searches.pipeline.lines.drop_cp / 2, ..rules.margin() };
        let is_as_good = |own: Score| margin.allows(own.a_move_earlier(), eval.seen_by(side, side));
        let (played, depth) = (self.played, rules.light_depth.get());
        let lines = self.prober.sound_first_moves(depth).await?;
        let mut firsts =
            lines.iter().map(|line| line.moves()[0]).filter(|&m| m != best && m != played);
        let Some(other) = firsts.next() else { return Ok(None) };
        let depth = self.prober.rules.depth.get();
        // Without a probe of the best move, any other first move would count as sound.
        self.prober.score_of(&[], best, depth.saturating_add(FIRST_MOVE_PLIES)).await?;
        let holds = self.score_against_the_reply(other).await?.is_none_or(is_as_good)
            && self
                .prober
                .score_of(&[], other, depth.saturating_add(OTHER_MOVE_PLIES))
                .await?
                .is_some_and(is_as_good);
        Ok(holds.then_some(other))
    }

    /// The player's score after `first` and the card's reply, if that is legal there.
    async fn score_against_the_reply(&mut self, first: Move) -> Result<Option<Score>, Fault> {
        let history = self.prober.history(&[first]);
        // A reply that takes the moved piece means nothing unless `first` goes to that square too.
        let has_a_point = |reply: &Move| reply.to() != self.played.to() || reply.to() == first.to();
        let reply =
            self.reply.filter(has_a_point).and_then(|reply| same_move_in(history.end(), reply));
        let Some(reply) = reply else { return Ok(None) };
        let depth = self.prober.rules.depth.get();
        Ok(self.prober.score_of(&[first], reply, depth).await?.map(Score::for_opponent))
    }
}
