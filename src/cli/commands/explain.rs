//! `koga explain`.

use anyhow::Result;

use crate::chess::GameId;
use crate::cli::context::{Context, RunChoice};
use crate::cli::flags;
use crate::report::{Explanation, IndexParts};

/// Say why a move is on a tab, or on none: each rule tried, with its numbers
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga explain 'ENPo6ReH#24'")]
pub struct ExplainCommand {
    /// A game and a half-move of it, counted from 1; or a `card_id`
    #[arg(value_name = "GAME#PLY", value_parser = flags::move_address)]
    address: (GameId, usize),
    #[command(flatten)]
    run: RunChoice,
}

impl ExplainCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let index = self.run.index(&context.open()?, IndexParts::Lists)?;
        let explanation = Explanation::of(&index, &self.address.0, self.address.1)?;
        context.report_game(&index, self.address.0, &explanation, || explanation.json())
    }
}
