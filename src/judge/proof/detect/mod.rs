//! The detectors. Each guesses at one cause, and leaves it to the verifier to find out if it is so.

mod captures;
mod endings;
mod motifs;
mod threats;

pub(super) use motifs::listed;

use super::Attack;
use super::claim::{Proposal, Reach};

/// Proposes causes for the move at an index of the attack's line.
type Detector = for<'a> fn(&Attack<'a>, usize) -> Vec<Proposal<'a>>;

/// The simplest explanation comes first.
const DETECTORS: [Detector; 9] = [
    captures::plain,
    motifs::paying,
    captures::of_a_pinned_guard,
    threats::back_rank,
    threats::passed_pawn,
    captures::false_guard,
    motifs::threatening,
    threats::mate_threat,
    threats::material_threat,
];

/// The mate and the draw, which come before any other cause.
pub(super) fn endings<'a>(attack: &Attack<'a>) -> impl Iterator<Item = Proposal<'a>> {
    [endings::mate(attack), endings::draw(attack)].into_iter().flatten()
}

/// The causes of a gain, in the order in which a card prefers them. What the first move does comes
/// before what the second does.
pub(super) fn causes<'a, 'b>(attack: &'b Attack<'a>) -> impl Iterator<Item = Proposal<'a>> + 'b {
    let indexes = [0, 2].into_iter().filter(|&index| index < attack.counted());
    let by_move = indexes.flat_map(move |i| DETECTORS.iter().flat_map(move |own| own(attack, i)));
    by_move.chain(std::iter::once_with(|| threats::checks(attack)).flatten())
}

/// The threats of the first move that a card may describe, although no cost is proved.
pub(super) fn patterns<'a>(attack: &Attack<'a>) -> Vec<Proposal<'a>> {
    if attack.is_tested && !attack.line.is_empty() {
        motifs::threatening(attack, 0)
    } else {
        Vec::new()
    }
}

/// The last proposal, which names no cause.
pub(super) fn cost_alone<'a>() -> Proposal<'a> {
    Proposal { cause: None, index: 0, pays_at: 1, reach: Reach::Everything, facts: Vec::new() }
}
