//! The commands of the three guides work, and print what the pages show. The manual's links lead somewhere.
//!
//! They run in the page's order, in one folder. Output is shown only where it does not depend on the
//! engine. Elsewhere the page has `...`, and the command must only succeed.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::support::{DAY, Output, SAMPLE, Sandbox, Sites, lichess_game};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const FENCE: &str = "```console\n";
const NOT_SHOWN: &str = "...\n";

#[test]
fn the_players_guide_is_up_to_date() {
    follow("player.md", &Sandbox::new(), &Sites::new());
}

#[test]
fn the_researchers_guide_is_up_to_date() {
    follow("researcher.md", &Sandbox::new(), &Sites::new());
}

#[test]
fn the_operators_guide_is_up_to_date() {
    let (sandbox, sites) = (Sandbox::new(), Sites::new());
    let games = [("ann", "ann00000", 0), ("ann", "ann00001", DAY), ("cat", "cat00000", 0)];
    sites.play(games.map(|(user, id, after)| lichess_game(user, id, after)));
    sites.archive("bob", "2025/01", [1]);
    let night = include_str!("../../pipelines/nightly/night.toml");
    sandbox.write("night.toml", night.replace("#nodes = 100_000", "nodes = 3000"));
    follow("operator.md", &sandbox, &sites);
}

#[test]
fn every_link_of_the_manual_leads_to_a_file_and_a_heading() {
    let anchor = |line: &str| {
        let words = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
        Some(words.replace(' ', "-").replace(|own: char| !own.is_alphanumeric() && own != '-', ""))
    };
    let folders =
        ["", "docs", "data"].map(|name| fs::read_dir(Path::new(ROOT).join(name)).unwrap());
    let pages = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut links = 0;
    for page in pages.filter(|path| path.extension().is_some_and(|own| own == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|own| !own.starts_with("https://")) {
            let (file, heading) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                fs::read_to_string(&path)
                    .unwrap()
                    .lines()
                    .filter_map(anchor)
                    .any(|own| own == heading)
            };
            assert!(path.exists() && (heading.is_empty() || has_heading()), "{page:?}: {target}");
            links += 1;
        }
    }
    assert!(links > 50);
}

fn follow(name: &str, sandbox: &Sandbox, sites: &Sites) {
    sandbox.write("sample.pgn", SAMPLE);
    let path = format!("{ROOT}/docs/{name}");
    let page = fs::read_to_string(&path).unwrap();
    let (introduction, rest) = page.split_once(FENCE).unwrap();
    let mut fresh = introduction.to_owned();
    for part in rest.split(FENCE) {
        let (block, prose) = part.split_once("```\n").unwrap();
        fresh += &format!("{FENCE}{}```\n{prose}", run_block(sandbox, sites, block));
    }
    if env::var_os("KOGA_UPDATE_DOCS").is_some() {
        fs::write(&path, &fresh).unwrap();
    }
    let page = fs::read_to_string(&path).unwrap();
    assert!(
        page == fresh,
        "docs/{name} is out of date; run `KOGA_UPDATE_DOCS=1 scripts/test up_to_date`\n{:#?}",
        page.lines().zip(fresh.lines()).find(|(shown, printed)| shown != printed)
    );
}

/// The block's commands, each followed by what it prints now.
fn run_block(sandbox: &Sandbox, sites: &Sites, block: &str) -> String {
    let with_output = |step: &str| {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let printed = run(sandbox, sites, command);
        let is_shown = shown.trim_end() != NOT_SHOWN.trim_end();
        format!("$ {command}\n{}", if is_shown { &printed } else { NOT_SHOWN })
    };
    block.strip_prefix("$ ").unwrap().split("\n$ ").map(with_output).collect()
}

/// Both streams of a shell command, as a terminal would show them.
fn run(sandbox: &Sandbox, sites: &Sites, command: &str) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_koga")).parent().unwrap();
    let mut shell = sites.serve(Command::new("bash"));
    shell.args(["-o", "pipefail", "-c", &format!("exec 2>&1; {command}")]);
    shell.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()));
    sandbox.isolate(shell.current_dir(sandbox.path("")).env_remove("KOGA_DATASET"));
    let printed = Output::of(&mut shell).exits(0).stdout;
    printed.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}
