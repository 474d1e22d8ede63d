//! The X-ray report while a player's games move from Lichess's evals to koga's.

use serde_json::{Value, json};

use crate::support::{NOT_LIGHT, SAMPLE, Sandbox, game};

const MATE: &str = "1. f3 { [%eval -0.5] } e5 { [%eval -0.6] } 2. g4 { [%eval #-1] } Qh4#";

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

/// The stored dataset has `standard`'s evals beside Lichess's, so no search is needed.
#[test]
fn moving_half_of_the_games_to_our_evals_moves_no_rate_beyond_its_interval() {
    let sandbox = Sandbox::with_fixture();
    let column = |query: &str| -> Vec<String> {
        sandbox.sql(query).iter().map(|row| row["text"].as_str().unwrap().to_owned()).collect()
    };
    let names = column(
        "select unnest([white, black]) as text from games where game_id in (select game_id from evals where source = 'lichess')",
    );
    sandbox.koga(&format!("players --alias {}", names.join(" ")));
    let report = |evals: &str| {
        sandbox.koga(&format!("classify --evals {evals}"));
        sandbox.json("xray RodrigodeLima")
    };
    let (before, after) = (report("lichess"), report("mixed"));
    assert_eq!(before["overall"]["blunders_per_100"], Value::Null);

    // A game that is removed and imported again has only Lichess's evals.
    let ids =
        column("select distinct game_id as text from evals where source = 'lichess' order by text");
    for id in ids.iter().filter(|id| SAMPLE.contains(*id)).step_by(2) {
        sandbox.koga(&format!("remove game {id}"));
    }
    sandbox.write("games.pgn", SAMPLE);
    sandbox.koga("import games.pgn");
    let half = report("mixed");
    let games = ["with_lines", "without_lines"].map(|key| half["overall"][key]["games"].as_u64());
    assert!(games.iter().all(|&games| games >= Some(4)), "{games:?}");
    assert!(assert_within_intervals(&before, &half) > 10);
    assert!(assert_within_intervals(&after, &half) > 20);

    // The cards of all games over the moves of all games do follow the mix.
    let [cards, moves] = ["blunders", "moves"].map(|key| half["overall"][key].as_f64().unwrap());
    let least = after["overall"]["blunders_per_100_interval"][0].as_f64().unwrap();
    assert!(100.0 * cards / moves < least);
}

#[test]
fn each_month_names_its_evals_and_marks_a_change() {
    let one = |month: u32| {
        game(&format!("foolmat{month}"), MATE)
            .replace("2025.01", &format!("2025.0{month}"))
            .replace("\"b\"", &format!("\"b{month}\""))
    };
    let sandbox = Sandbox::with_games(&[1, 2, 3, 4].map(one).concat());
    sandbox.koga("run games.pgn --no-engine").prints("4 games have no engine lines");
    sandbox.koga(&format!("analyze {NOT_LIGHT} --player b3"));
    sandbox.koga("analyze --player b4 --pipeline fast");
    sandbox.koga("classify");
    assert_eq!(sandbox.count("sides where has_lines = (eval_source = 'koga')"), 8);

    let xray = sandbox.json("xray a");
    assert_eq!([&xray["games_without_lines"], &xray["coverage"]["without_lines"]], [2, 2]);
    let months = xray["by_month"].as_array().unwrap().iter();
    let changes: Value = months.map(|month| month["evals_change"].clone()).collect();
    assert_eq!(changes, json!([null, null, "source", "analysis"]));
    assert_eq!(xray["by_month"][0]["evals"], json!({"lichess": 1}));
    sandbox
        .koga("xray a --tables")
        .prints("2 games are not fully analysed")
        .prints("koga analyze --player a`")
        .prints("analysed differently from here");
}

#[test]
fn lines_for_lichesss_scores_bring_a_game_into_the_rates() {
    let sandbox = Sandbox::with_games(&game("foolmate", MATE));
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
    let bare = "released_sides where color = 'white' and left_out is null and analysis = 'lichess'";
    let xray = sandbox.json("xray RodrigodeLima --run released");
    assert_eq!([&xray["games"], &xray["overall"]["with_lines"]["games"]], [1, 1]);
    assert_eq!(xray["coverage"]["without_lines"], sandbox.count(bare));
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
