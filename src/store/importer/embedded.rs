//! The evals that came with a game, as they wait for their batch to be written.

use compact_str::CompactString;
use shakmaty::uci::UciMove;

use crate::chess::{Eval, GameEvals, PositionEval, Source};

/// Such evals have only scores, depths and a few lines. So they take a tenth of the memory of a
/// `GameEvals`, which has room for all that a search leaves.
#[derive(Debug, Clone)]
pub struct EmbeddedEvals {
    pub analysis: CompactString,
    source: Source,
    engine: Option<CompactString>,
    /// The score and the depth of each position.
    scores: Vec<(Option<Eval>, Option<u16>)>,
    /// By the plies played before them.
    lines: Vec<(usize, Vec<UciMove>)>,
}

impl EmbeddedEvals {
    pub fn line_bytes(&self) -> usize {
        self.lines.iter().map(|(_, line)| size_of_val(&line[..])).sum()
    }

    /// Empty evals from this source, for a game of `plies` half-moves.
    pub fn blank(&self, plies: usize) -> EmbeddedEvals {
        EmbeddedEvals { scores: vec![(None, None); plies + 1], lines: Vec::new(), ..self.clone() }
    }

    /// Takes the scores and lines that only `new` has. Returns whether there were any.
    pub fn fill_from(&mut self, new: EmbeddedEvals) -> bool {
        let mut filled = false;
        for (old, new) in self.scores.iter_mut().zip(new.scores) {
            if old.0.is_none() && new.0.is_some() {
                (*old, filled) = (new, true);
            }
        }
        for (ply, line) in new.lines {
            if ply < self.scores.len() && self.lines.iter().all(|(own, _)| *own != ply) {
                self.lines.push((ply, line));
                filled = true;
            }
        }
        filled
    }
}

impl From<GameEvals> for EmbeddedEvals {
    fn from(GameEvals { analysis, source, engine, mut positions }: GameEvals) -> EmbeddedEvals {
        let scores = positions.iter().map(|own| (own.eval, own.depth)).collect();
        let lines = positions.iter_mut().enumerate().filter(|(_, own)| !own.line.is_empty());
        let lines = lines.map(|(ply, own)| (ply, std::mem::take(&mut own.line))).collect();
        EmbeddedEvals { analysis, source, engine, scores, lines }
    }
}

impl From<EmbeddedEvals> for GameEvals {
    fn from(EmbeddedEvals { analysis, source, engine, scores, lines }: EmbeddedEvals) -> GameEvals {
        let position = |(eval, depth)| PositionEval { eval, depth, ..PositionEval::default() };
        let mut positions: Vec<_> = scores.into_iter().map(position).collect();
        for (ply, line) in lines {
            positions[ply].line = line;
        }
        GameEvals { analysis, source, engine, positions }
    }
}
