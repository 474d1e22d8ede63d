//! The `chances` table: a tactic counts once, whether it is found or missed.

use serde_json::json;

use crate::support::{Sandbox, game_from};

const FORK: &str = "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - - 0 25";

#[test]
fn a_fork_is_one_chance_for_the_player_who_finds_it_and_for_the_one_who_does_not() {
    let games = game_from("foundit1", FORK, "25. Nc7+ Kd7 26. Nxa8 Kc6")
        + &game_from("missedit", FORK, "25. h3 Rd8");
    let sandbox = Sandbox::with_games(&games);
    sandbox.koga("run games.pgn --nodes 5000");
    let chance = |id, found| json!({"game_id": id, "ply": 1, "motif": "fork", "found": found});
    assert_eq!(
        sandbox
            .sql("select game_id, ply, motif, found from chances where color = 'white' order by 1"),
        [chance("foundit1", true), chance("missedit", false)]
    );
    sandbox.koga("xray a --tables").prints("1 of 2");
    sandbox.koga("xray a --drilldown fork_missed").prints("missedit#1  25.h3");
    sandbox.koga("remove game missedit");
    assert_eq!(sandbox.count("chances where not found and color = 'white'"), 0);
}
