//! The X-ray report while a player's games move from Lichess's evals to koga's.

use serde_json::{Value, json};

use crate::support::{SAMPLE, Sandbox, game};

const ANALYZE: &str = "analyze --nodes 600 --no-recheck";

/// The sample's games with evals, four times over, as White's `p`. Those against `early` are of
/// January and February, and those against `late` of March and April.
fn one_players_games() -> String {
    let moves = SAMPLE.lines().filter(|line| line.contains("%eval"));
    let moves: Vec<&str> = moves.map(|line| line.trim_end().rsplit_once(' ').unwrap().0).collect();
    let copy = |(month, opponent): (u32, &str)| -> String {
        let one = |(number, moves): (usize, &&str)| {
            game(&format!("game{month}{number:03}"), moves)
                .replace("2025.01", &format!("2025.0{month}"))
                .replace("\"a\"", "\"p\"")
                .replace("\"b\"", &format!("\"{opponent}\""))
        };
        moves.iter().enumerate().map(one).collect()
    };
    [(1, "early"), (2, "early"), (3, "late"), (4, "late")].map(copy).concat()
}

/// Each figure that has an interval, by its path. Rows go by their names.
fn figures(report: &Value, path: &str) -> Vec<(String, f64, [f64; 2])> {
    let mut found = Vec::new();
    for row in report.as_array().into_iter().flatten() {
        found.extend(figures(row, &format!("{path}/{}", row["name"].as_str().unwrap_or(""))));
    }
    for (key, value) in report.as_object().into_iter().flatten() {
        let path = format!("{path}/{key}");
        match serde_json::from_value(report[format!("{key}_interval")].clone()) {
            Ok(interval) => found.push((path, value.as_f64().unwrap(), interval)),
            Err(_) => found.extend(figures(value, &path)),
        }
    }
    found
}

/// Returns how many figures the two reports have in common.
#[track_caller]
fn assert_within_intervals(moved: &Value, reference: &Value) -> usize {
    let (moved, mut compared) = (figures(moved, ""), 0);
    for (path, _, [low, high]) in figures(reference, "") {
        if let Some((_, value, _)) = moved.iter().find(|own| own.0 == path) {
            assert!((low..=high).contains(value), "{path}: {value} is outside {low} to {high}");
            compared += 1;
        }
    }
    compared
}

#[test]
fn moving_half_of_the_games_to_our_evals_moves_no_rate_beyond_its_interval() {
    let sandbox = Sandbox::with_games(&one_players_games());
    sandbox.koga("run games.pgn --no-engine").prints("40 judged games without engine lines");
    let before = sandbox.json("xray p");
    assert_eq!(before["overall"]["blunders_per_100"], Value::Null);

    sandbox.koga(&format!("{ANALYZE} --player late"));
    sandbox.koga("classify");
    let half = sandbox.json("xray p");
    assert_eq!([&half["games_without_lines"], &half["coverage"]["without_lines"]], [20, 20]);
    assert_eq!(sandbox.count("sides where has_lines = (eval_source = 'koga')"), 80);
    let months = half["by_month"].as_array().unwrap().iter();
    let changes: Value = months.map(|month| month["evals_change"].clone()).collect();
    assert_eq!(changes, json!([null, null, "source", null]));
    assert_eq!(half["by_month"][0]["evals"], json!({"lichess": 10}));
    sandbox
        .koga("xray p")
        .prints("Rates of cards leave out 20 games without engine lines, and count 20 games.")
        .prints("`koga analyze --player p`")
        .prints("standard  <- change of source");

    sandbox.koga(ANALYZE);
    sandbox.koga("classify");
    let after = sandbox.json("xray p");
    assert!(assert_within_intervals(&half, &before) > 20);
    assert!(assert_within_intervals(&half, &after) > 20);

    // The cards of all games over the moves of all games do follow the mix.
    let [cards, moves] = ["blunders", "moves"].map(|key| half["overall"][key].as_f64().unwrap());
    let least = after["overall"]["blunders_per_100_interval"][0].as_f64().unwrap();
    assert!(100.0 * cards / moves < least);
}

#[test]
fn lines_for_lichesss_scores_bring_a_game_into_the_rates() {
    let mate = "1. f3 { [%eval -0.5] } e5 { [%eval -0.6] } 2. g4 { [%eval #-1] } Qh4#";
    let sandbox = Sandbox::with_games(&game("foolmate", mate));
    let rates = || {
        let overall = &sandbox.json("xray a")["overall"];
        json!([overall["blunders"], overall["blunders_per_100"], overall["blunders_floor"]])
    };
    sandbox.koga("run games.pgn --no-engine");
    assert_eq!(rates(), json!([1, null, 50.0]));
    sandbox.koga("export html --player a").prints("≥ 1");
    sandbox.koga("run games.pgn --pipeline lines --nodes 300");
    assert_eq!(rates(), json!([1, 50.0, null]));
    assert_eq!(sandbox.count("sides where has_lines and eval_source = 'lichess'"), 2);
}

#[test]
fn a_run_that_is_older_than_the_column_tells_its_games_apart_too() {
    let sandbox = Sandbox::with_format_1();
    let koga = sandbox.count("released_sides where left_out is null and eval_source = 'koga'");
    assert!(koga > 0);
    let xray = sandbox.json("xray RodrigodeLima --run released");
    assert_eq!([&xray["games"], &xray["overall"]["with_lines"]["games"]], [1, 1]);
}

#[test]
fn a_trend_needs_enough_games_in_each_point() {
    let points = |games_a_month: usize| {
        let one = |number: usize| {
            game(&format!("game{number:04}"), "1. e4 { [%eval 0.2] } e5 { [%eval 0.2] }")
                .replace("2025.01", &format!("2025.0{}", 1 + number / games_a_month))
        };
        let sandbox = Sandbox::with_games(&(0..6 * games_a_month).map(one).collect::<String>());
        sandbox.koga("run games.pgn --no-engine");
        let page = sandbox.koga("export html --player a").stdout;
        // The file has the report with and without time pressure.
        page.matches(r#"<g class="point">"#).count() / 2
    };
    assert_eq!([2, 5, 15].map(points), [0, 2, 6]);
}

#[test]
fn the_scale_of_an_analysis_is_its_scores_over_lichesss() {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify");
    let scale = &sandbox.json("mix")["scales"][0];
    let expected = &sandbox.sql(
        "select count(distinct game_id) as games, count(*) as positions,
             sum(greatest(0, least(2 * abs(b.cp), a.cp * sign(b.cp)))) / sum(abs(b.cp)) as scale
         from evals a join evals b using (game_id, ply)
         where a.source = 'koga' and b.source = 'lichess' and a.cp is not null
             and abs(b.cp) between 150 and 800",
    )[0];
    assert_eq!(
        [&scale["games"], &scale["positions"]],
        [&expected["games"], &expected["positions"]]
    );
    let [found, right] = [scale, expected].map(|own| own["scale"].as_f64().unwrap());
    assert!((found - right).abs() < 1e-9 && right != 1.0);
    sandbox.koga("mix").prints(&format!("{right:.2} ("));
}
