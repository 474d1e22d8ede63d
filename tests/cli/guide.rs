//! The commands of docs/guide.md print what the page shows.
//!
//! They run in the page's order, in one folder. Output is shown only where it does not depend on the
//! engine. Elsewhere the page has `...`, and the command must only succeed.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::support::{Output, SAMPLE, Sandbox};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/guide.md");
const FENCE: &str = "```console\n";
const NOT_SHOWN: &str = "...\n";

#[test]
fn the_output_in_the_guide_is_up_to_date() {
    let sandbox = Sandbox::new();
    sandbox.write("sample.pgn", SAMPLE);
    let page = fs::read_to_string(PAGE).unwrap();
    let (introduction, rest) = page.split_once(FENCE).unwrap();
    let mut fresh = introduction.to_owned();
    for part in rest.split(FENCE) {
        let (block, prose) = part.split_once("```\n").unwrap();
        fresh += &format!("{FENCE}{}```\n{prose}", run_block(&sandbox, block));
    }
    if env::var_os("KOGA_UPDATE_DOCS").is_some() {
        fs::write(PAGE, &fresh).unwrap();
    }
    let page = fs::read_to_string(PAGE).unwrap();
    assert!(
        page == fresh,
        "docs/guide.md is out of date; run `KOGA_UPDATE_DOCS=1 scripts/test up_to_date`\n{:#?}",
        page.lines().zip(fresh.lines()).find(|(shown, printed)| shown != printed)
    );
}

/// The block's commands, each followed by what it prints now.
fn run_block(sandbox: &Sandbox, block: &str) -> String {
    let with_output = |step: &str| {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let printed = run(sandbox, command);
        let is_shown = shown.trim_end() != NOT_SHOWN.trim_end();
        format!("$ {command}\n{}", if is_shown { &printed } else { NOT_SHOWN })
    };
    block.strip_prefix("$ ").unwrap().split("\n$ ").map(with_output).collect()
}

/// Both streams of a shell command, as a terminal would show them.
fn run(sandbox: &Sandbox, command: &str) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_koga")).parent().unwrap();
    let mut shell = Command::new("bash");
    shell.args(["-o", "pipefail", "-c", &format!("exec 2>&1; {command}")]);
    shell.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()));
    sandbox.isolate(shell.current_dir(sandbox.path("")).env_remove("KOGA_DATASET"));
    let printed = Output::of(&mut shell).exits(0).stdout;
    printed.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}
