//! `koga promote`.

use anyhow::Result;
use serde_json::json;

use crate::cli::context::Context;
use crate::report::{promotion_json, promotion_text};
use crate::stages::Stop;
use crate::stages::classify::promote;
use crate::store::RunName;
use crate::words::number;

/// Make a run's rules and choice of evals the default run's, or go back
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga diff default strict && koga promote strict")]
pub struct PromoteCommand {
    /// The run whose rules and evals the default run takes
    #[arg(required_unless_present = "undo")]
    run: Option<RunName>,
    /// Undo the latest promotion that still stands
    #[arg(long, conflicts_with = "run")]
    undo: bool,
}

impl PromoteCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let dataset = context.open_to_write()?;
        let Some(done) = promote(&dataset, self.run.as_ref(), &Stop::on_signals()?)? else {
            let text = "The default run has these rules and evals already.";
            return context.print(text, || {
                json!({
                    "promotion": null,
                    "classified": 0,
                    "cards_added": 0,
                    "cards_changed": 0,
                    "cards_removed": 0,
                })
            });
        };
        let cards = &done.classified;
        let [added, changed, removed] =
            [cards.cards_added, cards.cards_changed, cards.cards_removed].map(number);
        let mut text = promotion_text(&done.promotion);
        text += &format!("\nCards: {added} added, {changed} changed, {removed} removed.");
        if !self.undo {
            text += &format!("\n`{}` goes back.", context.command("promote --undo"));
        }
        context.print(text, || {
            let mut json = json!(cards);
            json["promotion"] = promotion_json(&done.promotion);
            json
        })
    }
}
