//! `koga export votes` and `koga diff --votes`.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use crate::support::{Sandbox, game};

const MATE: &str = "1. f3 { [%eval -0.6] } e5 { [%eval -0.6] } 2. g4 { [%eval #-1] } Qh4#";

fn shown(sandbox: &Sandbox, table: &str) -> BTreeSet<String> {
    let cards = sandbox.cards_by_id(table).into_iter();
    cards.filter(|(_, card)| card["default_view"] == true).map(|(id, _)| id).collect()
}

#[test]
fn a_sheet_of_differences_is_voted_on_and_read_back() {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify");
    sandbox.koga("classify --name b --set enough_points=5 --set already_lost_cp=200");
    let (a, b) = (shown(&sandbox, "cards"), shown(&sandbox, "b_cards"));
    let sheet = |flags: &str| sandbox.koga(&format!("export votes {flags}")).stdout;
    let ids = |sheet: &str| -> BTreeSet<String> {
        sheet.lines().skip(1).map(|line| line.split(',').next().unwrap().to_owned()).collect()
    };
    assert_eq!(ids(&sheet("--against b")), &a ^ &b);
    let four = sheet("--against b --sample 4");
    assert_eq!(four, sheet("--run b --against default --sample 4"));
    assert_ne!(four, sheet("--against b --sample 4 --seed 1"));
    assert_eq!(four.matches("https://lichess.org/analysis/standard/").count(), 4);
    sandbox.attempt("export votes --against default").exits(2).warns("nothing to vote on");

    sandbox.koga("export votes --against b --sample 4 -o sheet.csv").prints("Wrote 4 of");
    sandbox.attempt("diff default b --votes sheet.csv").exits(2).warns("no row has a verdict");
    let typed = fs::read_to_string(sandbox.path("sheet.csv")).unwrap().replacen(",,,", ",,Yes,", 3);
    let utf16: Vec<u8> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("sheet.csv", utf16);
    sandbox.attempt("export votes --against b -o sheet.csv").exits(2).warns("has verdicts");
    sandbox.koga("diff default b --votes sheet.csv").prints("not their overall precision");
    assert_eq!(sandbox.json("diff default b --votes sheet.csv")["votes"]["in_one"], 3);
}

#[test]
fn both_runs_are_scored_on_the_votes_of_the_games_that_both_cover() {
    let rapid = |id| game(id, MATE).replace("300+0", "900+0").replace("\"a\"", "\"=1+1\"");
    let games =
        [game("blitz001", MATE), game("blitz002", MATE), rapid("rapid001"), rapid("rapid002")];
    let sandbox = Sandbox::with_games(&games.concat());
    sandbox.koga("run games.pgn --no-engine --name b --set speeds=blitz");
    sandbox.write("late.pgn", game("latecome", MATE));
    sandbox.koga("run late.pgn --no-engine --name a");
    sandbox.koga("export votes --run a --against b").prints(",'=1+1,g4,");
    let rows = [
        "card_id;voter;verdict",
        "blitz001-3-blunders;ann;yes\nblitz001-3-blunders;bob;no\nblitz001-3-blunders;cy;yes",
        "blitz002-3-blunders;ann;no\nrapid001-3-blunders;ann;yes\nrapid002-3-blunders;ann;yes",
        "blitz001-1-blunders;ann;yes\nblitz002-2-tactics;ann;no",
        "blitz001-2-tactics;ann;yes\nblitz001-2-tactics;bob;no",
        "latecome-3-blunders;ann;yes\nunknown1-3-blunders;ann;yes",
    ];
    sandbox.write("votes.csv", rows.join("\n"));
    let diff = sandbox.json("diff a b --votes votes.csv");
    let left_out = json!({"tied": 1, "only_a": 1, "only_b": 0, "neither": 1, "other_players": 0});
    assert_eq!((&diff["votes"]["scored"], &diff["votes"]["left_out"]), (&json!(6), &left_out));
    let [a, b] = ["a", "b"].map(|run| &diff[run]["votes"]);
    assert_eq!(
        [&a["precision"], &a["recall"], &b["precision"], &b["recall"]],
        [0.75, 0.75, 0.5, 0.25]
    );
    let [low, high] = [0, 1].map(|end| a["precision_interval"][end].as_f64().unwrap());
    assert!(0.0 < low && low < 0.31 && 0.95 < high && high < 1.0, "{low} {high}");
    assert_eq!(a["wins_counts"], json!([2, 2]));
    let rule = b["rejected_kept"][0]["rule"].as_str().unwrap();
    assert_eq!(b["by_rule"][rule]["recall_counts"], json!([1, 3]));
    let lost = b["approved_lost"].as_array().unwrap().iter().map(|card| &card["card_id"]);
    let expected = ["blitz001-1-blunders", "rapid001-3-blunders", "rapid002-3-blunders"];
    assert_eq!(Vec::from_iter(lost), expected);
    sandbox
        .koga("diff a b --votes votes.csv")
        .prints("1 with a tied vote, 1 of games that b lacks, 1 of games that both runs lack")
        .prints("Rejected cards that b has:\n  blitz002-3-blunders");
    assert_eq!(sandbox.json("diff a b --votes votes.csv --player =1+1")["votes"]["scored"], 2);

    sandbox.write("votes.csv", "card_id,voter,verdict\nblitz001-5-blunders,ann,yes");
    let output = sandbox.attempt("diff a b --votes votes.csv").exits(2);
    output.warns("votes.csv: line 2: game blitz001 has no ply 5");
}
