//! The X-ray report's answers to a player's questions, and a coach's group.

use serde_json::{Value, json};

use crate::support::{Sandbox, game};

/// A game of `a` against `b`, from words of `MOVE=EVAL`.
fn scored(id: &str, moves: &str, result: &str) -> String {
    let word = |word: &str| match word.split_once('=') {
        Some((san, eval)) => format!("{san} {{ [%eval {eval}] }}"),
        None => word.to_owned(),
    };
    game(id, &Vec::from_iter(moves.split_whitespace().map(word)).join(" ")).replace('*', result)
}

fn classified(pgn: &str) -> Sandbox {
    let sandbox = Sandbox::with_games(pgn);
    sandbox.koga("run games.pgn --no-engine");
    sandbox
}

/// The stored games' White players are then one player.
fn one_player() -> Sandbox {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify");
    let whites = sandbox.sql("select distinct white from games");
    let names = Vec::from_iter(whites.iter().map(|row| row["white"].as_str().unwrap()));
    sandbox.koga(&format!("players --alias {}", names.join(" ")));
    sandbox
}

#[test]
fn the_habits_are_the_costliest_causes_and_each_has_just_its_cards() {
    let sandbox = one_player();
    let xray = sandbox.json("xray RodrigodeLima");
    let expected = sandbox.sql(
        "select coalesce(cause, motif) as cause, punished, count(*) as cards from cards
         where tab = 'blunders' and color = 'white' and not time_trouble
             and coalesce(cause, motif) is not null
         group by all order by sum(win_before - win_after) desc limit 3",
    );
    let part = |own: &Value| json!({"cause": own["cause"], "punished": own["punished"], "cards": own["cards"]});
    assert_eq!(Vec::from_iter(xray["work_on"].as_array().unwrap().iter().map(part)), expected);

    for habit in xray["habits"].as_array().unwrap() {
        let row =
            format!("xray RodrigodeLima --drilldown habit_{}", habit["name"].as_str().unwrap());
        assert_eq!(sandbox.json(&row)["total"], habit["cards"]);
    }

    let text = sandbox.koga("xray RodrigodeLima").stdout;
    assert!(text.lines().count() <= 70 && text.contains("This is a first look"), "{text}");
    assert!(["evals", "lines", "floor"].iter().all(|word| !text.contains(word)), "{text}");
    let commands = text.lines().filter_map(|line| line.split_once("koga cards ").map(|own| own.1));
    let totals = commands.map(|words| sandbox.json(&format!("cards {words}"))["total"].clone());
    assert_eq!(
        Vec::from_iter(totals),
        Vec::from_iter(expected.iter().map(|own| own["cards"].clone()))
    );
}

#[test]
fn each_chance_to_punish_a_blunder_is_listed() {
    let sandbox = one_player();
    let counts = &sandbox.json("xray RodrigodeLima")["chances"]["opponent_blunders"];
    let [found, missed] = ["found", "missed"].map(|row| {
        let list = sandbox.json(&format!("xray RodrigodeLima --drilldown opponent_blunders_{row}"));
        list["moves"].as_array().unwrap().len()
    });
    assert!(found > 0 && missed > 0);
    assert_eq!([&counts["punished"], &counts["of"]], [found, found + missed]);
    assert_eq!(sandbox.count("moves where punishes and color = 'white'"), found as u64);
}

#[test]
fn a_game_with_no_card_has_its_turning_points() {
    let sandbox = classified(&scored("quietone", "e4=0.2 e5=0.2 Ke2=-1.5 Nf6=-1.5 d3=-1.6", "0-1"));
    let xray = sandbox.json("xray a");
    assert_eq!(
        [&xray["work_on"], &xray["turning_points"][0]["san"]],
        [&json!([]), &json!("2.Ke2")]
    );
    sandbox.koga("xray a").prints("No blunder in 1 game has a card").prints("quietone#3  2.Ke2");
}

#[test]
fn an_error_is_repeated_by_any_order_of_moves_unless_it_is_mostly_none() {
    let (usual, other) =
        ("e4=0.2 e5=0.2 Nf3=0.2 d6=0.4 Bc4=0.4", "e4=0.2 e5=0.2 Bc4=0.2 d6=0.4 Nf3=0.4");
    let games = [(usual, 2.0), (other, 2.0), (usual, 0.5), (usual, 0.5), (usual, 0.5)];
    let report = |count: usize| {
        let one = |(i, (start, eval)): (usize, &(&str, f64))| {
            scored(&format!("philido{i}"), &format!("{start} f5={eval}"), "1-0")
        };
        classified(&games[..count].iter().enumerate().map(one).collect::<String>()).json("xray b")
    };
    let xray = report(3);
    let error = &xray["repeated_errors"][0];
    assert_eq!(
        json!([error["fen"], error["move"], error["times"], error["played"]]),
        json!(["rnbqkbnr/ppp2ppp/3p4/4p3/2B1P3/5N2/PPPP1PPP/RNBQK2R b KQkq - 1 3", "f7f5", 2, 3])
    );
    let row = &xray["openings"][0];
    assert_eq!(
        json!([row["name"], row["color"], row["games"], row["lost"], row["score"]]),
        json!(["Philidor Defense", "black", 3, 3, 0.0])
    );
    assert_eq!(report(5)["repeated_errors"], json!([]));

    let named = |id: &str| scored(id, &format!("{usual} f5=1.2"), "1-0");
    let sandbox = classified(&["bookmov1", "bookmov2"].map(named).concat());
    assert_eq!(sandbox.count("moves where san = 'f5' and mark = 'book'"), 2);
    assert_eq!(sandbox.json("xray b")["repeated_errors"][0]["times"], 2);
}

#[test]
fn a_lost_win_is_at_the_move_that_threw_it_away() {
    let winning = "e4=0.2 f6=5 d4=5 g6=5";
    let sandbox = classified(
        &[
            scored("wonitall", winning, "1-0"),
            scored(
                "slipping",
                &format!("{winning} a3=3 a6=3 b3=0.5 b6=0.5 c3=-9 c6=-9 h3=-9"),
                "1/2-1/2",
            ),
            scored("regained", &format!("{winning} a3=-3 a6=5 b3=0 b6=0"), "0-1"),
            scored("flagfell", winning, "0-1")
                .replace("[White ", "[Termination \"Time forfeit\"]\n[White "),
            scored("unending", winning, "*"),
        ]
        .concat(),
    );
    let xray = sandbox.json("xray a");
    let counts =
        ["winning_games", "won", "losing_games", "saved"].map(|key| &xray["conversion"][key]);
    assert_eq!(counts, [4, 1, 1, 1]);
    let lost = xray["conversion"]["lost_wins"].as_array().unwrap().iter();
    assert_eq!(
        lost.map(|own| json!([own["san"], own["result"], own["is_end"]])).collect::<Value>(),
        json!([["4.b3", "drawn", false], ["4.b3", "lost", false], ["2.d4", "lost on time", true]])
    );
}

#[test]
fn the_clock_is_judged_by_undecided_positions_after_the_opening() {
    let sandbox = one_player();
    let clock = &sandbox.json("xray RodrigodeLima")["clock"];
    let expected = sandbox.sql(&format!(
        "select case when clock < 20 then 'time_trouble' when clock < 60 then 'under_1m'
                 when clock < 180 then '1m_to_3m' else 'over_3m' end as name,
             count(*) as moves, count(*) filter (mark in ('mistake', 'blunder')) as mistakes
         from moves join sides using (game_id, color)
         where color = 'white' and left_out is null and speed = '{}' and phase <> 'opening'
             and win_before > 20 and win_before < 80 and win_after is not null and clock is not null
         group by all order by max(clock) desc",
        clock["speed"].as_str().unwrap()
    ));
    let part = |own: &Value| json!({"name": own["name"], "moves": own["moves"], "mistakes": own["mistakes"]});
    assert!(expected.len() > 1);
    assert_eq!(Vec::from_iter(clock["rows"].as_array().unwrap().iter().map(part)), expected);
}

#[test]
fn the_trend_compares_games_of_one_speed() {
    // The first 40 games have a mistake each, and the other 40 have none.
    let direction = |later_control: &str| {
        let one = |number: usize| {
            let eval = if number < 40 { -1.5 } else { -0.1 * (number % 3) as f64 };
            let start = "e4=0.1 e5=0.1 Nf3=0.1 Nc6=0.1 Bc4=0.1 Bc5=0.1 d3=0.1 d6=0.1";
            scored(&format!("game{number:04}"), &format!("{start} a3={eval}"), "1-0")
                .replace("2025.01", &format!("2025.0{}", 1 + number / 10))
                .replace("300+0", if number < 40 { "300+0" } else { later_control })
        };
        let xray = classified(&(0..80).map(one).collect::<String>()).json("xray a");
        json!([xray["trend"]["direction"], xray["trend"]["games"]])
    };
    assert_eq!(["300+0", "900+0"].map(direction), [json!(["better", 80]), json!(["unclear", 40])]);
}

#[test]
fn a_group_has_a_row_for_each_student_and_the_habits_that_they_share() {
    let mate = |name: &str| {
        scored(&format!("foolma{name}"), "f3=-0.5 e5=-0.6 g4=#-1 Qh4#", "0-1")
            .replace("\"a\"", &format!("\"{name}\""))
    };
    let sandbox = classified(&["al", "bo", "cy"].map(mate).concat());
    sandbox.write("club.txt", "al\nlichess:bo # new\nAL\nb\nnobody\n");
    let group = sandbox.json("xray --players club.txt");
    let rows = group["players"].as_array().unwrap().iter();
    assert_eq!(
        rows.map(|own| json!([own["player"], own["games"], own["work_on"][0]["name"]]))
            .collect::<Value>(),
        json!([
            ["al", 1, "allowed_checkmate"],
            ["bo", 1, "allowed_checkmate"],
            ["b", 3, null],
            ["nobody", 0, null]
        ])
    );
    assert_eq!(group["shared"][0]["players"], json!(["al", "bo"]));
    sandbox
        .koga("xray --players club.txt")
        .prints("no game has this name")
        .prints("Walking into mate (--cause");
}
