//! Picks the cause of a gain that does not come from a plain capture.

use super::motif::{SEEN_AT_ONCE, later_motif_words, motif_words, threat_of_a_motif};
use super::{CardWords, threat};
use crate::judge::material_won::MaterialWon;
use crate::judge::winning_line::{QUOTED_PLIES, WinningLine};
use crate::tabs::TabRules;
use crate::tactics::{Kind, move_gain};

/// The words start with the line's first move, and so fit after "allows" or "misses". What the
/// first move does comes before what a later one does.
pub fn explain<'a>(line: &WinningLine<'a>, rules: &TabRules) -> CardWords<'a> {
    let by_motif = |depth: u32| {
        let motifs = line.motifs.iter().filter(|motif| {
            motif.depth == depth
                && motif.explains_line()
                && ![Kind::HangingPiece, Kind::Checkmate].contains(&motif.kind)
                && !rules.switched_off.contains(&motif.kind)
                && motif.pays_at().is_none_or(|ply| ply <= line.counted)
        });
        let mut all = motifs.map(|motif| motif_words(line, motif));
        all.find(|words| words.points.is_none_or(|points| line.is_about(points)))
    };
    let later_motif = by_motif(2).and_then(|words| words.motif);
    let plain = |won: &MaterialWon| {
        let later = |motif| later_motif_words(line, motif);
        by_motif(1)
            .or_else(|| threat::passed_pawn(line, won))
            .or_else(|| threat::false_guard(line, won))
            .or_else(|| threat_of_a_motif(line, won))
            .or_else(|| threat::mate_threat(line, won))
            .or_else(|| later_motif.filter(|motif| SEEN_AT_ONCE.contains(&motif.kind)).map(later))
            .or_else(|| threat::exchange(line, won))
            .or_else(|| threat::checks(line, won))
            .or_else(|| threat::material_threat(line, won))
            .or_else(|| later_motif.map(later))
            .or_else(|| threat::later_mate_threat(line, won))
            .or_else(|| threat::declined_recapture(line, won))
    };
    let mut gains = (1..=line.counted).filter_map(|ply| line.won_from(ply));
    let won = gains.find(|won| line.is_about(won.points));
    let words = won.as_ref().map_or_else(|| by_motif(1), plain);
    // With no cause to win it, the amount depends on the engine's choice of moves, so none is named.
    words.unwrap_or_else(|| {
        let text = without_a_cause(line, won.map_or(1, |won| won.plies));
        CardWords { cause: None, motif: None, points: None, text }
    })
}

/// The start of a line that wins material in `plies`. It does not end on a piece that hangs.
fn without_a_cause(line: &WinningLine, plies: usize) -> String {
    let quoted = plies.min(QUOTED_PLIES - 1);
    let is_taken = |plies: usize| {
        let (moves, last) = (line.line.moves(), plies - 1);
        moves.get(plies).is_some_and(|next| next.to() == moves[last].to())
            && move_gain(line.line.position(last), moves[last]) < 0
    };
    if quoted == QUOTED_PLIES - 1 && is_taken(quoted) {
        let (first, capture) = (line.quote(1), line.later_capture(1, plies));
        return format!("{first}, which starts a combination that wins material{capture}");
    }
    format!("{}, which wins material{}", line.quote(quoted), line.later_capture(quoted, plies))
}
