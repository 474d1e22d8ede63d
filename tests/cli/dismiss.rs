//! `koga dismiss`: a move's cards leave every table, view and count, until it is undone.

use serde_json::json;

use crate::support::{Output, Sandbox};

const MOVE: &str = "ENPo6ReH#39";
const ITS_ROWS: &str = "game_id = 'ENPo6ReH' and ply = 39";

fn classified() -> Sandbox {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify");
    sandbox
}

#[test]
fn a_dismissed_move_leaves_every_view_and_undo_brings_back_every_row() {
    let sandbox = classified();
    sandbox.koga("classify --name other");
    let card = &sandbox.sql(&format!("from cards where {ITS_ROWS} and tab = 'blunders'"))[0];
    let (sentence, player) = (card["sentence"].as_str().unwrap(), card["player"].as_str().unwrap());
    let (before, all) = (sandbox.results(), sandbox.count("cards where tab = 'blunders'"));
    let views = ["cards blunders", "review ENPo6ReH", "export pgn", "export csv", "changes"];
    let drilldown = format!("xray {player} --time-pressure included --drilldown all");
    let shown_in = || {
        let views = views.into_iter().chain([drilldown.as_str(), "cards blunders --run other"]);
        let words = |view| Vec::from_iter(sandbox.koga(view).stdout.split_whitespace()).join(" ");
        views.filter(|view| words(view).contains(sentence)).count()
    };
    assert_eq!(shown_in(), 7);

    let why = "a \"mouse\" slip; <b>é</b>";
    Output::of(sandbox.command(&format!("dismiss {MOVE} --why")).arg(why))
        .exits(0)
        .prints("now has 0");
    assert_eq!(shown_in(), 0);
    assert_eq!(sandbox.count(&format!("cards where {ITS_ROWS}")), 0);
    let counts = sandbox.sql(
        "select (select sum(blunders_cards)::int from sides) as by_side, \
         (select count(*) from moves where blunders_tab) as by_move",
    );
    assert_eq!(counts, [json!({"by_side": all - 1, "by_move": all - 1})]);
    assert_eq!(sandbox.json("cards blunders")["coverage"]["blunders_cards"], all - 1);
    sandbox.koga(&format!("explain {MOVE}")).prints(why).prints("on neither tab");
    assert_eq!(sandbox.json("explain ENPo6ReH-39-blunders")["dismissal"]["why"], why);
    sandbox.koga("dismiss --list").prints(MOVE).prints(why);
    assert_eq!(sandbox.json("classify")["classified"], 0);

    sandbox.koga("dismiss ENPo6ReH-39-blunders --undo");
    assert_eq!(shown_in(), 7);
    assert!(sandbox.results() == before);
    assert_eq!(sandbox.json("dismiss --list"), json!({"dismissals": []}));
}

#[test]
fn a_dismissal_outlasts_every_classify_and_goes_with_its_game() {
    let sandbox = classified();
    sandbox.koga(&format!("dismiss {MOVE} --why first"));
    sandbox.koga(&format!("dismiss {MOVE} --why second"));
    let rows = sandbox.results();
    for again in ["classify --shard 1/1", "classify --replace"] {
        sandbox.koga("remove run default");
        sandbox.koga(again);
        assert!(sandbox.results() == rows, "{again}");
    }
    sandbox.koga("snapshot still");
    sandbox.koga("classify -d still --name new --set enough_points=1");
    sandbox
        .koga(&format!("explain {MOVE} -d still --run new"))
        .prints("second")
        .prints("neither tab");

    assert_eq!(sandbox.count("dismissals"), 1);
    sandbox.koga("remove game ENPo6ReH");
    assert_eq!(sandbox.count("dismissals"), 0);
    sandbox.koga("verify");
}

#[test]
fn a_mistaken_dismissal_is_refused_and_stores_nothing() {
    let sandbox = classified();
    for (words, message) in [
        ("nogame00#3 --why x", "there is no game `nogame00`"),
        ("ENPo6ReH#999 --why x", "has no ply 999"),
        ("ENPo6ReH#1 --why x", "has no card in any run"),
        ("ENPo6ReH --why x", "give a game and a ply"),
        ("ENPo6ReH#39 --why=", "say why"),
        ("ENPo6ReH#39", "--why"),
        ("ENPo6ReH#39 --why x --undo", "cannot be used with"),
        ("ENPo6ReH#39 --undo", "is not dismissed"),
        ("--undo", "GAME#PLY"),
    ] {
        sandbox.attempt(&format!("dismiss {words}")).exits(2).warns(message);
    }
    assert_eq!(sandbox.count("dismissals"), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_dismissal_is_finished_by_the_same_command() {
    let sandbox = classified();
    let before = sandbox.results();
    for (flag, is_shown) in [("--why x", false), ("--undo", true)] {
        let (command, mut kills) = (format!("dismiss {MOVE} {flag}"), 0);
        while sandbox.with_disk_fault("kill", kills + 1, &command).code.is_none() {
            kills += 1;
        }
        assert!(kills > 2);
        assert_eq!(
            sandbox.count(&format!("moves where {ITS_ROWS} and blunders_tab")) > 0,
            is_shown
        );
    }
    assert!(sandbox.results() == before);
}

#[test]
fn a_named_run_of_an_earlier_koga_is_not_renewed_unasked() {
    let sandbox = Sandbox::with_format_1();
    assert_eq!(sandbox.json("dismiss --list"), json!({"dismissals": []}));
    sandbox.koga(&format!("dismiss {MOVE} --why x")).prints("classify --name released");
    sandbox
        .koga(&format!("explain {MOVE} --run released"))
        .prints("until `koga classify` renews it");
    let runs = sandbox.path("koga-data/runs");
    Output::of(
        std::process::Command::new("cp").current_dir(runs).args(["-R", "released", "default"]),
    )
    .exits(0);
    sandbox.koga(&format!("dismiss {MOVE} --why x")).prints("Run default: the move had");
    assert_eq!(sandbox.count(&format!("cards where {ITS_ROWS}")), 0);
    assert!(sandbox.count(&format!("released_cards where {ITS_ROWS}")) > 0);
}
