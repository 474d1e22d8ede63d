//! `koga run` with accounts for its inputs.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Result, bail};
use serde_json::{Value as Json, json};

use super::analyze::AnalyzeOutcome;
use super::import;
use super::new_members::{NewMember, NewMembers, Outcome, search_settings};
use super::run::RunCommand;
use crate::cli::context::{Context, Usage};
use crate::ingest::sites::Account;
use crate::report::Coverage;
use crate::stages::Stop;
use crate::store::{Dataset, Members, NightBacklog, RunName};
use crate::web::USUAL_GAMES;
use crate::words::count;

impl RunCommand {
    /// The inputs, each once, if they are accounts. A file of such a name is a file.
    pub(super) fn accounts(&self) -> Result<Vec<Account>, Usage> {
        let not_files = self.import.inputs.iter().filter(|path| !path.exists());
        let mut accounts =
            Vec::from_iter(not_files.filter_map(|path| Account::parse(path.to_str()?)));
        for account in &accounts {
            account.handle().map_err(|error| Usage(format!("{account}: {error}")))?;
        }
        if (1..self.import.inputs.len()).contains(&accounts.len()) {
            return Err(Usage("give accounts or files, not both".to_owned()));
        }
        if self.analyze.dry_run && !accounts.is_empty() {
            return Err(Usage("--dry-run is for files, not for accounts".to_owned()));
        }
        let mut seen = HashSet::new();
        accounts.retain(|account| seen.insert(account.to_string().to_lowercase()));
        Ok(accounts)
    }

    pub(super) fn run_accounts(&self, accounts: &[Account], context: &Context) -> Result<()> {
        let (mut reading, classification) = (self.import.settings()?, self.classify.settings()?);
        let limit = reading.limit.take().map_or(USUAL_GAMES, |limit| limit as usize);
        let sites = BTreeSet::from_iter(accounts.iter().map(|account| account.site));
        let clients = sites.into_iter().map(|site| Ok((site, self.sites.client(site)?)));
        let clients = &clients.collect::<Result<BTreeMap<_, _>>>()?;
        let search = || search_settings(&self.analyze, context.open().ok().as_ref());
        let search = (!self.no_engine).then(search).transpose()?;
        let (dataset, stop) = (context.open_or_create()?, Stop::on_signals()?);
        self.prepare(&dataset, &classification, search.as_ref(), &mut reading)?;

        let (reading, search, classification) = (&reading, search.as_ref(), &classification);
        let job = NewMembers { accounts, clients, limit, reading, search, classification };
        let Outcome { members, imported, analysed, classified } =
            job.run(&dataset, &stop, &|_| ())?;

        let mut lines = vec![import::summary(&imported)];
        lines.extend(analysed.as_ref().map(AnalyzeOutcome::summary));
        for member in members.iter().filter(|member| member.error.is_none()) {
            lines.push(next_steps(context, &dataset, member, &classification.name)?);
        }
        let mut json = classified.as_ref().map_or(json!({}), |done| json!(done));
        json["accounts"] = members.iter().map(as_json).collect();
        (json["import"], json["analyze"]) = (json!(imported), json!(analysed));
        if let Some(done) = &classified {
            json["coverage"] = json!(Coverage::of(&dataset, &done.run)?);
        }
        let failure =
            |member: &NewMember| Some(format!("{}: {}", member.account, member.error.as_ref()?));
        let failures = Vec::from_iter(members.iter().filter_map(failure));
        let has_news = context.json || failures.len() < members.len();
        let printed = if has_news { context.print(lines.join("\n"), || json) } else { Ok(()) };
        if !failures.is_empty() {
            bail!("{}", failures.join("\nkoga: "));
        }
        let engine = analysed.as_ref().map_or(Ok(()), AnalyzeOutcome::check_engine);
        import::check_inputs(&imported).and(engine).and(printed)
    }
}

fn next_steps(
    context: &Context,
    dataset: &Dataset,
    member: &NewMember,
    run: &RunName,
) -> Result<String> {
    let NewMember { account, games, cards, .. } = member;
    let mut text = format!("\n{account} has no finished game that koga can use.");
    if *games > 0 {
        let of_run = if run.is_default() { String::new() } else { format!(" --run {run}") };
        let command = |words: String| context.command(&(words + &of_run));
        text = format!(
            "\n{account} has {} from {}. For the cards and the X-ray report:\n  {}\n  {}\n  {}\n\
             `{}` shows them in a browser.",
            count(*cards, "card"),
            count(*games, "game"),
            command(format!("cards blunders --player {account}")),
            command(format!("cards tactics --player {account}")),
            command(format!("xray {account}")),
            command("serve".to_owned()),
        );
    }
    if Members(dataset).read()?.contains(Some(account.site), Some(&account.user)) {
        return Ok(text);
    }
    Ok(if NightBacklog::read(dataset)?.is_some() {
        format!(
            "{text}\nAdd the line {account} to the night's players file, and the nights fetch the other games."
        )
    } else {
        let fetch = context.command(&format!("fetch {} {}", account.site, account.user));
        format!("{text}\n`{fetch}` brings the other games.")
    })
}

fn as_json(member: &NewMember) -> Json {
    json!({
        "account": member.account.to_string(),
        "games": member.games,
        "cards": member.cards,
        "result": member.error.as_ref().map_or("ok", Into::into),
        "error": member.error.as_ref().map(ToString::to_string),
    })
}
