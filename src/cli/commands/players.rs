//! `koga players`.

use anyhow::Result;
use serde_json::json;

use crate::chess::PlayerName;
use crate::cli::context::{Context, Limit, Usage};
use crate::report::{PlayerList, PlayerLookup};
use crate::stages::note;
use crate::store::{Aliases, Dataset};

/// List who is in the dataset, or tell it which names are one person's
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga players --alias 'Magnus Carlsen' lichess:DrNykterstein")]
pub struct PlayersCommand {
    /// List only the names that contain this
    #[arg(conflicts_with_all = ["alias", "unalias"])]
    search: Option<String>,
    #[command(flatten)]
    limit: Limit,
    /// Remember that these names are one player's, to be listed under the first
    #[arg(long, num_args = 2.., value_name = "NAME", conflicts_with = "unalias")]
    alias: Vec<String>,
    /// Stop treating these names as aliases
    #[arg(long, num_args = 1.., value_name = "NAME")]
    unalias: Vec<String>,
}

impl PlayersCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        if !self.alias.is_empty() {
            return alias(context, &context.open_or_create()?, &self.alias);
        }
        if !self.unalias.is_empty() {
            let dataset = context.open_to_write()?;
            let names = self.unalias.iter().cloned().collect();
            let forgotten = Aliases::change(&dataset, |aliases| aliases.forget(&names))?;
            if forgotten == 0 {
                return Err(Usage(format!("`{}` is no alias", self.unalias.join("`, `"))).into());
            }
            return context.print(
                format!("Aliases forgotten: {forgotten}."),
                || json!({"forgotten": forgotten}),
            );
        }
        let (mut list, limit) = (PlayerList::of(&context.open()?)?, self.limit.resolve(context));
        match &self.search {
            Some(text) => list = list.search(text, limit)?,
            None => list.players.truncate(limit),
        }
        context.print(&list, || list.json())
    }
}

fn alias(context: &Context, dataset: &Dataset, names: &[String]) -> Result<()> {
    let given: Vec<PlayerName> = names.iter().cloned().map(PlayerName::from).collect();
    if given.iter().any(|name| name.name().is_empty()) {
        return Err(Usage("an alias cannot be empty".into()).into());
    }
    let (lookup, mut names) = (PlayerLookup::of(dataset, &given)?, Vec::new());
    for (place, name) in given.iter().enumerate() {
        lookup.check(name)?;
        // A name with no games may be a typo, or an account that has not been fetched yet.
        if place > 0 && !lookup.has_games(name) {
            note(&format!("So far {}", PlayerList::of(dataset)?.unknown(&name.to_string())));
        }
        // A bare name would also join a stranger who comes later with that name on another site.
        match &lookup.fitting(name)[..] {
            [] => names.push(name.clone()),
            known => names.extend(known.iter().map(|own| PlayerName::on(own.site(), name.name()))),
        }
    }
    let group = Aliases::change(dataset, |aliases| aliases.join(&names).to_vec())?;
    let text = Vec::from_iter(group.iter().map(PlayerName::to_string)).join("; ");
    let names = Vec::from_iter(group.iter().map(PlayerName::name));
    context.print(format!("One player: {text}."), || json!({"names": names, "accounts": group}))
}
