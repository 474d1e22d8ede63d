//! The evals that come with a game, and which source they are from.

use super::pgn::{Moves, TagSection};
use crate::chess::{GameEvals, PositionEval, SiteKind, Source, path_on};

/// Takes the scores and lines out of `read`. Only Lichess's variations are known to be an
/// engine's, so no other source has lines.
pub fn take_evals(read: &mut Moves, tags: &TagSection, site: SiteKind) -> Option<GameEvals> {
    if read.scores.is_empty() {
        return None;
    }
    // Other programs write scores as Lichess does, so their form alone proves nothing.
    let signed = tags.get("Annotator").map(|name| path_on("lichess.org", name).is_some());
    let from_lichess = signed.unwrap_or(matches!(site, SiteKind::Lichess | SiteKind::LichessPage))
        && read.scores.iter().all(|(_, score)| score.lichess_form);
    let source = if from_lichess { Source::Lichess } else { Source::Pgn };
    let mut positions = PositionEval::unknown(read.moves.len() + 1);
    for (ply, score) in read.scores.drain(..) {
        (positions[ply].eval, positions[ply].depth) = (Some(score.eval), score.depth);
    }
    for (ply, line) in read.best_lines.drain(..).filter(|_| from_lichess) {
        positions[ply].line = line;
    }
    Some(GameEvals { analysis: <&str>::from(source).into(), source, engine: None, positions })
}
