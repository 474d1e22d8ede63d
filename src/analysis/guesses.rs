//! The searches for one move that a player tries out. Nothing of them is stored.

use std::collections::HashMap;
use std::num::NonZeroU64;

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Position};

use super::card_probes::probe_cards;
use super::fair_lines::make_lines_fair;
use super::searches::{Searches, before_a_move};
use crate::chess::{Ending, Eval, Line, PositionEval, Score};
use crate::engine::Fault;

/// The first look at a move gets this share of a full search.
const FIRST_LOOK: u64 = 10;
/// A move that loses this many points of win% at the first look gets no second.
const PLAINLY_WRONG: f64 = 25.0;
const POSITIONS_KEPT: usize = 1024;

/// The full searches so far. A player tries several moves in one position, or plays on from the last.
pub struct KnownPositions {
    nodes: NonZeroU64,
    searched: HashMap<Vec<Chess>, (Eval, Vec<UciMove>)>,
}

impl KnownPositions {
    /// A move takes up to three searches of `nodes`, and the probes of one card.
    pub fn new(nodes: NonZeroU64) -> KnownPositions {
        KnownPositions { nodes, searched: HashMap::new() }
    }

    /// The evals of a line's positions, of which only the last two are searched. `rival` is a move
    /// that some other search preferred to the line's last.
    pub(super) async fn search_last_move(
        &mut self,
        mut searches: Searches<'_>,
        rival: Option<Move>,
    ) -> Result<Vec<PositionEval>, Fault> {
        let line = &searches.replay.line;
        let Some(index) = line.len().checked_sub(1) else { return Ok(searches.evals) };
        let (ply, mover, guess) = (index + 1, line.position(index).turn(), line.moves()[index]);
        let score = |eval: Eval| eval.seen_by(mover, !mover);

        let mut best = self.search(&mut searches, index, &line.prefix(index)).await?;
        let uci = |m: Move| m.to_uci(searches.castling);
        let rival = rival.filter(|&own| own != guess).map(|own| (own, uci(own)));
        if let Some((rival, uci)) = rival.filter(|(_, uci)| best.1.first() != Some(uci)) {
            let mut history = line.prefix(index);
            history.push(rival);
            let (eval, rest) = self.search(&mut searches, index, &history).await?;
            if score(eval).a_move_earlier().rank() > score(best.0).rank() {
                best = (before_a_move(eval, mover), [vec![uci], rest].concat());
            }
        }
        let loss = |after: Score| score(best.0).win_percent() - after.win_percent();
        let first_look = NonZeroU64::MIN.saturating_add(self.nodes.get() / FIRST_LOOK);
        let eval = searches.search(ply, first_look.into()).await?;
        let mut after = (eval, searches.evals[ply].line.clone());
        if loss(score(eval)) < PLAINLY_WRONG {
            after = self.search(&mut searches, ply, line).await?;
        }
        for (own, (eval, line)) in searches.evals[index..].iter_mut().zip([best, after]) {
            (own.eval, own.line, own.missing_line) = (Some(eval), line, None);
        }
        searches.complete_lines(ply).await?;
        make_lines_fair(&mut searches).await?;
        if probe_cards(&mut searches).await? {
            make_lines_fair(&mut searches).await?;
        }
        Ok(searches.evals)
    }

    /// Searches the end of `history`, which leads on from position `index`, unless that is known.
    async fn search(
        &mut self,
        searches: &mut Searches<'_>,
        index: usize,
        history: &Line,
    ) -> Result<(Eval, Vec<UciMove>), Fault> {
        if let Some(ending) = Ending::at(history, history.len()) {
            return Ok((ending.eval(), Vec::new()));
        }
        // The positions that could be repeated count too.
        let first = history.len().saturating_sub(history.end().halfmoves() as usize);
        let key = Vec::from_iter((first..=history.len()).map(|ply| history.position(ply).clone()));
        if let Some(known) = self.searched.get(&key) {
            return Ok(known.clone());
        }
        let answer = searches.search_ahead(index, history, self.nodes.into()).await?;
        let found =
            (answer.eval, answer.line.iter().map(|m| m.to_uci(searches.castling)).collect());
        if self.searched.len() == POSITIONS_KEPT {
            self.searched.clear();
        }
        self.searched.insert(key, found.clone());
        Ok(found)
    }
}
