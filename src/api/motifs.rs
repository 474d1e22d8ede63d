//! The motifs of one line.

use serde::Serialize;
use shakmaty::Position;

use super::error::{Error, error};
use crate::chess::Replay;
use crate::ingest::{PgnBuilder, single_game};
use crate::judge::Rules;
use crate::tactics::{self, Setting};

/// A tactical pattern in a line. The fields are those of the `motifs` column of a run's `cards`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Motif {
    /// Its name, such as `fork`.
    pub motif: &'static str,
    /// A mate's pattern, such as `back_rank`.
    pub pattern: Option<&'static str>,
    /// The square of the piece that makes it.
    pub actor: String,
    /// The squares of the pieces that it aims at.
    pub targets: Vec<String>,
    /// Which of the side's own moves sets it up, from 1.
    pub depth: u32,
    /// The ply of the line at which a target falls or the mate is given, from 1.
    pub pays_at: Option<usize>,
    /// Whether it is why the line works, and not merely on the board.
    pub explains: bool,
    /// Whether it holds only because of a pawn.
    pub pawn_target: bool,
}

/// The motifs that the side to move plays in a line, the one that a card would name first.
///
/// The line is in SAN or UCI. Nothing is searched, so it should hold both sides' best moves.
///
/// ```
/// let found = koga::motifs("r3k3/8/8/3N4/8/8/8/6K1 w - - 0 1", "Nc7+ Kd7 Nxa8")?;
/// assert_eq!((found[0].motif, &*found[0].actor), ("fork", "c7"));
/// # Ok::<(), koga::Error>(())
/// ```
///
/// # Errors
///
/// If the FEN is not a legal position, or a move cannot be read or played.
pub fn motifs(fen: &str, line: &str) -> Result<Vec<Motif>, Error> {
    if !fen.contains('/') {
        return Err(error(
            "the FEN has no board; it should be like `8/8/8/8/8/8/k7/2K5 w - - 0 1`",
        ));
    }
    let mut pgn = PgnBuilder::default();
    pgn.tag("FEN", fen);
    pgn.write(format_args!("\n{line} *\n"));
    // The place that the message names is in the text that was put together here.
    let cause = |said: String| error(said.split_once(": ").map_or(&*said, |(_, cause)| cause));
    let game = single_game("line", pgn.finish().into()).map_err(cause)?.game;
    let line = Replay::of(&game).map_err(error)?.line;
    let mates = line.len() % 2 == 1 && line.end().is_checkmate();
    let setting = Setting {
        mate_in: mates.then(|| line.len().div_ceil(2) as u32),
        window: Rules::default().tabs.window_plies,
        ..Setting::default()
    };
    let public = |own: &tactics::Motif| Motif {
        motif: own.kind.into(),
        pattern: own.pattern,
        actor: own.actor.to_string(),
        targets: own.target_squares(),
        depth: own.depth,
        pays_at: own.pays_at(),
        explains: own.explains_line(),
        pawn_target: own.needs_pawn,
    };
    Ok(tactics::find(&line, setting).iter().map(public).collect())
}
