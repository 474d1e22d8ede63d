//! `--player` and `--players` choose the same moves in every command.

use crate::support::{Consumer, Sandbox, game_from};

const FLAGS: [&str; 2] = ["--player majedd1414 --player lichess:a", "--players club.txt"];
const THEIRS: &str = "player in ('Majedd1414', 'a')";

/// The sample games, and one that Black starts, in which `b` hangs a queen and `a` misses it.
fn classified() -> Sandbox {
    let both_err = game_from(
        "botherrs",
        "3qk3/pppp4/8/8/8/5N2/PPPP4/3QK3 b - - 0 30",
        "30... a6 { [%eval -3.0] } 31. a3 { [%eval -3.0] } \
         Qh4+?? { Blunder. Qe7+ was best. } { [%eval 9.0] } (31... Qe7+ 32. Kf1 d6 33. d3) \
         32. Ke2?? { Blunder. Nxh4 was best. } { [%eval -3.0] } (32. Nxh4 d6 33. d3 b6)",
    );
    let sandbox = Sandbox::with_fixture();
    sandbox.write("games.pgn", both_err);
    sandbox.write("club.txt", "# the club\nMajedd1414\nlichess:a\nnewcomer\n");
    sandbox.koga("run games.pgn --no-engine");
    sandbox
}

#[test]
fn every_report_keeps_to_the_chosen_players() {
    let sandbox = classified();
    sandbox.koga("classify --name strict --set enough_points=20");
    let blunders = format!("cards where tab = 'blunders' and {THEIRS}");
    let counts = sandbox.sql(&format!(
        "select (select count(*) from {blunders}) as blunders,
           (select count(*) from strict_{blunders}) as strict,
           (select count(*) from cards where {THEIRS}) as cards,
           (select count(*) from cards where tab = 'blunders') as everyones,
           count(distinct game_id) as games, sum(moves)::int as moves from sides where {THEIRS}"
    ));
    let counts = &counts[0];
    assert!(counts["blunders"] != counts["everyones"] && counts["blunders"] != counts["strict"]);
    for flags in FLAGS {
        let json = |command: &str| sandbox.json(&format!("{command} {flags}"));
        assert_eq!(json("cards blunders")["total"], counts["blunders"]);
        for format in ["pgn", "html", "csv", "parquet"] {
            assert_eq!(json(&format!("export {format} -o out.{format}"))["games"], counts["games"]);
        }
        let rows = sandbox.koga(&format!("export csv {flags}")).stdout.lines().count() - 1;
        assert_eq!(rows, counts["cards"]);
        let mix = json("mix");
        let totals = [&mix["all"]["games"]["total"], &mix["all"]["moves"]["total"]];
        assert_eq!(totals, [&counts["games"], &counts["moves"]]);
        assert_eq!(mix["players"], 2);
        let diff = json("diff default strict");
        assert_eq!(diff["games"]["common"], counts["games"]);
        let tab = &diff["tabs"]["blunders"];
        assert_eq!([&tab["a"], &tab["b"]], [&counts["blunders"], &counts["strict"]], "{tab}");
    }
    for command in ["cards blunders", "export pgn", "mix", "diff default strict", "changes"] {
        sandbox.attempt(&format!("{command} --player majed1414")).exits(2).warns("Majedd1414");
        sandbox.koga(&format!("{command} --players club.txt")).warns("is by: newcomer.");
    }
}

#[test]
fn the_feed_of_some_players_adds_and_removes_their_cards_alone() {
    let sandbox = classified();
    let theirs = || sandbox.cards_by_id(&format!("cards where {THEIRS}"));
    assert!(sandbox.count("cards where player = 'b'") > 0);
    let mut site = Consumer::default();
    assert_eq!(site.pull(&sandbox, "--players club.txt --limit 1"), [1, 0, 0]);
    site.pull(&sandbox, FLAGS[0]);
    assert_eq!(site.cards, theirs());
    assert!(site.cards.values().any(|card| card["player"] == "a"));
    // The last cursor covers the other players' changes too.
    assert_eq!(site.clone().pull(&sandbox, ""), [0, 0, 0]);

    sandbox.koga("classify --replace --set enough_points=20");
    assert!(site.pull(&sandbox, FLAGS[1])[2] > 0);
    assert_eq!(site.cards, theirs());
}
