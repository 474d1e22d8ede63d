//! `koga promote`, and `diff`'s forecast of what a site will see.

use std::fs;

use serde_json::{Value, json};

use crate::support::{
    Consumer, Fault, FaultyEngine, Output, QUICK, SHORT_GAMES, Sandbox, game, gated, wait_until,
};

/// A consumer that has every card of the default run.
fn site_of(sandbox: &Sandbox) -> Consumer {
    let mut site = Consumer::default();
    site.pull(sandbox, "");
    site
}

fn counts(of: &Value, prefix: &str) -> [u64; 3] {
    ["added", "changed", "removed"].map(|kind| of[format!("{prefix}{kind}")].as_u64().unwrap())
}

/// Promotes a run, and checks that `diff` foretold what the feed then reports. Returns the forecast.
#[track_caller]
fn promote_as_foretold(sandbox: &Sandbox, site: &mut Consumer, run: &str) -> Value {
    let feed = sandbox.json(&format!("diff default {run}"))["feed"].clone();
    let (before, done) = (site.cards.clone(), sandbox.json(&format!("promote {run}")));
    assert_eq!(site.pull(sandbox, ""), counts(&feed, ""), "{run}");
    assert_eq!(counts(&done, "cards_"), counts(&feed, ""), "{run}");
    let mut columns = json!({});
    for (id, new) in site.cards.iter().filter(|(id, _)| before.contains_key(*id)) {
        for (column, _) in new.as_object().unwrap().iter().filter(|(k, v)| before[id][k] != **v) {
            columns[column] = (columns[column].as_u64().unwrap_or(0) + 1).into();
        }
    }
    assert_eq!(feed["columns"], columns, "{run}");
    feed
}

#[test]
fn diff_foretells_the_feed_and_each_promotion_can_be_undone() {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify");
    sandbox.attempt("promote --undo").exits(2).warns("no promotion to undo");
    sandbox.attempt("promote clock").exits(2).warns("there is no run `clock`");
    let mut site = site_of(&sandbox);
    let mut earlier = vec![site.cards.clone()];

    sandbox.koga("classify --name clock --set time_trouble_seconds=200");
    sandbox.koga("diff default clock").prints("Changed cards by column: time_trouble");
    let feed = promote_as_foretold(&sandbox, &mut site, "clock");
    assert!(matches!(counts(&feed, ""), [0, (1..), 0]), "{feed}");
    let changed_of = |player: &Value| {
        let own = site.cards.iter().filter(|(_, card)| card["player"] == *player);
        own.filter(|(id, card)| earlier[0][*id] != **card).count()
    };
    let most = site.cards.values().map(|card| changed_of(&card["player"])).max().unwrap();
    assert_eq!(feed["players"][0]["changed"], most);
    assert_eq!(changed_of(&feed["players"][0]["player"]), most);
    sandbox.koga("promote clock").prints("already");

    // The next trial starts from the promoted rules.
    for (run, flags) in [("strict", "--set enough_points=5"), ("theirs", "--evals lichess")] {
        earlier.push(site.cards.clone());
        sandbox.koga(&format!("classify --name {run} {flags}"));
        assert_ne!(promote_as_foretold(&sandbox, &mut site, run)["removed"], 0);
    }
    assert_eq!(site.cards, sandbox.cards_by_id("theirs_cards"));
    sandbox.koga("verify");
    sandbox.koga("snapshot copy");
    while let Some(cards) = earlier.pop() {
        sandbox.koga("promote --undo");
        site.pull(&sandbox, "");
        assert_eq!(site.cards, cards);
    }
    sandbox.attempt("promote --undo").exits(2);

    let history = sandbox.json("history")["promotions"].clone();
    assert_eq!(history[1]["rules"], json!([{"key": "tabs.enough_points", "from": 2, "to": 5}]));
    assert_eq!([&history[4]["action"], &history[4]["run"]], ["undo", "strict"]);
    sandbox.koga("history").prints("Undid the promotion of run strict").prints("points: 5 to 2");
    assert_eq!(sandbox.json("history -d copy")["promotions"][2], history[2]);
}

#[test]
fn nothing_but_promote_changes_what_was_promoted() {
    let sandbox = Sandbox::with_fixture();
    sandbox.write("rules.toml", "enough_points = 3\n");
    sandbox.write("night.toml", "[classify]\nrules = 'rules.toml'");
    sandbox.koga("night night.toml");
    sandbox.koga("classify --name strict --set enough_points=5");
    sandbox.koga("promote strict");
    let mut site = site_of(&sandbox);
    for flags in ["--rules rules.toml --replace", "--replace", "--set big_drop=9", "--evals koga"] {
        sandbox.attempt(&format!("classify {flags}")).exits(2).warns("`koga promote strict` gave");
    }
    sandbox.koga("classify");
    sandbox.koga("night night.toml").prints("`rules` were not applied");
    sandbox.koga("history").prints("tabs.enough_points is 5, not 3");
    assert_eq!(site.pull(&sandbox, ""), [0; 3]);

    sandbox.write("rules.toml", "enough_points = 5\n");
    assert!(!sandbox.koga("night night.toml").stdout.contains("not applied"));
    sandbox.koga("promote --undo");
    site.pull(&sandbox, "");
    sandbox.koga("night night.toml").prints("`koga promote --undo` gave");
    assert_eq!(site.pull(&sandbox, ""), [0; 3]);
    sandbox.koga("classify --replace --set enough_points=4");
    assert_eq!(sandbox.json("history")["promotions"].as_array().unwrap().len(), 2);
}

#[test]
fn a_promotion_during_a_night_holds() {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox.koga("run games.pgn --no-engine");
    sandbox.koga("classify --name none --set speeds=rapid");
    sandbox.write("rules.toml", "");
    sandbox.write("night.toml", "[analyze]\nnodes = 300\n[classify]\nrules = 'rules.toml'");
    let night = gated(sandbox.command("night night.toml"), "f2f3").spawn().unwrap();
    wait_until("the night is searching", || sandbox.path("waiting").exists());
    sandbox.koga("promote none");
    fs::remove_file(sandbox.path("waiting")).unwrap();
    Output::from(night.wait_with_output().unwrap()).exits(0).prints("were not applied");
    assert_eq!(sandbox.count("sides"), 6);
    assert!(site_of(&sandbox).cards.is_empty());
}

#[test]
fn a_killed_promotion_has_happened_wholly_or_not_at_all() {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify");
    sandbox.koga("classify --name strict --set enough_points=5");
    let mut site = site_of(&sandbox);
    let (old, new) = (site.cards.clone(), sandbox.cards_by_id("strict_cards"));
    let promotions = || sandbox.json("history")["promotions"].as_array().unwrap().len();
    let mut child = sandbox.command("promote strict").spawn().unwrap();
    let staged = sandbox.path("koga-data/work/staged/default/run.json");
    while !staged.exists() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    site.pull(&sandbox, "");
    assert_eq!(&site.cards, [&old, &new][promotions()]);
    sandbox.koga("promote strict");
    site.pull(&sandbox, "");
    assert_eq!((&site.cards, promotions()), (&new, 1));
    sandbox.koga("verify");
}

#[test]
fn a_new_engine_moves_no_card_until_it_is_promoted() {
    let sandbox = Sandbox::with_games(&SHORT_GAMES);
    sandbox.koga(&format!("run games.pgn {QUICK} --set enough_points=3"));
    let mut site = site_of(&sandbox);
    let old = site.cards.clone();
    let engine = FaultyEngine::always(Fault::Upgrade, "Stockfish 99");
    let upgraded = |args: &str| Output::of(&mut engine.serve(sandbox.command(args))).exits(0);
    let sample = upgraded(&format!("analyze {QUICK} --sample 2 --json"));
    let sample = sample.warns("Stockfish 99 is not promoted").json();
    assert_eq!(sample["analysed"], 2);
    let analysis = sample["analysis"].as_str().unwrap();
    sandbox.koga("classify");
    assert_eq!(site.pull(&sandbox, ""), [0; 3]);
    sandbox.koga("classify --name rules");
    assert_eq!(counts(&sandbox.json("diff default rules")["feed"], ""), [0; 3]);

    sandbox.koga(&format!("classify --name new --analysis {analysis}"));
    sandbox.koga("diff default new").prints("The rules are the same.");
    sandbox.koga(&format!("classify --name both --analysis {analysis} --set big_drop=9"));
    sandbox.attempt("promote both").exits(2).warns("as two runs");
    let feed = promote_as_foretold(&sandbox, &mut site, "new");
    assert!(feed["changed"] != 0 && feed["games_left_aside"] == 1, "{feed}");
    let on_new_engine = || sandbox.count(&format!("sides where analysis = '{analysis}'")) / 2;
    assert_eq!((on_new_engine(), sandbox.count("sides")), (2, 6));
    sandbox.koga("promote new").prints("already");
    sandbox.attempt("promote rules").exits(2).warns("would bring the old one back");
    assert!(!upgraded(&format!("run games.pgn {QUICK} --redo-older")).stderr.contains("promoted"));
    assert_eq!(on_new_engine(), 3);

    sandbox.koga("promote --undo");
    site.pull(&sandbox, "");
    assert_eq!(site.cards, old);

    // A night whose engine has changed gives cards to new games, and leaves the others alone.
    fs::create_dir(sandbox.path("inbox")).unwrap();
    sandbox.write("inbox/new.pgn", game("newgame1", "1. f4 e6 2. g4 Qh4#"));
    sandbox.write("night.toml", "[import]\ninbox = 'inbox'\n[analyze]\nnodes = 300\n[classify]");
    upgraded("night night.toml");
    assert!(matches!(site.pull(&sandbox, ""), [(1..), 0, 0]));
    sandbox.koga("history").prints("Stockfish 99 is not promoted");
}

#[test]
fn a_run_of_an_earlier_koga_stays_on_its_engine() {
    let sandbox = Sandbox::with_dataset("format-2");
    let analyses = || sandbox.sql("select game_id, analysis from sides order by all");
    let (before, engine) = (analyses(), FaultyEngine::always(Fault::Upgrade, "Stockfish 99"));
    let shortest = sandbox.sql("select game_id from games order by plies limit 1");
    let id = shortest[0]["game_id"].as_str().unwrap();
    let flags = format!("--pipeline deep --nodes 100000 --no-recheck --game {id}");
    let analyze = sandbox.command(&format!("analyze {flags}"));
    Output::of(&mut engine.serve(analyze)).exits(0).warns("Stockfish 99 is not promoted");
    sandbox.koga("classify");
    assert_eq!(analyses(), before);
}
