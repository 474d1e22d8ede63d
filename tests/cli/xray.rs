//! `koga xray`: its figures are those of the same questions in SQL.

use serde_json::{Value, json};

use crate::support::Sandbox;

/// The sample games as one player's, with a limit for time trouble that many moves are under.
fn classified() -> Sandbox {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify --set time_trouble_seconds=100");
    let whites = sandbox.sql("select distinct white from games");
    let names: Vec<&str> = whites.iter().map(|row| row["white"].as_str().unwrap()).collect();
    sandbox.koga(&format!("players --alias {}", names.join(" ")));
    sandbox
}

const PLAYER: &str = "RodrigodeLima";
const OWN: &str = "color = 'white' and left_out is null";

fn counts(rows: &Value) -> Vec<Value> {
    let counts = |row: &Value| {
        let accuracy = (row["accuracy"].as_f64().unwrap() * 100.0).round() as i64;
        json!({"name": row["name"], "moves": row["moves"], "blunders": row["blunders"],
            "big_mistakes": row["big_mistakes"], "accuracy": accuracy})
    };
    let mut rows: Vec<Value> = rows.as_array().unwrap().iter().map(counts).collect();
    rows.sort_by_key(|row| row["name"].to_string());
    rows
}

#[test]
fn the_rows_count_the_players_moves_with_and_without_time_trouble() {
    let sandbox = classified();
    let clock = "case when clock < 100 then 'time_trouble' when clock < 180 then '1m_to_3m'
        else 'over_3m' end";
    for (switch, counted) in [("excluded", "clock >= 100"), ("included", "true")] {
        let xray = sandbox.json(&format!("xray {PLAYER} --time-pressure {switch}"));
        for (key, name) in
            [("by_phase", "phase"), ("by_clock", clock), ("by_month", "strftime(date, '%Y-%m')")]
        {
            let expected = sandbox.sql(&format!(
                "select {name} as name, count(*) as moves, count(*) filter (blunders_tab) as blunders,
                     count(*) filter (rule = 'R4') as big_mistakes,
                     round(100 * avg(greatest(0, least(100,
                         103.1668100711649 * exp(-0.04354415386753951 * (win_before - win_after))
                         - 2.166924740191411))))::int as accuracy
                 from moves join sides using (game_id, color)
                 where {OWN} and {counted} group by all order by name"
            ));
            assert_eq!(counts(&xray[key]), expected, "{key}, {switch}");
        }
    }
}

#[test]
fn the_switch_changes_scores_and_drilldown_but_not_the_motifs() {
    let sandbox = classified();
    let [calm, all] = ["", "--time-pressure included"].map(|flag| {
        let xray = sandbox.json(&format!("xray {PLAYER} {flag}"));
        let rows = ["by_phase", "by_clock", "by_month", "reasons"].map(|key| &xray[key]);
        for row in rows.iter().flat_map(|rows| rows.as_array().unwrap()).chain([&xray["overall"]]) {
            let name = row["name"].as_str().unwrap();
            let cards = sandbox.json(&format!("xray {PLAYER} {flag} --drilldown {name}"));
            assert_eq!(cards["total"], row["blunders"], "{name} {flag}");
        }
        assert_eq!(xray["big_mistakes"].as_array().unwrap().len(), xray["overall"]["big_mistakes"]);
        xray
    });
    let tab =
        |name: &str| sandbox.json(&format!("cards {name} --player {PLAYER}"))["total"].as_u64();
    assert_eq!(all["overall"]["blunders"].as_u64(), tab("blunders"));
    assert!(calm["overall"]["blunders"].as_u64() < tab("blunders"));

    assert_eq!(calm["motifs"], all["motifs"]);
    let motifs = all["motifs"].as_array().unwrap().iter();
    let listed = motifs.flat_map(|row| [row["missed"].as_u64(), row["allowed"].as_u64()]).sum();
    assert_eq!(tab("tactics"), listed);

    let mean = &sandbox.sql(&format!("select avg(accuracy) as mean from sides where {OWN}"))[0];
    let gap = |xray: &Value| {
        (xray["game_accuracy"].as_f64().unwrap() - mean["mean"].as_f64().unwrap()).abs()
    };
    assert!(gap(&all) < 1e-6 && gap(&calm) > 0.01);
}

#[test]
fn an_unknown_player_or_row_is_a_mistake_of_usage() {
    let sandbox = classified();
    sandbox.attempt("xray RodrigodeLim").exits(2).warns("did you mean");
    sandbox.attempt(&format!("xray {PLAYER} --drilldown soon")).exits(2).warns("lost_wins");
    sandbox.koga(&format!("xray {PLAYER} --since 2030-01-01")).prints("0 games counted");
}
