//! Positions whose verdict is beyond doubt, from the real engine's search to the card.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::{Sandbox, game, game_from};

const OPENINGS: [(&str, &str); 2] = [
    ("hangs001", "1. e4 e5 2. Nf3 d6 3. Nc3 Qg5"),
    (
        "legal001",
        "1. e4 e5 2. Nf3 Nc6 3. Bc4 d6 4. Nc3 Bg4 5. h3 Bh5 6. Nxe5 Bxd1 7. Bxf7+ Ke7 8. Nd5#",
    ),
];

const ENDINGS: [(&str, &str, &str); 7] = [
    ("missfork", "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - - 0 30", "30. h3"),
    ("letsfork", "2r1k3/pp3ppp/8/3N4/8/8/PP3PPP/5K2 b - - 0 30", "30... Ra8 31. Nc7+"),
    ("missmate", "6k1/5ppp/8/8/8/8/r4PPP/1R4K1 w - - 0 30", "30. h3"),
    ("nomoves1", "7k/8/5K2/8/8/8/8/6Q1 w - - 0 60", "60. Qg6"),
    (
        "repeated",
        "6k1/5pp1/7p/8/8/7P/5PP1/3Q2K1 b - - 0 40",
        "40... Kh7 41. Qd2 Kg8 42. Qd1 Kh7 43. Qd2 Kg8 44. Qd1",
    ),
    ("castles1", CASTLING_WINS_A_ROOK, "30. O-O-O+"),
    ("castles2", CASTLING_WINS_A_ROOK, "30. h3"),
];

const CASTLING_WINS_A_ROOK: &str = "3k4/pp4pp/8/8/8/8/Pr4PP/R3K3 w Q - 0 30";

/// By each pipeline: every move, with the eval after it and its cards' sentences.
static MOVES: LazyLock<[Vec<Value>; 2]> = LazyLock::new(|| ["fast", "review"].map(moves));

fn moves(pipeline: &str) -> Vec<Value> {
    let openings = OPENINGS.map(|(id, moves)| game(id, moves)).concat();
    let endings = ENDINGS.map(|(id, fen, moves)| game_from(id, fen, moves)).concat();
    let sandbox = Sandbox::with_games(&(openings + &endings));
    sandbox.koga(&format!("run games.pgn --pipeline {pipeline} --workers 2"));
    sandbox.sql(
        "select m.*, e.cp, e.mate, e.rechecked,
             (select string_agg(sentence, ' | ') from cards c
              where (c.game_id, c.ply) = (m.game_id, m.ply)) as says
         from moves m join evals e using (game_id, ply)",
    )
}

/// Checks the columns that `expected` has, and returns what the move's cards say by `review`.
#[track_caller]
fn check(id: &str, ply: u32, expected: Value) -> &'static str {
    let rows = MOVES
        .each_ref()
        .map(|rows| rows.iter().find(|row| row["game_id"] == id && row["ply"] == ply).unwrap());
    for row in rows {
        for (column, value) in expected.as_object().unwrap() {
            assert_eq!(row.get(column), Some(value), "{column} of {row}");
        }
    }
    rows[1]["says"].as_str().unwrap_or_default()
}

#[test]
fn a_hung_queen_is_a_blunder_and_no_tactic() {
    let verdict = json!({
        "mark": "blunder", "rule": "R3", "reason": "hung_piece", "rechecked": true,
        "blunders_tab": true, "tactics_tab": false,
    });
    let says = check("hangs001", 6, verdict);
    assert!(says.starts_with("3...Qg5") && says.contains("queen"), "{says}");
}

#[test]
fn a_missed_fork_is_on_both_tabs() {
    let verdict = json!({
        "reason": "missed_tactic", "motif": "fork", "punished": false,
        "blunders_tab": true, "tactics_tab": true,
    });
    let says = check("missfork", 1, verdict);
    assert!(
        says.contains("30.h3 misses the win of a rook") && says.contains("; Nc7+ forks"),
        "{says}"
    );
}

#[test]
fn an_allowed_fork_is_blamed_on_black_who_moves_first() {
    let verdict = json!({
        "color": "black", "mark": "blunder", "motif": "fork", "punished": true,
        "blunders_tab": true, "tactics_tab": true,
    });
    let says = check("letsfork", 1, verdict);
    assert!(says.contains("allows Nc7+, which forks king and rook and wins a rook"), "{says}");
    check("letsfork", 2, json!({"color": "white", "mark": "best", "says": null}));
}

#[test]
fn a_missed_mate_names_the_mating_move() {
    let says = check("missmate", 1, json!({"reason": "missed_mate", "motif": "checkmate"}));
    assert!(says.contains("; Rb8# is a back-rank mate"), "{says}");
}

#[test]
fn stalemate_is_a_draw_and_a_blunder() {
    check("nomoves1", 1, json!({"cp": 0, "mate": null, "reason": "stalemate", "mark": "blunder"}));
}

#[test]
fn a_sound_sacrifice_is_best_and_taking_it_is_the_blunder() {
    check("legal001", 11, json!({"san": "Nxe5", "mark": "best", "says": null}));
    check("legal001", 12, json!({"san": "Bxd1", "mate": 2, "reason": "walked_into_mate"}));
    check("legal001", 14, json!({"san": "Ke7", "mark": "forced", "says": null}));
    check("legal001", 15, json!({"san": "Nd5#", "mark": "best", "mate": 0, "says": null}));
}

#[test]
fn only_the_third_repetition_throws_the_win_away() {
    check("repeated", 4, json!({"san": "Qd1", "blunders_tab": false, "says": null}));
    check("repeated", 8, json!({"san": "Qd1", "cp": 0, "mark": "blunder"}));
}

#[test]
fn castling_is_recognised_as_the_best_move() {
    check("castles1", 1, json!({"san": "O-O-O+", "mark": "best", "best_move": "e1c1"}));
    let says = check("castles2", 1, json!({"mark": "blunder", "best_move": "e1c1"}));
    assert!(says.contains("O-O-O+"), "{says}");
}

#[test]
fn review_marks_a_trap_the_same_however_the_game_goes_on() {
    let sequels = ["", "Qg5", "Qe7", "Qg5 5. Nxf7 Qxg2 6. Rf1 Qxe4+ 7. Be2 Nf3#"];
    let games = sequels.iter().enumerate().map(|(number, sequel)| {
        game(
            &format!("paste00{number}"),
            &format!("1. e4 e5 2. Nf3 Nc6 3. Bc4 Nd4 4. Nxe5 {sequel}"),
        )
    });
    let sandbox = Sandbox::with_games(&games.collect::<String>());
    sandbox.koga("run games.pgn --pipeline review --workers 2");
    let marks = sandbox.sql("select distinct mark from moves where ply = 7");
    assert_eq!(marks.len(), 1, "{marks:?}");
    assert!(marks[0]["mark"] == "mistake" || marks[0]["mark"] == "blunder", "{marks:?}");
}
