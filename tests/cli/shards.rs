//! `--shard`: the shares add up to the work of one process, whatever their order and their twins.

use std::fs;
use std::process::Child;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::{Fault, FaultyEngine, Output, QUICK, SHORT_GAMES, Sandbox, game, wait_until};

static DOZEN: LazyLock<String> = LazyLock::new(|| {
    // Lichess's addresses may have four more characters than the id.
    let rounds =
        ["e", "f", "g", "h"].map(|id| SHORT_GAMES.replace("org/", &format!("org/{id}xyz")));
    rounds.concat()
});

static WHOLE: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let sandbox = Sandbox::with_games(&DOZEN);
    sandbox.koga(&format!("run games.pgn {QUICK}"));
    assert_eq!(sandbox.count("games"), 12);
    sandbox.results()
});

fn imported() -> Sandbox {
    let sandbox = Sandbox::with_games(&DOZEN);
    sandbox.koga("import games.pgn");
    sandbox
}

fn analyze(shard: &str) -> String {
    format!("analyze {QUICK} --workers 1 --shard {shard}")
}

fn missing(sandbox: &Sandbox) -> Value {
    let plans = sandbox.json("status")["missing_shards"].clone();
    assert_eq!(sandbox.attempt("verify --json").json()["missing_shards"], plans);
    plans.as_array().unwrap().iter().map(|plan| json!([plan["stage"], plan["missing"]])).collect()
}

#[test]
fn shards_take_even_shares_and_the_missing_ones_are_named() {
    let sandbox = imported();
    assert_eq!(sandbox.json(&analyze("3/5"))["analysed"], 2);
    assert_eq!(missing(&sandbox), json!([["analyze", [1, 2, 4, 5]]]));
    sandbox.attempt("verify").exits(1).prints("4 of 5: 1-2,4-5.");
    let done = ["1/5", "2/5", "3/5", "4/5", "5/5"].map(|shard| sandbox.json(&analyze(shard)));
    assert_eq!(done.map(|own| own["analysed"].clone()), [3, 3, 0, 2, 2]);

    assert_eq!(sandbox.json("classify --shard 2/3")["classified"], 4);
    assert_eq!(sandbox.count("sides"), 8);
    assert_eq!(missing(&sandbox), json!([["classify", [1, 3]]]));
    let done =
        ["1/3", "2/3", "3/3"].map(|shard| sandbox.json(&format!("classify --shard {shard}")));
    assert_eq!(done.map(|own| own["classified"].clone()), [4, 0, 4]);
    assert_eq!(sandbox.results(), *WHOLE);
    sandbox.koga("verify");

    // The thirteenth game is the third shard's, and it makes the run's one batch stale.
    sandbox.write("more.pgn", game("onemore1", "1. d4"));
    sandbox.koga("import more.pgn");
    assert_eq!(missing(&sandbox), json!([["analyze", [3]], ["classify", [1, 2, 3]]]));
    sandbox.koga(&format!("run more.pgn {QUICK}"));
    assert_eq!(missing(&sandbox), json!([]));
}

#[test]
fn shards_and_their_twins_work_at_once_where_no_lock_can_be_taken() {
    let sandbox = imported();
    let locks = sandbox.path("koga-data/work/locks");
    fs::remove_dir_all(&locks).unwrap();
    fs::write(&locks, "no folder").unwrap();
    let shards = ["1/4", "2/4", "3/4", "4/4", "1/4", "3/4"];
    for commands in [shards.map(analyze), shards.map(|shard| format!("classify --shard {shard}"))] {
        let running: [Child; 6] = commands.map(|args| sandbox.command(&args).spawn().unwrap());
        for child in running {
            Output::from(child.wait_with_output().unwrap()).exits(0);
        }
    }
    assert_eq!(sandbox.results(), *WHOLE);
    assert_eq!(sandbox.logged_games(), [""; 0]);
    fs::remove_file(&locks).unwrap();
    assert_eq!(sandbox.json("classify")["classified"], 0);
    sandbox.koga("compact");
    assert_eq!(sandbox.results(), *WHOLE);
}

#[test]
fn a_killed_shard_is_missing_and_resumes() {
    let (sandbox, engine) = (imported(), FaultyEngine::once(Fault::Hang, "f2f3"));
    let mut killed = engine.serve(sandbox.command(&analyze("1/2"))).spawn().unwrap();
    wait_until("it is stuck in a game", || engine.has_failed() && sandbox.count("evals") > 0);
    killed.kill().unwrap();
    killed.wait().unwrap();
    sandbox.koga(&analyze("2/2"));
    assert_eq!(missing(&sandbox), json!([["analyze", [1]]]));
    let resumed = sandbox.json(&analyze("1/2"))["analysed"].as_u64().unwrap();
    assert!((1..6).contains(&resumed), "{resumed}");
    sandbox.koga("classify");
    assert_eq!(sandbox.results(), *WHOLE);
}

#[test]
fn a_shard_reads_only_the_batches_of_its_share() {
    let evaluated = |n| game(&format!("{n:08}"), "1. e4 { [%eval 0.2] }");
    let sandbox = Sandbox::with_games(&(0..8_192 + 3).map(evaluated).collect::<String>());
    sandbox.koga("import games.pgn");
    // Of 8,192 shards only the first half can have a game in the second batch.
    for table in ["games", "evals/lichess"] {
        sandbox.write(&format!("koga-data/{table}/000001.parquet"), "unreadable");
    }
    assert_eq!(sandbox.json(&analyze("5000/8192"))["analysed"], 1);
    assert_eq!(sandbox.json("classify --shard 5000/8192")["classified"], 1);
    sandbox.attempt(&analyze("2/8192")).exits(1).warns("000001.parquet");
}

/// `status` as the footers give it. A filter that admits every game makes it read the rows instead.
fn counted(sandbox: &Sandbox, flags: &str) -> [u64; 4] {
    let [footers, rows] = ["", "--player a"].map(|filter| {
        let status = sandbox.json(&format!("status {flags} {filter}"));
        ["done", "waiting", "waiting_positions", "without_lichess_evals"]
            .map(|key| status[key].as_u64().unwrap())
    });
    assert_eq!(footers, rows);
    footers
}

#[test]
fn status_follows_every_change_and_needs_no_rows() {
    let evaluated = game("hasevals", "1. e4 { [%eval 0.2] }");
    let sandbox = Sandbox::with_games(&(SHORT_GAMES.clone() + &evaluated));
    sandbox.koga("import games.pgn");
    assert_eq!(counted(&sandbox, ""), [0, 4, 26, 0]);
    assert_eq!(counted(&sandbox, "--pipeline lines"), [0, 1, 2, 3]);
    sandbox.koga(&analyze("1/2"));
    assert_eq!(counted(&sandbox, ""), [2, 2, 10, 0]);

    let games = "koga-data/games/000000.parquet";
    let (whole, status) = (fs::read(sandbox.path(games)).unwrap(), sandbox.json("status"));
    sandbox.write(games, [&[0; 100], &whole[100..]].concat());
    assert_eq!(sandbox.json("status"), status);
    sandbox.attempt("status --player a").exits(1).warns("damaged");
    sandbox.write(games, whole);

    sandbox.koga("remove game scholars");
    assert_eq!(counted(&sandbox, ""), [2, 1, 2, 0]);
    sandbox.koga("remove game foolmate");
    assert_eq!(counted(&sandbox, ""), [1, 1, 2, 0]);
    assert_eq!(missing(&sandbox), json!([["analyze", [2]]]));
    sandbox.koga(&analyze("2/2"));
    assert_eq!(counted(&sandbox, ""), [2, 0, 0, 0]);
    sandbox.write("longer.pgn", game("hasevals", "1. e4 e5"));
    sandbox.koga("import longer.pgn");
    assert_eq!(counted(&sandbox, ""), [1, 1, 3, 0]);
}

#[test]
fn shards_of_the_judged_games_are_counted_without_the_others() {
    let casual = game("justfun1", "1. d4").replace("Rated", "Casual");
    let sandbox = Sandbox::with_games(&(SHORT_GAMES.clone() + &casual));
    sandbox.koga("import games.pgn");
    sandbox.koga(&format!("{} --judged", analyze("1/4")));
    assert_eq!(counted(&sandbox, "--judged"), [1, 2, 13, 0]);
    assert_eq!(missing(&sandbox), json!([["analyze", [2, 3]]]));
    sandbox.koga(&format!("analyze {QUICK} --judged"));
    assert_eq!(counted(&sandbox, "--judged"), [3, 0, 0, 0]);
    assert_eq!(missing(&sandbox), json!([]));
}

#[test]
fn shards_never_mix_two_sets_of_rules_or_drop_the_rows_of_others() {
    let sandbox = imported();
    sandbox.koga(&format!("run games.pgn {QUICK}"));
    sandbox.attempt("classify --shard 1/2 --set big_drop=40").exits(2).warns("big_drop");
    sandbox.attempt("classify --shard 1/2 --evals koga").exits(2).warns("remove run default");
    sandbox.attempt("classify --shard 1/2 --replace").exits(2);
    sandbox.attempt("analyze --shard 0/2").exits(2).warns("I from 1 to N");

    sandbox.write("more.pgn", game("onemore1", "1. d4") + &game("onemore2", "1. c4"));
    sandbox.koga("import more.pgn");
    sandbox.koga(&format!("analyze {QUICK}"));
    sandbox.koga("classify --shard 1/2");
    assert_eq!(sandbox.count("sides"), 2 * 13);
}

#[test]
fn only_the_tables_say_which_shards_are_missing() {
    let sandbox = imported();
    sandbox.koga(&analyze("1/2"));
    sandbox.koga("classify --shard 1/2");
    sandbox.koga("classify --shard 2/2");
    // Another division finishes the work, after the run was made.
    sandbox.koga(&analyze("2/4"));
    assert_eq!(missing(&sandbox)[0], json!(["analyze", [4]]));
    sandbox.koga(&analyze("4/4"));
    assert_eq!(missing(&sandbox), json!([["classify", [1, 2]]]));
    sandbox.koga("classify");

    // Once the work is done and tidied, later games are owed to no shard.
    sandbox.koga("compact");
    sandbox.write("more.pgn", game("onemore1", "1. d4"));
    sandbox.koga("import more.pgn");
    assert_eq!(missing(&sandbox), json!([]));

    sandbox.koga(&format!("{} --player nobody", analyze("2/9")));
    assert_eq!(missing(&sandbox), json!([]));
    sandbox.koga(&analyze("2/9"));
    sandbox.attempt("verify").exits(1).prints("1 of 9: 4.").prints("remove shards");
    sandbox.koga("remove shards");
    sandbox.koga("verify");
}
