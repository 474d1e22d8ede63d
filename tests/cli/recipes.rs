//! Every query of docs/researcher.md runs, and gives what plain counting gives.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, game, python};

const PAGE: &str = include_str!("../../docs/researcher.md");

/// Each block of code: the heading above it, its language and its text.
fn blocks() -> Vec<(&'static str, &'static str, &'static str)> {
    let parts: Vec<&str> = PAGE.split("```").collect();
    let mut heading = "";
    let block = |pair: &[&'static str]| {
        let last = pair[0].lines().rfind(|line| line.starts_with('#'));
        heading = last.map_or(heading, |line| line.trim_start_matches(['#', ' ']));
        let (language, code) = pair[1].split_once('\n').unwrap();
        (heading, language, code)
    };
    parts.chunks_exact(2).map(block).collect()
}

/// The sample games, and what a recipe could miscount: no rating, no clock, moves with no eval,
/// and a casual game.
fn corpus() -> Sandbox {
    let moves = "1. h4 { [%eval -0.4] [%clk 0:03:00] } a5 { [%eval 0] [%clk 0:01:00] } \
                 2. Rh3 { [%eval -4] [%clk 0:00:30] } Ra6 { [%eval 0] [%clk 0:00:10] } \
                 3. Ra3 { [%eval 0] [%clk 0:00:09] } Rh6 { [%clk 0:00:05] } 4. Rb3 { [%eval 0] }";
    let rated = |id| game(id, moves).replace("[Result", "[WhiteElo \"1200\"]\n[Result");
    let sandbox = Sandbox::with_fixture();
    sandbox.write("odd.pgn", rated("oddrated") + &rated("oddloose").replace("Rated", "Casual"));
    sandbox.koga("run odd.pgn --no-engine");
    sandbox.koga("classify --name strict --set already_lost_cp=300");
    sandbox
}

/// A row for each key, in order: the key's columns, then those that `columns` gives its rows.
fn grouped<K: Ord + serde::Serialize>(
    rows: &[Value],
    key: impl Fn(&Value) -> Option<K>,
    columns: impl Fn(&[&Value]) -> Value,
) -> Value {
    let mut groups = BTreeMap::<K, Vec<&Value>>::new();
    for row in rows {
        key(row).into_iter().for_each(|key| groups.entry(key).or_default().push(row));
    }
    let row = |(key, rows): (K, Vec<&Value>)| {
        [json!(key), columns(&rows)].iter().flat_map(list).cloned().collect::<Value>()
    };
    groups.into_iter().map(row).collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

fn per_100(rows: &[&Value], column: &str, value: Value) -> f64 {
    100.0 * rows.iter().filter(|row| row[column] == value).count() as f64 / rows.len() as f64
}

fn by_rating(sandbox: &Sandbox) -> Value {
    let games = sandbox.sql("select game_id, white_elo, black_elo, rated, speed from games");
    let band = |row: &Value| {
        let game = games.iter().find(|game| game["game_id"] == row["game_id"])?;
        let elo = game[text(&row["color"])? + "_elo"].as_i64()?;
        let is_judged =
            game["rated"] == true && ["blitz", "rapid"].contains(&&*text(&game["speed"])?);
        (is_judged && !row["mark"].is_null()).then_some([elo - elo % 200])
    };
    grouped(&sandbox.sql("from moves"), band, |rows| {
        let (without_lines, with_lines): (Vec<&Value>, Vec<&Value>) =
            rows.iter().partition(|row| row["analysis"] == "lichess");
        // A band with no such moves gives NaN, which is null in JSON.
        let [cards, floor] =
            [&with_lines, &without_lines].map(|rows| per_100(rows, "blunders_tab", json!(true)));
        json!([rows.len(), per_100(rows, "mark", json!("blunder")), with_lines.len(), cards, floor])
    })
}

fn lost_cards(sandbox: &Sandbox) -> Value {
    let diff = sandbox.json("diff default strict --examples 1000");
    let lost = ["blunders", "tactics"].map(|tab| list(&diff["tabs"][tab]["examples"]["lost"]));
    let key =
        |card: &Value| Some((text(&card["game_id"]), card["ply"].as_u64(), text(&card["tab"])));
    grouped(&lost.concat(), key, |cards| json!([cards[0]["sentence"]]))
}

/// Rows as text, with numbers cut to the digits that the order of a sum cannot change.
fn rounded(rows: &Value) -> Vec<Vec<String>> {
    let cell = |cell: &Value| cell.as_f64().map_or_else(|| cell.to_string(), |n| format!("{n:.7}"));
    list(rows).iter().map(|row| list(row).iter().map(cell).collect()).collect()
}

#[test]
fn the_researchers_queries_are_right() {
    let sandbox = corpus();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/support/recipe.py");
    let mut answers = BTreeMap::new();
    for (heading, language, code) in blocks() {
        if !["sql", "python"].contains(&language) {
            continue;
        }
        let right = answers.entry(heading).or_insert_with(|| match heading {
            "Blunders per 100 moves by rating band" => by_rating(&sandbox),
            "Every card that another run loses" => lost_cards(&sandbox),
            _ => panic!("nothing checks the recipe `{heading}`"),
        });
        assert!(list(right).len() > 1, "{heading}: too few rows to tell");
        let found =
            Output::of(python().args([script, language, code]).current_dir(sandbox.path("")));
        assert_eq!(rounded(&found.exits(0).json()), rounded(right), "{heading}, in {language}");
    }
    assert_eq!(answers.len(), 2);
}
