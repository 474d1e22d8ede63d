//! `koga serve` behind a site: its token, and new members through the API.

use std::net::TcpListener;

use serde_json::json;

use crate::support::{DAY, Sandbox, Server, Sites, lichess_game};

const TOKEN: &str = "n0t-a-real-secret";

fn server_with_token(sandbox: &Sandbox, sites: &Sites) -> Server {
    sandbox.write("token", format!("\u{feff}{TOKEN}\r\n"));
    let mut server =
        Server::start(sites.serve(sandbox.command("serve --no-review --token-file token -v")));
    server.authorization = Some(format!("Bearer {TOKEN}"));
    server
}

#[test]
fn everything_but_health_needs_the_token() {
    let (sandbox, sites) = (Sandbox::with_format_1(), Sites::new());
    sandbox.koga("classify");
    let mut server = server_with_token(&sandbox, &sites);
    let paths = ["/api/changes", "/api/openapi.json", "/metrics", "/koga.css", "/"];
    assert_eq!(paths.map(|path| server.get(path).0), [200; 5]);
    let wrong =
        [format!("Bearer {TOKEN}x"), format!("Basic {TOKEN}"), TOKEN.into(), "Bearer".into()];
    for authorization in wrong.into_iter().map(Some).chain([None]) {
        server.authorization = authorization;
        assert_eq!(paths.map(|path| server.get(path).0), [401; 5]);
        assert_eq!(server.post("/api/members", json!({"account": "lichess:ann"})).0, 401);
        assert!(server.get("/health").1["healthy"].is_boolean());
    }
    assert!(!format!("{:?}", server.stop().exits(0)).contains(TOKEN));
    assert!(sites.requests().is_empty());
}

#[test]
fn an_open_address_needs_a_token_or_a_flag_and_a_token_must_be_one() {
    let sandbox = Sandbox::with_format_1();
    // The port is taken, so no server ever listens beyond loopback.
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let serve =
        |flags: &str| sandbox.attempt(&format!("serve --no-review --port {port} {flags}")).exits(2);
    serve("--bind 0.0.0.0").warns("--token-file FILE, or --public");
    for (text, why) in [("\u{feff}\n", "is empty"), (&format!("{TOKEN} two"), "one word")] {
        sandbox.write("token", text);
        assert!(!serve("--token-file token").warns(why).stderr.contains(TOKEN));
    }
    // Other systems let a second server have the port on the other addresses.
    if cfg!(target_os = "linux") {
        sandbox.write("token", TOKEN);
        serve("--bind 0.0.0.0 --token-file token").warns("cannot listen");
        serve("--bind 0.0.0.0 --public").warns("cannot listen");
    }
}

#[test]
fn a_post_gives_a_new_member_cards_and_a_get_tells_how_far_it_is() {
    let (sandbox, sites) = (Sandbox::new(), Sites::new());
    sites.play((0..3).map(|n| lichess_game("ann", &format!("anns000{n}"), n * DAY)));
    let server = server_with_token(&sandbox, &sites);
    let post = |body| server.post("/api/members", body);
    for body in [
        json!({"account": "ann"}),
        json!({"account": "lichess:../ann"}),
        json!({"account": "lichess:ann", "limit": 0}),
        json!({"account": "lichess:ann", "limit": 101}),
        json!({"account": "lichess:ann", "limt": 2}),
        json!("lichess:ann"),
    ] {
        assert_eq!(post(body.clone()).0, 400, "{body}");
    }
    assert_eq!(server.get("/api/members/lichess:ann").0, 404);

    let request = sites.hold("ann");
    assert_eq!(post(json!({"account": "lichess:Ann", "limit": 2})).0, 202);
    sites.wait_until_held();
    let (status, again) = post(json!({"account": "lichess:ANN"}));
    assert_eq!((status, &again["state"], &again["limit"]), (202, &json!("fetching"), &json!(2)));
    assert_eq!(post(json!({"account": "chesscom:ghost"})).1["state"], "queued");
    drop(request);
    let job = server.ended_job("lichess%3AAnn");
    let done = json!({
        "account": "lichess:ann", "limit": 2, "state": "done", "games": 2, "analysed": 2, "cards": 4,
        "result": "ok", "error": null,
    });
    assert_eq!(job, done);
    assert_eq!(server.get("/api/cards?tab=blunders&player=lichess:ann").1["total"], 2);
    let ghost = server.ended_job("chesscom:ghost");
    assert_eq!((&ghost["state"], &ghost["result"]), (&json!("failed"), &json!("unknown_user")));
    assert_eq!(sites.requests().len(), 2);

    let described = &server.get("/api/openapi.json").1["components"]["schemas"]["MemberJob"];
    assert!(
        described["properties"].as_object().unwrap().keys().eq(job.as_object().unwrap().keys())
    );
    // The job has given up its priority.
    assert!(!sandbox.koga("classify --name other").stderr.contains("Pausing"));

    let without_token = Server::start(sites.serve(sandbox.command("serve --no-review")));
    assert_eq!(without_token.post("/api/members", json!({"account": "lichess:ann"})).0, 403);
}
