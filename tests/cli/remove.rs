//! Taking things out of a dataset.

use serde_json::json;

use crate::support::{QUICK, SHORT_GAMES, Sandbox, game};

fn between(id: &str, white: &str, black: &str, moves: &str) -> String {
    game(id, moves)
        .replace("\"a\"", &format!("\"{white}\""))
        .replace("\"b\"", &format!("\"{black}\""))
}

#[test]
fn a_removed_game_leaves_the_rows_of_a_dataset_that_never_had_it() {
    let run = format!("run games.pgn {QUICK}");
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox.koga(&run);
    let all = sandbox.results();
    sandbox.attempt("remove game scholars nosuchid").exits(2).warns("`nosuchid`");
    sandbox.koga("remove game scholars --dry-run").prints("Would remove 1 game");
    assert_eq!(sandbox.results(), all);

    sandbox.koga("remove game https://lichess.org/scholars").prints("Removed 1 game");
    let mut others = all.clone();
    others.retain(|row| !row.to_string().contains("scholars"));
    assert_eq!(sandbox.results(), others);
    let coverage = &sandbox.json("cards blunders")["coverage"];
    assert_eq!([&coverage["games"], &coverage["waiting"]], [2, 0]);
    assert_eq!(sandbox.json("classify")["classified"], 0);
    sandbox.koga("verify");

    sandbox.koga(&run).prints("Analysed 1 game ");
    assert_eq!(sandbox.results(), all);
}

#[test]
fn a_departing_member_goes_under_every_name() {
    let evaluated = "1. e4 { [%eval 0.2] } e5 { [%eval 0.3] }";
    let sandbox = Sandbox::with_games(
        &[
            between("annegues", "Anne", "guest", evaluated),
            between("handlegs", "guest", "rook4", evaluated),
            between("annebert", "anne", "Bert", evaluated),
            between("bertgues", "Bert", "guest", evaluated),
            between("annebadd", "ANNE", "guest", "1. e5"),
            between("bertbadd", "Bert", "guest", "1. e5 { \"Anne\" }"),
        ]
        .concat(),
    );
    sandbox.write("members.txt", "Anne\nBert\n");
    sandbox.koga("run games.pgn --no-engine");
    sandbox.koga("players --alias Anne rook4");
    let left = |table: &str| {
        sandbox.sql(&format!("select list(distinct game_id order by game_id) as ids from {table}"))
    };

    assert_eq!(sandbox.json("remove player rook4 --keep-against members.txt")["games"], 2);
    for table in ["games", "evals", "moves", "sides"] {
        assert_eq!(left(table), [json!({"ids": ["annebert", "bertgues"]})], "{table}");
    }
    assert_eq!(
        sandbox.sql("select contains(text, 'bertbadd') as kept from rejects"),
        [json!({"kept": true})]
    );
    assert!(!sandbox.koga("players").stdout.contains("rook4"));

    assert_eq!(sandbox.json("remove player anne")["games"], 0);
    assert_eq!(left("games"), [json!({"ids": ["annebert", "bertgues"]})]);
    sandbox.koga("verify");
}

#[test]
fn without_an_analysis_its_games_go_back_to_other_evals() {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify");
    sandbox.koga("classify --name site --evals lichess");
    let name = sandbox.json("status")["analyses"][0]["name"].as_str().unwrap().to_owned();
    sandbox.attempt("remove analysis ../games").exits(2).warns(&name);

    sandbox.koga(&format!("classify --name old --analysis {name}"));
    sandbox
        .koga(&format!("remove analysis {name} --dry-run"))
        .prints("Run default moves its games")
        .prints("remove run old");
    assert_eq!(sandbox.json(&format!("remove analysis {name}"))["runs"], json!(["default", "old"]));
    assert_eq!(sandbox.count("evals where source = 'koga'") + sandbox.count("old_moves"), 0);
    sandbox.koga("verify");

    assert_eq!(sandbox.json("classify")["classified"], 0);
    assert!(sandbox.count("moves") > 0);
    assert_eq!(sandbox.sql("from moves"), sandbox.sql("from site_moves"));
}
