//! `review`, `explain` and `cards` say what the tables hold, and say it safely.

use serde_json::{Value, json};

use crate::support::{SAMPLE, Sandbox, game};

const COLUMNS: &str = "game_id, ply, san, mark, rule, reason, lost, missed, blunders_tab, tactics_tab, motif, punished";

fn classified() -> Sandbox {
    let sandbox = Sandbox::with_games(SAMPLE);
    sandbox.koga("run games.pgn --no-engine");
    sandbox
}

fn pick(object: &Value, columns: &str) -> Value {
    columns.split(", ").map(|name| (name, object.get(name).unwrap().clone())).collect()
}

fn pick_each(array: &Value, columns: &str) -> Vec<Value> {
    array.as_array().unwrap().iter().map(|object| pick(object, columns)).collect()
}

#[test]
fn review_shows_the_stored_moves_and_sides() {
    let sandbox = classified();
    let review = sandbox.json("review ob2xE6b8");
    let moves = format!("select {COLUMNS} from moves where game_id = 'ob2xE6b8' order by ply");
    assert_eq!(pick_each(&review["moves"], COLUMNS), sandbox.sql(&moves));

    let sides = sandbox.sql("from sides where game_id = 'ob2xE6b8' order by color desc");
    let counts = "color, player, inaccuracy, mistake, blunder";
    assert_eq!(pick_each(&review["sides"], counts), pick_each(&json!(sides), counts));
    let mut text =
        sandbox.koga("review https://lichess.org/ob2xE6b8").prints("mate in 1: 34...Qxg4#");
    for side in sides {
        text = text.prints(&format!(" {:.0}", side["accuracy"].as_f64().unwrap()));
    }
}

#[test]
fn explain_comes_to_the_stored_verdict_for_each_kind_of_move() {
    let sandbox = classified();
    let moves = sandbox.sql(&format!(
        "select distinct on (rule, reason, motif) {COLUMNS} from moves order by game_id, ply"
    ));
    assert!(moves.len() > 5);
    for row in moves {
        let place = format!("{}#{}", row["game_id"].as_str().unwrap(), row["ply"]);
        assert_eq!(pick(&sandbox.json(&format!("explain {place}")), COLUMNS), row);
    }
}

#[test]
fn a_tab_lists_the_moves_that_are_flagged_for_it() {
    let sandbox = classified();
    for tab in ["blunders", "tactics"] {
        let columns = "game_id, ply, san, mark";
        let mut cards = pick_each(&sandbox.json(&format!("cards {tab}"))["cards"], columns);
        let mut moves = sandbox.sql(&format!("select {columns} from moves where {tab}_tab"));
        cards.sort_by_key(Value::to_string);
        moves.sort_by_key(Value::to_string);
        assert!(!moves.is_empty());
        assert_eq!(cards, moves, "{tab}");
    }
}

#[test]
fn control_characters_in_a_game_do_not_reach_the_terminal() {
    let moves = "1. f3 { [%eval -0.6] } e5 { [%eval -0.6] } 2. g4 { [%eval #-1] } Qh4#";
    let named =
        game("foolmate", moves).replace("\"a\"", "\"first\u{1b}[2J\u{7}\u{9b}31m\u{8}last\"");
    let sandbox = Sandbox::with_games(&(named + &game("illegal1", "1. e4 \u{1b}[2J")));
    let is_safe = |text: &str| text.chars().all(|c| c == '\n' || !c.is_control());

    let run = sandbox.koga("run games.pgn --no-engine").warns("game skipped");
    assert!(is_safe(&run.stdout) && is_safe(&run.stderr), "{run:?}");
    for args in ["cards blunders", "review foolmate", "explain foolmate#3"] {
        let output = sandbox.koga(args).prints("first").prints("last");
        assert!(is_safe(&output.stdout), "{output:?}");
    }
}
