//! What the X-ray report says of a player beside peers, and when it says nothing.

use serde_json::{Value, json};

use crate::support::{Sandbox, game};

/// White's games, of which `bad` in every ten have an error in the opening. Black has no rating.
/// A `#` in the name stands for the game's number.
fn games(name: &str, count: usize, bad: usize) -> String {
    let one = |number: usize| {
        let cp = if number % 10 < bad { "-2.5" } else { "0.1" };
        let moves = format!(
            "1. e4 {{ [%eval 0.1] }} e5 {{ [%eval 0.1] }} 2. Ba6 {{ [%eval {cp}] }} h6 {{ [%eval {cp}] }}"
        );
        let white = name.replace('#', &number.to_string());
        game(&format!("{}{number:07}", &name[..1]), &moves)
            .replace("[White \"a\"]", &format!("[White \"{white}\"]\n[WhiteElo \"1550\"]"))
    };
    (0..count).map(one).collect()
}

fn classified(pgn: &[String]) -> Sandbox {
    let sandbox = Sandbox::with_games(&pgn.concat());
    sandbox.koga("run games.pgn --no-engine");
    sandbox
}

fn names(findings: &Value) -> Value {
    findings.as_array().unwrap().iter().map(|own| own["name"].clone()).collect()
}

#[test]
fn a_clear_difference_from_peers_gets_a_remark() {
    let sandbox = classified(&[games("weak", 40, 9), games("peer#", 60, 2)]);
    let xray = sandbox.json("xray weak");
    assert_eq!(
        [names(&xray["weaknesses"]), names(&xray["strengths"])],
        [json!(["opening"]), json!([])]
    );
    let figure = |key: &str| xray["weaknesses"][0][key].as_f64().unwrap().round();
    assert_eq!(
        ["per_100", "peers_per_100", "games", "peers"].map(figure),
        [45.0, 10.0, 40.0, 60.0]
    );
    for command in ["xray weak", "export html --player weak"] {
        sandbox.koga(command).prints("You make mistakes in the opening more often than players");
    }

    let xray = classified(&[games("strong", 40, 1), games("peer#", 60, 9)]).json("xray strong");
    assert_eq!(
        [names(&xray["weaknesses"]), names(&xray["strengths"])],
        [json!([]), json!(["opening"])]
    );
}

/// The numbers of weaknesses, of topics that were tested, and of peers.
fn compared(sandbox: &Sandbox, player: &str) -> Value {
    let xray = sandbox.json(&format!("xray {player}"));
    let [found, tested] = [&xray["weaknesses"], &xray["comparison"]["topics"]];
    json!([
        found.as_array().unwrap().len(),
        tested.as_array().unwrap().len(),
        xray["comparison"]["peers"]
    ])
}

#[test]
fn a_difference_that_chance_could_make_gets_none() {
    let sandbox = classified(&[games("weak", 40, 5), games("peer#", 60, 4)]);
    assert_eq!(compared(&sandbox, "weak"), json!([0, 1, 60]));
    let sandbox = classified(&[games("weak", 19, 9), games("peer#", 60, 2)]);
    assert_eq!(compared(&sandbox, "weak"), json!([0, 0, 0]));
}

#[test]
fn players_of_another_rating_speed_site_or_source_are_no_peers() {
    let peers = games("peer#", 60, 2);
    for (unlike, found) in [
        (peers.replace("1550", "1850"), 0),
        (peers.replace("300+0", "900+0"), 0),
        (peers.replace("lichess.org/p", "www.chess.com/game/live/1"), 0),
        (peers.replace("Rated", "Casual"), 0),
        (games("peer", 60, 2), 1),
    ] {
        let sandbox = classified(&[games("weak", 40, 9), unlike]);
        assert_eq!(compared(&sandbox, "weak"), json!([0, 0, found]));
    }
    let sandbox = classified(&[games("weak", 40, 9), peers]);
    sandbox.koga("analyze --nodes 5000 --no-recheck --player weak");
    sandbox.koga("classify");
    assert_eq!(compared(&sandbox, "weak"), json!([0, 0, 0]));
}

#[test]
fn having_mostly_losses_analysed_is_no_weakness() {
    let ended = |pgn: String, result: &str| pgn.replace('*', result);
    let sandbox = classified(&[
        ended(games("sad", 50, 8), "0-1"),
        ended(games("loser#", 30, 8), "0-1"),
        ended(games("winner#", 70, 1), "1-0"),
    ]);
    assert_eq!(compared(&sandbox, "sad"), json!([0, 1, 100]));
}
