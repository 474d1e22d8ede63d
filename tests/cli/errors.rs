//! Refusals, their advice, and exit codes.

use std::io;

use crate::support::{Output, SAMPLE, Sandbox};

fn classified() -> Sandbox {
    let sandbox = Sandbox::with_games(SAMPLE);
    sandbox.koga("run games.pgn --no-engine");
    sandbox
}

#[test]
fn with_no_engine_koga_says_how_to_install_one_before_it_does_any_work() {
    let sandbox = Sandbox::with_games(SAMPLE);
    let output = Output::of(sandbox.command("run games.pgn").env("KOGA_ENGINE", "./missing"));
    output.exits(2).warns("correct KOGA_ENGINE, or drop it and run `koga engine install`");
    assert!(!sandbox.path("koga-data").exists());
}

#[test]
fn wrong_usage_exits_2_and_a_failure_1_and_both_name_the_cause() {
    let sandbox = classified();
    sandbox.write("typo.toml", "[tabs]\nbig_dorp = 20.0\n");
    for (args, code, cause) in [
        ("cards", 2, "<TAB>"),
        ("cards blunders --dataset nowhere", 2, "no dataset in nowhere"),
        ("cards blunders --run other", 2, "no run `other`"),
        ("cards tactics --punished --missed", 2, "--missed"),
        ("analyze --workers 0", 2, "--workers"),
        ("analyze --pipeline other", 2, "review"),
        ("analyze --engine true", 2, "does not work as a UCI engine"),
        ("classify --rules typo.toml", 2, "typo.toml: unknown key `tabs.big_dorp`"),
        ("classify --rules missing.toml", 2, "missing.toml"),
        ("classify --name ../out", 2, "a run's name"),
        ("import missing.pgn", 1, "missing.pgn"),
        ("review nosuchid", 2, "no game `nosuchid`"),
        ("explain oBJ0oVy6#49", 2, "1 to 48"),
    ] {
        let output = sandbox.attempt(args).warns(cause);
        assert_eq!((output.code, output.stdout.as_str()), (Some(code), ""), "{args}");
    }
}

#[test]
fn other_rules_need_a_new_name_or_replace() {
    let sandbox = classified();
    sandbox.write("rapid.toml", "[tabs]\nspeeds = [\"rapid\"]\n");
    let blitz = |run: &str| sandbox.count(&format!("{run}cards where speed = 'blitz'"));

    sandbox.attempt("classify --rules rapid.toml").exits(2).warns("tabs.speeds").warns("--replace");
    sandbox.koga("classify --rules rapid.toml --name rapid");
    assert!(blitz("") > 0);
    assert_eq!(blitz("rapid_"), 0);

    sandbox.koga("classify --rules rapid.toml --replace");
    // The run keeps its rules from here on.
    sandbox.koga("classify");
    assert_eq!(blitz(""), 0);
    assert!(sandbox.count("cards") > 0);
}

#[test]
fn a_dataset_of_a_newer_format_is_refused() {
    let sandbox = classified();
    sandbox.write("koga-data/koga.json", r#"{"format_version": 999}"#);
    for args in ["import games.pgn", "analyze", "classify", "cards blunders", "review oBJ0oVy6"] {
        sandbox.attempt(args).exits(1).warns("999");
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = classified();
    for args in ["cards tactics", "cards tactics --json", "review oBJ0oVy6"] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        assert_eq!(Output::of(sandbox.command(args).stdout(writer)).exits(0).stderr, "", "{args}");
    }
}
