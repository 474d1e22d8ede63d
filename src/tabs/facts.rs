//! What the engine's lines say about a drop: material, mates and motifs.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Color, Move, Position};
use strum::{Display, EnumString, IntoStaticStr};

use super::{Situation, TabRules};
use crate::chess::{Ending, Line, Material, Score, count_pieces, short_mate};
use crate::tactics::{self, Kind, Motif, Payoff, Setting};

/// An engine scores a repetition within this many centipawns of 0.
const DRAWN_CP: i32 = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum DropSize {
    Big,
    Small,
}

#[derive(Debug, Clone)]
pub struct Facts {
    pub mover: Color,
    pub size: DropSize,
    pub before: Score,
    pub after: Score,
    /// The material that makes a concrete reason on this board.
    pub enough: i32,
    /// The opponent's move before this one.
    pub previous: Option<Move>,
    /// The engine's line before the move.
    pub best: Line,
    /// The played move, then the engine's line after it.
    pub played: Line,
    /// The engine's line after the move; failing that, the game's next move.
    pub reply: Line,
    /// Whether the opponent went on with the first move of `reply`.
    pub reply_played: bool,
    /// The draw by rule that the move makes, or that comes in the counted part of the reply line,
    /// with the plies of `played` that lead to it.
    pub draw: Option<(Ending, usize)>,
    /// What the lines win, miss and lose.
    pub material: Material,
    /// T1: the motifs of the best move, the played move and the reply, each with its leader first.
    pub best_motifs: Vec<Motif>,
    /// The played move's motifs only serve to rule out `best_motifs` (T4), so they are not looked
    /// for when the best move has none.
    pub played_motifs: Vec<Motif>,
    pub reply_motifs: Vec<Motif>,
}

impl Facts {
    pub(super) fn read(
        situation: &Situation,
        (before, after): (Score, Score),
        size: DropSize,
        rules: &TabRules,
    ) -> Facts {
        let Situation { game, index, .. } = *situation;
        let (mover, window) = (situation.position().turn(), rules.window_plies);
        let previous = index.checked_sub(1).map(|i| game.moves()[i]);
        let next = game.moves().get(index + 1).copied();

        let best = line_or_mate(situation.position(), situation.best, mating_in(before));
        let mut reply = line_or_mate(game.position(index + 1), situation.reply, mated_in(after));
        let played = Line::joined(situation.position(), situation.played(), &reply);

        // A move that ends the game needs no line after it.
        let reply_known = !reply.is_empty() || Ending::at(game, index + 1).is_some();
        let mut reply_mate = mated_in(after);
        if let (false, Some(next)) = (reply_known, next) {
            reply.push(next);
            reply_mate = situation.after_next.and_then(mated_in).map(|moves| moves + 1);
        }

        let material = Material::count(previous, &best, (&played, reply_known), rules.window());
        let in_endgame = count_pieces(situation.position().board()) <= rules.endgame_pieces;
        let motifs = |line: &Line, previous: Option<Move>, mate_in: Option<u32>| {
            named(line, Setting { previous, mate_in, window }, rules)
        };
        let best_motifs = motifs(&best, previous, mating_in(before));
        let played_motifs =
            if best_motifs.is_empty() { Vec::new() } else { motifs(&played, previous, None) };
        Facts {
            mover,
            size,
            before,
            after,
            enough: if in_endgame { rules.enough_points_in_endgame } else { rules.enough_points },
            previous,
            draw: draw(situation, &played, material.lost_plies),
            reply_played: next.is_some() && reply.moves().first().copied() == next,
            material,
            best_motifs,
            played_motifs,
            reply_motifs: motifs(&reply, Some(situation.played()), reply_mate),
            best,
            played,
            reply,
        }
    }

    pub fn is_enough(&self, points: Option<i32>) -> bool {
        points.is_some_and(|points| points >= self.enough)
    }

    pub fn walked_into_mate(&self, rules: &TabRules) -> bool {
        mated_in(self.after).is_some_and(|moves| moves <= rules.walked_into_mate_moves)
    }

    pub fn missed_mate(&self, rules: &TabRules) -> bool {
        mating_in(self.before).is_some_and(|moves| moves <= rules.missed_mate_moves)
    }

    /// Whether the score after the move is that of a draw.
    pub fn is_drawn(&self) -> bool {
        is_drawn(self.after)
    }

    /// Stalemate on the board, or in the reply line as far as it is read for `lost`.
    pub fn allows_stalemate(&self) -> bool {
        self.played.position(self.material.lost_plies).is_stalemate()
    }

    /// Whether the best line stops before it can show what it wins.
    pub fn best_is_cut(&self, rules: &TabRules) -> bool {
        self.best.len() < rules.window_plies
            && self.best.moves().last().is_none_or(|last| last.is_capture())
            && !self.best.end().is_game_over()
    }

    /// Whether the played move takes the piece that the best move takes.
    pub fn is_the_same_capture(&self) -> bool {
        takes_back(self.played.moves().first().copied(), self.best.moves().first().copied())
    }

    pub fn best_recaptures(&self) -> bool {
        takes_back(self.previous, self.best.moves().first().copied())
    }

    /// The motifs that explain the best line, apart from a hanging piece.
    pub fn best_tactics(&self) -> impl Iterator<Item = &Motif> {
        self.best_motifs
            .iter()
            .filter(|motif| motif.kind != Kind::HangingPiece && motif.explains_line())
    }

    /// Whether the best move takes a piece that was there for the taking, and no tactic adds to it.
    pub fn best_only_takes_hanging(&self, rules: &TabRules) -> bool {
        self.best_motifs.iter().any(|motif| motif.kind == Kind::HangingPiece)
            && self.best_tactics().all(|motif| rules.switched_off.contains(&motif.kind))
    }

    /// The move captures and is taken back, or offers a piece whose capture the mover takes back.
    pub fn starts_trade(&self) -> bool {
        let played = self.played.moves()[0];
        let (reply, then) =
            (self.reply.moves().first().copied(), self.reply.moves().get(1).copied());
        let takes_moved_piece = reply.is_some_and(|m| m.is_capture() && m.to() == played.to());
        takes_moved_piece && (played.is_capture() || takes_back(reply, then))
    }
}

/// Repetitions count from the start of the game. Only a score of 0.00 can have a draw behind it.
fn draw(situation: &Situation, played: &Line, plies: usize) -> Option<(Ending, usize)> {
    situation.after.filter(|&score| is_drawn(score))?;
    // No position from before the last capture or pawn move can come again.
    let reversible = situation.index.min(situation.position().halfmoves() as usize);
    let mut game = situation.game.part(situation.index - reversible, situation.index);
    (1..).zip(&played.moves()[..plies]).find_map(|(ply, &m)| {
        game.push(m);
        Some((Ending::at(&game, game.len()).filter(|&end| end != Ending::Checkmate)?, ply))
    })
}

fn is_drawn(score: Score) -> bool {
    score.is_at_least(-DRAWN_CP) && score.is_at_most(DRAWN_CP)
}

fn takes_back(capture: Option<Move>, answer: Option<Move>) -> bool {
    capture.zip(answer).is_some_and(|(a, b)| a.is_capture() && b.is_capture() && a.to() == b.to())
}

pub(super) fn mating_in(score: Score) -> Option<u32> {
    if let Score::Mating(moves) = score { Some(moves) } else { None }
}

fn mated_in(score: Score) -> Option<u32> {
    if let Score::Mated(moves) = score { Some(moves) } else { None }
}

/// The engine's line. If it stops short of a mate that the score promises, and that is at most two
/// moves away, the mate is found on the board.
pub(super) fn line_or_mate(position: &Chess, line: &[UciMove], mate_in: Option<u32>) -> Line {
    let line = Line::legal_prefix(position.clone(), line);
    let is_short = |&moves: &u32| line.len() + 1 < 2 * moves as usize && !line.end().is_checkmate();
    let Some(moves @ ..=3) = mate_in.filter(is_short) else { return line };
    let mut known = line.prefix(line.len() / 2 * 2);
    let Some(mate) = short_mate(known.end(), moves - known.len() as u32 / 2) else { return line };
    mate.moves().iter().for_each(|&m| known.push(m));
    known
}

/// The motifs of a line, with a mate's depth as the rules count it.
pub(super) fn named(line: &Line, setting: Setting, rules: &TabRules) -> Vec<Motif> {
    if line.is_empty() {
        return Vec::new();
    }
    // Only a mate score is a mate. Without one, the loser need not have walked into the line's mate.
    let is_unforced_mate = setting.mate_in.is_none() && line.len() > 1 && line.end().is_checkmate();
    let shortened = is_unforced_mate.then(|| line.prefix(line.len() - 1));
    let mut motifs = tactics::find(shortened.as_ref().unwrap_or(line), setting);
    for motif in &mut motifs {
        if let (Kind::Checkmate, Payoff::Mates { ply }) = (motif.kind, motif.payoff) {
            let moves = ply.div_ceil(2) as u32;
            motif.depth = if moves <= rules.shallow_mate_moves { 1 } else { moves };
        }
    }
    motifs
}
