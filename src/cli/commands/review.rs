//! `koga review`.

use anyhow::Result;

use crate::chess::GameId;
use crate::cli::context::{Context, RunChoice};
use crate::cli::flags;
use crate::report::{GameReview, IndexParts};

/// Show one game: a mark on every move, both accuracies, and its cards
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga review ENPo6ReH")]
pub struct ReviewCommand {
    /// The game's id, or its address on Lichess
    #[arg(value_parser = flags::game_id)]
    game: GameId,
    #[command(flatten)]
    run: RunChoice,
}

impl ReviewCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let index = self.run.index(&context.open()?, IndexParts::Lists)?;
        let review = GameReview::load(&index, &self.game)?;
        context.report_game(&index, self.game, &review, || review.json())
    }
}
