//! `koga fetch`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use chrono::NaiveDate;
use serde_json::{Value as Json, json};

use super::night::file::FetchTable;
use crate::cli::context::{Context, Usage};
use crate::cli::flags;
use crate::cli::flags::roster;
use crate::cli::flags::sites::SiteFlags;
use crate::ingest::sites::{Account, Site};
use crate::stages::fetch::{Fetched, Plan, Reach, fetch};
use crate::stages::night::accounts;
use crate::stages::{Stop, note};
use crate::store::Members;
use crate::words::{count, number};

/// Download users' new games from Lichess or chess.com into the dataset
#[derive(Debug, clap::Args)]
#[command(after_help = "A Lichess token in LICHESS_TOKEN makes the download faster.\n\n\
    Examples:\n  koga fetch lichess USER\n  \
    koga fetch --players members.txt --contact you@example.org")]
pub struct FetchCommand {
    /// The site. With --players, only this site is asked, and names with no site belong to it
    #[arg(value_parser = flags::one_of::<Site>(), required_unless_present = "players")]
    site: Option<Site>,
    /// User names on that site
    #[arg(value_name = "USER", required_unless_present = "players")]
    users: Vec<String>,
    /// The users in this file, one a line: lichess:USER, chesscom:USER or a bare name
    #[arg(long, value_name = "FILE")]
    players: Option<PathBuf>,
    /// Leave out older games (on chess.com, older months). Later fetches remember it
    #[arg(long, value_name = "DATE", value_parser = flags::date)]
    since: Option<NaiveDate>,
    /// Ask again for the games that were fetched before
    #[arg(long)]
    again: bool,
    /// Save and stop after this long, such as 45m
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    max_time: Option<Duration>,
    #[command(flatten)]
    sites: SiteFlags,
}

impl FetchCommand {
    /// The command that a night's `[fetch]` table stands for.
    pub fn of_night(players: &Path, table: &FetchTable) -> Result<FetchCommand, Usage> {
        Ok(FetchCommand {
            site: table.site,
            users: Vec::new(),
            players: Some(players.to_owned()),
            since: table.since,
            again: false,
            max_time: table.max_time,
            sites: SiteFlags::with_contact(table.contact.clone())?,
        })
    }

    pub fn plan(&self) -> Result<Plan> {
        let accounts = self.accounts()?;
        let sites: HashSet<Site> = accounts.iter().map(|account| account.site).collect();
        let clients =
            sites.into_iter().map(|site| self.sites.client(site)).collect::<Result<_, _>>()?;
        let reach = Reach { since: self.since, again: self.again };
        Ok(Plan { accounts, clients, reach, max_time: self.max_time })
    }

    pub fn run(self, context: &Context) -> Result<()> {
        let plan = self.plan()?;
        let dataset = context.open_or_create()?;
        if let Some(path) = &self.players {
            let (members, _) = roster::without_removed(&dataset, roster::read(path)?)?;
            Members(&dataset).add(members)?;
        }
        let (mut users, mut printed) = (Vec::new(), Ok(()));
        fetch(&dataset, plan, &Stop::on_signals()?, |fetched| {
            if let Some(error) = &fetched.error {
                note(&format!("{}: {error}", fetched.account));
            }
            if !context.json && printed.is_ok() {
                printed = context.print(line(&fetched), Json::default);
            }
            users.push(fetched);
        })?;
        let failed = users.iter().filter(|user| user.error.is_some()).count() as u64;
        let added: u64 = users.iter().map(|user| user.games.added).sum();
        let all = count(users.len() as u64, "user");
        if context.json || users.len() > 1 {
            let text = format!("{} from {all}.", count(added, "new game"));
            let users: Vec<Json> = users.iter().map(as_json).collect();
            printed =
                context.print(text, || json!({"added": added, "failed": failed, "users": users}));
        }
        accounts::refusals(&users).iter().for_each(|refusal| note(refusal));
        if failed > 0 {
            bail!("{} of {all} not fetched to the end", number(failed));
        }
        printed
    }

    /// The users of the command line and of the file, each once.
    fn accounts(&self) -> Result<Vec<Account>, Usage> {
        let mut accounts = Vec::new();
        for (user, site) in self.users.iter().zip(self.site.into_iter().cycle()) {
            let account = Account { site, user: user.clone() };
            account.handle().map_err(|error| Usage(format!("{account}: {error}")))?;
            accounts.push(account);
        }
        if let Some(path) = &self.players {
            let members = roster::read(path)?;
            let (before, listed) = (accounts.len(), members.len());
            accounts.extend(members.into_iter().filter_map(|member| {
                let site = if member.is_bare() { self.site } else { member.site() }?;
                let account = Account { site, user: member.name().to_owned() };
                self.site.is_none_or(|only| only == site).then_some(account)
            }));
            let left_out = (listed - (accounts.len() - before)) as u64;
            let why = match self.site {
                Some(_) => "of the other site",
                None => "with no site; write lichess:USER or chesscom:USER, or name the site",
            };
            let message = format!("{}: left out {} {why}", path.display(), count(left_out, "name"));
            if accounts.is_empty() {
                return Err(Usage(message));
            } else if left_out > 0 {
                note(&message);
            }
        }
        let mut seen = HashSet::new();
        accounts.retain(|account| seen.insert((account.site, account.user.to_lowercase())));
        Ok(accounts)
    }
}

pub fn line(fetched: &Fetched) -> String {
    let mut parts = vec![count(fetched.games.added, "new game")];
    let others = [
        (fetched.games.updated, "updated"),
        (fetched.games.replaced, "replaced by a longer copy"),
        (fetched.games.duplicates, "already there"),
        (fetched.rejected, "rejected, listed in rejects/"),
        (fetched.in_play, "still in play"),
    ];
    let others = others.into_iter().filter(|&(n, _)| n > 0);
    parts.extend(others.map(|(n, what)| format!("{} {what}", number(n))));
    if !fetched.empty_months.is_empty() {
        parts.push(format!("no games in {}", fetched.empty_months.join(", ")));
    }
    if fetched.error.is_some() {
        parts.push(format!("failed ({})", result(fetched).replace('_', " ")));
    }
    format!("{}: {}.", fetched.account, parts.join("; "))
}

fn result(fetched: &Fetched) -> &'static str {
    fetched.error.as_ref().map_or("ok", Into::into)
}

fn as_json(fetched: &Fetched) -> Json {
    let mut json = json!(fetched.games);
    json["site"] = json!(fetched.account.site);
    json["user"] = json!(fetched.account.user);
    json["result"] = json!(result(fetched));
    json["error"] = json!(fetched.error.as_ref().map(ToString::to_string));
    json["rejected"] = json!(fetched.rejected);
    json["in_play"] = json!(fetched.in_play);
    json["empty_months"] = json!(fetched.empty_months);
    json
}
