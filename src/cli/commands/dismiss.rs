//! `koga dismiss`.

use anyhow::Result;
use serde_json::{Value as Json, json};

use crate::chess::GameId;
use crate::cli::context::Context;
use crate::cli::flags;
use crate::report::{Document, NotFound};
use crate::stages::Stop;
use crate::stages::dismiss::{RunCards, dismiss};
use crate::store::{Dismissal, Dismissals, GamesTable, Row};
use crate::words::count;

/// Take a move's cards out of every run, view and count, and keep the reason
#[derive(Debug, clap::Args)]
#[command(
    group = clap::ArgGroup::new("action").required(true),
    after_help = "Examples:\n  koga dismiss 'ENPo6ReH#24' --why 'a mouse slip'\n  koga dismiss 'ENPo6ReH#24' --undo"
)]
pub struct DismissCommand {
    /// A game and a half-move of it, or the `card_id` of one of the move's cards
    #[arg(value_name = "GAME#PLY", value_parser = flags::move_address, required_unless_present = "list")]
    address: Option<(GameId, usize)>,
    /// The reason, which `explain` and the pages show
    #[arg(long, value_name = "TEXT", value_parser = reason, group = "action")]
    why: Option<String>,
    /// Give the move its cards back
    #[arg(long, group = "action")]
    undo: bool,
    /// List the dismissed moves
    #[arg(long, group = "action", conflicts_with = "address")]
    list: bool,
}

impl DismissCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let Some((game, ply)) = self.address else { return list(context) };
        let dataset = context.open_to_write()?;
        let stored =
            GamesTable(&dataset).find(&game)?.ok_or_else(|| NotFound::Game(game.clone()))?;
        let plies = stored.game.moves.len();
        if !(1..=plies).contains(&ply) {
            return Err(NotFound::Ply { game, ply, plies }.into());
        }
        let address = (stored.batch(), &game, ply as i32);
        let done = dismiss(&dataset, address, self.why.clone(), &Stop::on_signals()?);
        let done = dataset.unless_moved(done)?;
        let state = if self.undo { "no longer dismissed" } else { "dismissed" };
        let mut text = format!("{game}#{ply} is {state}.");
        for RunCards { run, cards_before, cards } in &done.runs {
            let before = count(*cards_before, "card");
            text += &format!("\nRun {run}: the move had {before}, and now has {cards}.");
        }
        for run in &done.outdated_runs {
            let renew = context.command(&format!("classify --name {run}"));
            text += &format!(
                "\nRun {run} was made by an earlier koga, and follows only after `{renew}`."
            );
        }
        context.print(text, || {
            let json =
                json!({"game_id": game, "ply": ply, "dismissed": !self.undo, "why": self.why});
            Document::from(json)
                .with("runs", json!(done.runs))
                .with("outdated_runs", json!(done.outdated_runs))
        })
    }
}

fn list(context: &Context) -> Result<()> {
    let all = Dismissals(&context.open()?).all()?;
    let mut text = format!("Dismissed: {}.", count(all.len() as u64, "move"));
    for Dismissal { game_id, ply, why, date } in &all {
        text += &format!("\n{game_id}#{ply}  {date}  {why}");
    }
    context.print(text, || json!({"dismissals": all.iter().map(Row::json).collect::<Json>()}))
}

fn reason(text: &str) -> Result<String, &'static str> {
    let reason = Some(text.trim().to_owned()).filter(|reason| !reason.is_empty());
    reason.ok_or("say why the cards should go")
}
