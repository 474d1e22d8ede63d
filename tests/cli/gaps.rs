//! A report says that cards may be missing only where that concerns its own games, and says it once.

use crate::support::{NOT_LIGHT, Sandbox, game};

fn game_of(white: &str, id: &str, moves: &str) -> String {
    game(id, moves).replace("\"a\"", &format!("\"{white}\""))
}

/// What follows `Cards may be missing` in the command's output, each time that it says so.
fn notes(sandbox: &Sandbox, args: &str) -> Vec<String> {
    let output = sandbox.koga(args);
    let lines = output.stdout.lines().chain(output.stderr.lines());
    lines.filter_map(|line| line.strip_prefix("Cards may be missing")).map(String::from).collect()
}

#[test]
fn only_the_reports_whose_games_lack_cards_say_so() {
    let games = [
        game_of("ann", "searched", "1. e4 e5"),
        game_of("bob", "lichess1", "1. e4 {[%eval 0.2]} e5 {[%eval 0.2]}"),
        game_of("cyd", "noevals1", "1. d4 d5"),
    ];
    let sandbox = Sandbox::with_games(&games.concat());
    sandbox.koga("import games.pgn");
    sandbox.koga(&format!("analyze {NOT_LIGHT} --game searched"));
    sandbox.koga("classify").prints("Run default holds 2 games.");
    sandbox.koga("classify --name trial");

    let note = |facts| vec![format!(": {facts}. Run `koga analyze`, then `koga classify`.")];
    let (waits, no_lines) = ("1 game waits for evals", "1 game has no engine lines");
    let both = format!("{waits}; {no_lines}");
    for report in ["cards blunders", "cards tactics", "mix", "status"] {
        assert_eq!(notes(&sandbox, report), note(&*both), "{report}");
        for (player, expected) in [("ann", vec![]), ("bob", note(no_lines)), ("cyd", note(waits))] {
            assert_eq!(
                notes(&sandbox, &format!("{report} --player {player}")),
                expected,
                "{report}"
            );
        }
    }
    for report in ["review GAME", "explain GAME#1", "cards blunders --game GAME"] {
        assert_eq!(notes(&sandbox, &report.replace("GAME", "searched")), [""; 0]);
        assert_eq!(notes(&sandbox, &report.replace("GAME", "lichess1")), note(no_lines));
    }
    assert_eq!(notes(&sandbox, "diff default trial"), [format!(" from both runs: {both}.")]);
    assert_eq!(notes(&sandbox, "diff default trial --player ann"), [""; 0]);

    sandbox.koga(&format!("analyze {NOT_LIGHT}"));
    assert_eq!(
        notes(&sandbox, "cards blunders --run trial --player cyd"),
        [": 1 game waits to be classified. Run `koga classify --name trial`."]
    );
    for report in ["classify", "cards blunders", "cards blunders --player bob", "mix", "status"] {
        assert_eq!(notes(&sandbox, report), [""; 0], "{report}");
    }
    assert_eq!(sandbox.json("cards blunders")["coverage"]["games"], 3);
}
