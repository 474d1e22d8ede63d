//! A forced mate, or a draw.

use shakmaty::Position;

use crate::chess::Ending;
use crate::judge::proof::claim::{Proposal, Reach};
use crate::judge::proof::{Attack, Cause, Draw, Side};
use crate::tactics::{Kind, Motif};

/// A line of this many checks in a row, with the score of a draw, is a perpetual check.
const PERPETUAL_CHECKS: usize = 3;

/// The line may be just the game's next move, so it shows the mate only if it mates that soon.
pub(super) fn mate<'a>(attack: &Attack<'a>) -> Option<Proposal<'a>> {
    let plies = 2 * attack.mate_in? as usize;
    let is_this_mate = |motif: &&Motif| {
        motif.kind == Kind::Checkmate && motif.pays_at().is_some_and(|ply| ply < plies)
    };
    let motif = attack.motifs.iter().find(is_this_mate);
    Some(Proposal::new(Cause::Checkmate(motif), 0, Reach::Everything))
}

pub(super) fn draw<'a>(attack: &Attack<'a>) -> Option<Proposal<'a>> {
    let (facts, line) = (attack.facts, attack.line);
    let stalemate =
        facts.allows_stalemate().then_some((Ending::Stalemate, facts.material.lost_plies));
    // Those plies include the played move, and a card quotes only the reply line.
    let on_the_board =
        stalemate.or(facts.draw).map(|(end, plies)| Draw::OnTheBoard(end, plies - 1));
    let mut checks = (1..line.len() + 1).step_by(2).map(|plies| line.position(plies).is_check());
    let is_perpetual = facts.is_drawn() && checks.len() >= PERPETUAL_CHECKS && checks.all(|is| is);
    let draw = on_the_board.or(is_perpetual.then_some(Draw::PerpetualCheck));
    let draw = draw.filter(|_| attack.side == Side::Allowed)?;
    Some(Proposal::new(Cause::Draw(draw), 0, Reach::Everything))
}
