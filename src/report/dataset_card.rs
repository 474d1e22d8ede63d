//! A page in Markdown that tells a snapshot's readers what it holds and how it was made.

use serde_json::json;

use super::RunList;
use crate::store::{Analyses, Dataset, EvalsTable, GamesTable, ImportRecord, Imports, StoreError};
use crate::words::{count, number};

/// More inputs than this are left to `imports/`.
const INPUTS_SHOWN: usize = 30;

pub fn dataset_card(dataset: &Dataset) -> Result<String, StoreError> {
    let games = count(GamesTable(dataset).count()?, "chess game");
    let (version, format) = (env!("CARGO_PKG_VERSION"), dataset.format());
    Ok(format!(
        "# A koga dataset\n\n\
         {games} with engine evals and verdicts, as Parquet in format {format}. koga {version} \
         made this copy.\nRead a table by glob, as in `runs/default/cards/**/*.parquet`, or merge \
         it all with `koga import FOLDER`.\nThe games stay under the licence of their source.\n\n\
         ## Inputs\n\n{}\n\n## Analyses\n\n{}\n\n## Runs\n\n```\n{}\n```\n",
        inputs(&Imports(dataset).all()?),
        analyses(dataset)?,
        RunList::of(dataset)?,
    ))
}

fn inputs(records: &[ImportRecord]) -> String {
    let lines = records.iter().flat_map(|record| {
        let mut filter = record.filter.clone();
        if let Some(players) = filter.get_mut("players") {
            *players = json!(players.as_array().map(Vec::len));
        }
        if let Some(rules) = filter.get_mut("judged_by") {
            *rules = json!(true);
        }
        if let Some((conditions, limit)) = filter.as_object_mut().zip(record.limit) {
            conditions.insert("limit".to_owned(), json!(limit));
        }
        record.inputs.iter().map(move |input| {
            let (name, hash) = (code(&input.name), input.sha256.as_deref().unwrap_or("unknown"));
            let (day, version) = (record.time.date_naive(), code(&record.koga_version));
            format!(
                "| {name} | {} | {} | {day} | {version} |\n",
                code(hash),
                code(&filter.to_string())
            )
        })
    });
    match lines.take(INPUTS_SHOWN).collect::<String>() {
        lines if lines.is_empty() => {
            "The koga that imported these games kept no record.".to_owned()
        }
        lines => format!(
            "| name | SHA-256 | filter | day | koga |\n|---|---|---|---|---|\n{lines}\n\
             `imports/` has every record in full."
        ),
    }
}

fn analyses(dataset: &Dataset) -> Result<String, StoreError> {
    let records = Analyses(dataset).all()?;
    let mut text = "| name | games | engine | nodes a position |\n|---|---|---|---|\n".to_owned();
    for name in EvalsTable(dataset).analysis_names()? {
        let games = number(EvalsTable(dataset).count_games(&name)?);
        let made = match records.iter().find(|record| record.name == name) {
            Some(own) => format!("{} | {}", code(&own.engine), number(own.nodes_per_position)),
            None => "came with the games | unknown".to_owned(),
        };
        text += &format!("| {} | {games} | {made} |\n", code(&name));
    }
    Ok(text + "\n`koga analyze --pipeline analyses/NAME.json` repeats one of koga's own.")
}

/// Text that Markdown shows as it is, in a cell of a table too.
fn code(text: &str) -> String {
    format!("`{}`", text.replace(|c: char| c.is_control() || c == '`' || c == '|', " "))
}
