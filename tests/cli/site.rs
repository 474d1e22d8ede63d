//! The life of a coaching site: nights, new members, a rule change and a new engine, with a
//! consumer that follows the feed through the API all along.

use std::fs;

use serde_json::{Value, json};

use crate::support::{
    Cards, Consumer, DAY, Fault, FaultyEngine, Output, QUICK, Sandbox, Server, Sites, gated,
    lichess_game, wait_until,
};

const NIGHT: &str = "players = 'members.txt'\n[fetch]\n[engine]\nworkers = 1\n\
                     [analyze]\nnodes = 300\n[classify]\n";

struct Site {
    sandbox: Sandbox,
    sites: Sites,
    server: Server,
    consumer: Consumer,
}

impl Site {
    fn koga(&self, args: &str) -> Output {
        Output::of(&mut self.sites.serve(self.sandbox.command(args))).exits(0)
    }

    /// Follows the feed to its end, which must leave the consumer with just the run's cards.
    /// Returns how many were added, changed and removed.
    #[track_caller]
    fn follow(&mut self) -> [u64; 3] {
        let mut counts = [0; 3];
        loop {
            let (status, page) =
                self.server.get(&format!("/api/changes?limit=5&since={}", self.consumer.cursor));
            assert_eq!(status, 200, "{page}");
            for change in page["changes"].as_array().unwrap() {
                counts[self.consumer.store(&change.to_string())] += 1;
            }
            if page["next"].is_null() {
                assert_eq!(self.consumer.cards, self.sandbox.cards_by_id("cards"));
                return counts;
            }
        }
    }

    fn cards_of(&self, player: &str) -> usize {
        self.consumer.cards.values().filter(|card| card["player"] == player).count()
    }

    /// Promotes a run, which must change what `diff` said, and then goes back to the `old` cards.
    fn promote_and_undo(&mut self, run: &str, old: &Cards) -> [u64; 3] {
        let feed = self.sandbox.json(&format!("diff default {run}"))["feed"].clone();
        assert_eq!(self.follow(), [0; 3]);
        self.koga(&format!("promote {run}"));
        let counts = self.follow();
        assert_eq!(json!(counts), json!([feed["added"], feed["changed"], feed["removed"]]));
        self.koga("promote --undo");
        self.follow();
        assert_eq!(&self.consumer.cards, old);
        counts
    }
}

/// Each game is a fool's mate, which gives its White a card on each tab.
fn games(user: &str, days: std::ops::Range<i64>) -> impl Iterator<Item = Value> {
    days.map(move |day| lichess_game(user, &format!("{user}{day:05}"), day * DAY))
}

#[test]
fn a_consumer_ends_with_the_cards_after_all_that_happens_to_a_site() {
    let (sandbox, sites) = (Sandbox::new(), Sites::new());
    sites.play(games("ann", 0..2).chain(games("cat", 0..3)));
    sites.archive("bob", "2025/01", [1]);
    sites.archive("dan", "2025/01", [2, 3]);
    sandbox.write("members.txt", "lichess:ann\nchesscom:bob\n");
    sandbox.write("night.toml", NIGHT);
    sandbox.write("token", "a-token-for-this-test-alone\n");
    Output::of(&mut sites.serve(sandbox.command("night night.toml"))).exits(0);
    let server =
        Server::start(sites.serve(sandbox.command("serve --no-review --token-file token")));
    assert_eq!(["/api/changes", "/mix", "/health"].map(|path| server.get(path).0), [401, 401, 200]);
    assert_eq!(server.get("/health").1, json!({"healthy": true, "problems": []}));
    let mut site = Site { sandbox, sites, server, consumer: Consumer::default() };
    site.server.authorization = Some("Bearer a-token-for-this-test-alone".to_owned());
    assert_eq!(site.server.get("/health").1["last_night"]["night"], 1);
    assert_eq!(site.follow(), [6, 0, 0]);

    // Two members sign up while the second night is searching.
    site.sites.play(games("ann", 2..4));
    let night = site.sites.serve(site.sandbox.command("night night.toml"));
    let night = gated(night, "f2f3").spawn().unwrap();
    wait_until("the night is searching", || site.sandbox.path("waiting").exists());
    site.koga("run lichess:cat --limit 2");
    assert_eq!(
        site.server.post("/api/members", json!({"account": "chesscom:dan", "limit": 1})).0,
        202
    );
    assert_eq!(site.server.ended_job("chesscom:dan")["state"], "done");
    site.follow();
    assert_eq!(["ann", "cat", "dan"].map(|name| site.cards_of(name)), [4, 4, 2]);
    fs::remove_file(site.sandbox.path("waiting")).unwrap();
    Output::from(night.wait_with_output().unwrap()).exits(0);
    assert_eq!(site.follow(), [4, 0, 0]);

    // The third night brings their older games.
    site.sandbox.write("members.txt", "lichess:ann\nchesscom:bob\nlichess:cat\nchesscom:dan\n");
    site.koga("night night.toml");
    assert_eq!(site.follow(), [4, 0, 0]);
    assert_eq!(["ann", "cat", "dan"].map(|name| site.cards_of(name)), [8, 6, 4]);
    let cards = site.consumer.cards.clone();

    // A coach approves the cards that a rule would take away.
    site.koga("classify --name quiet --set switched_off=checkmate");
    site.koga("export votes --against quiet --sample 4 -o sheet.csv");
    let sheet = fs::read_to_string(site.sandbox.path("sheet.csv")).unwrap();
    let voted = cards.keys().filter(|id| sheet.contains(*id));
    let votes: String = voted.map(|id| format!("{id},coach,yes\n")).collect();
    site.sandbox.write("votes.csv", format!("card_id,voter,verdict\n{votes}"));
    let diff = site.sandbox.json("diff default quiet --votes votes.csv");
    assert_eq!([&diff["a"]["votes"]["recall"], &diff["b"]["votes"]["recall"]], [1.0, 0.0]);
    assert!(matches!(site.promote_and_undo("quiet", &cards), [0, _, 10]));

    // A new engine is tried on a sample.
    let engine = FaultyEngine::always(Fault::Upgrade, "Stockfish 99");
    let sample = site.sandbox.command(&format!("analyze {QUICK} --sample 3 --json"));
    let analysis = Output::of(&mut engine.serve(sample)).exits(0).json()["analysis"].clone();
    site.koga("classify");
    site.koga(&format!("classify --name trial --analysis {}", analysis.as_str().unwrap()));
    assert_eq!(site.promote_and_undo("trial", &cards), [0, 6, 0]);

    assert_eq!(site.sandbox.json("history")["promotions"].as_array().unwrap().len(), 4);
    let nights = site.sandbox.json("mix")["history"]["nights"].clone();
    assert_eq!(
        nights.as_array().unwrap().iter().map(|own| &own["games"]).collect::<Vec<_>>(),
        [3, 8, 10]
    );
    assert_eq!(site.server.get("/mix").0, 200);
    site.koga("verify");
}
