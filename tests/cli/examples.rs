//! The examples that end docs/rules.md are what koga says about the sample games.
//!
//! They rest on the stored evals of the fixture dataset, so they do not depend on which Stockfish
//! is installed. `KOGA_UPDATE_DOCS=1 scripts/test examples` writes them anew.

use std::collections::HashSet;
use std::{env, fs};

use serde_json::Value;

use crate::support::Sandbox;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
const HEADING: &str = "\n## Examples\n";
const MOST_A_RULE: usize = 3;

/// Every rule that can decide a move, with its reasons.
const RULES: [(&str, &str); 9] = [
    ("R1", "casual speed variant no_eval"),
    ("R2", ""),
    (
        "R3",
        "walked_into_mate stalemate missed_mate hung_piece lost_material missed_recapture \
         free_piece missed_tactic",
    ),
    ("R4", "no_concrete_reason no_line"),
    (
        "R5",
        "walked_into_mate hung_piece lost_material missed_tactic lost_it_too no_concrete_reason",
    ),
    ("R6", "missed_mate"),
    ("R7", "still_winning free_piece"),
    ("R8", ""),
    ("T8", ""),
];

#[test]
fn the_examples_on_the_rules_page_are_up_to_date() {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify --replace");
    let page = fs::read_to_string(PAGE).unwrap();
    let (manual, _) = page.split_once(HEADING).unwrap();
    let fresh = format!("{manual}{HEADING}{}", examples(&sandbox));
    if env::var_os("KOGA_UPDATE_DOCS").is_some() {
        fs::write(PAGE, &fresh).unwrap();
    }
    assert!(
        fs::read_to_string(PAGE).unwrap() == fresh,
        "docs/rules.md is out of date; run `KOGA_UPDATE_DOCS=1 scripts/test examples`"
    );
}

fn examples(sandbox: &Sandbox) -> String {
    let moves = sandbox.sql(
        "select game_id, ply, rule, reason from moves where rule is not null order by \
         blunders_tab desc, tactics_tab desc, win_before - win_after desc, game_id, ply",
    );
    let engine =
        &sandbox.sql("select engine from evals where source = 'koga' limit 1")[0]["engine"];
    let mut page = format!(
        "\nkoga wrote this table from [the sample games](../data/sample.pgn), analysed by `standard` \
         with {}. Each link shows the board.\n\n| move | rule | win chance | tabs | card |\n|---|---|---|---|---|\n",
        text(engine),
    );
    let mut unseen = Vec::new();
    for (rule, reasons) in RULES {
        let decided: Vec<&Value> = moves.iter().filter(|row| row["rule"] == rule).collect();
        if decided.is_empty() {
            unseen.push(rule.to_owned());
            continue;
        }
        let is_unseen = |reason: &&str| decided.iter().all(|row| row["reason"] != **reason);
        let reasons = reasons.split_whitespace().filter(is_unseen);
        unseen.extend(reasons.map(|reason| format!("{rule} `{reason}`")));

        let (mut games, mut reasons) = (HashSet::new(), HashSet::new());
        let fresh = decided.into_iter().filter(|row| {
            !reasons.contains(&row["reason"])
                && games.insert(&row["game_id"])
                && reasons.insert(&row["reason"])
        });
        for row in fresh.take(MOST_A_RULE) {
            page += &example(&sandbox.json(&format!(
                "explain {}#{}",
                text(&row["game_id"]),
                row["ply"]
            )));
        }
    }
    page + "\nNo move of the sample games is decided by: " + &unseen.join(", ") + ".\n"
}

fn example(explained: &Value) -> String {
    let address = format!("{}#{}", text(&explained["game_id"]), explained["ply"]);
    let chance = |key: &str| format!("{:.0}%", explained[key].as_f64().unwrap());
    let cards = explained["cards"].as_array().unwrap();
    let tabs = Vec::from_iter(cards.iter().map(|card| text(&card["tab"])));
    let reason = explained["reason"].as_str().map_or(String::new(), |own| format!(" `{own}`"));
    format!(
        "| [{}](https://lichess.org/{address}) | {}{reason} | {} to {} | {} | {} |\n",
        text(&explained["move"]),
        text(&explained["rule"]),
        chance("win_before"),
        chance("win_after"),
        if tabs.is_empty() { "neither".to_owned() } else { tabs.join(", ") },
        cards.first().map_or("", |card| text(&card["why"])),
    )
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
