//! docs/commands.md is written from the definitions of the flags, and tested against them.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use clap::{Arg, Command, CommandFactory, Parser};

use super::entry::Cli;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/commands.md");
const MARKER: &str = "<!-- The rest of this page is generated from the flags. -->\n";

#[test]
fn the_command_reference_is_up_to_date() {
    let page = fs::read_to_string(PAGE).unwrap();
    let (introduction, _) = page.split_once(MARKER).unwrap();
    let fresh = format!("{introduction}{MARKER}{}", reference());
    if env::var_os("KOGA_UPDATE_DOCS").is_some() {
        fs::write(PAGE, &fresh).unwrap();
    }
    assert!(
        fs::read_to_string(PAGE).unwrap() == fresh,
        "docs/commands.md is out of date; run `KOGA_UPDATE_DOCS=1 scripts/test up_to_date`"
    );
}

/// The guides show these without running them, as they need a site, a cluster or a lot of time.
#[test]
fn each_command_that_the_manual_only_shows_has_valid_flags() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().unwrap() == "md" && path != Path::new(PAGE));
    let text: String = pages
        .chain([root.join("README.md")])
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    let blocks =
        text.split("```sh\n").skip(1).flat_map(|rest| rest.split("```").next().unwrap().lines());
    let commands = Vec::from_iter(blocks.filter(|line| line.starts_with("koga ")));
    assert!(commands.len() > 10);
    for command in commands {
        let parsed = Cli::try_parse_from(command.split(" #").next().unwrap().split_whitespace());
        assert!(parsed.is_ok(), "{command}: {}", parsed.err().unwrap());
    }
}

/// A flag as it is typed, and its meaning.
type Flag = (String, String);

fn reference() -> String {
    let mut koga = Cli::command().disable_help_subcommand(true);
    koga.build();
    let commands = descendants(&koga);
    let mut uses = BTreeMap::<&Flag, usize>::new();
    commands.iter().flat_map(|own| &own.1).for_each(|flag| *uses.entry(flag).or_default() += 1);
    // Of a flag's several meanings, only the commonest can go by its name alone.
    let mut by_use =
        Vec::from_iter(uses.into_iter().filter(|own| own.1 > 1 && own.0.0.starts_with('-')));
    by_use.sort_by_key(|&(_, commands)| commands);
    let shared = BTreeMap::from_iter(by_use.into_iter().map(|(flag, _)| (name(flag), flag)));

    let global = Vec::from_iter(koga.get_arguments().filter(|arg| arg.is_global_set()).map(flag));
    let mut page = format!("\n## Flags of every command\n{}", flag_table(&global));
    page.extend(commands.iter().map(|(command, flags)| section(command, flags, &shared)));
    page + "\n## Shared flags\n" + &flag_table(shared.into_values())
}

/// Each command under `parent`, with the flags that it does not inherit.
fn descendants(parent: &Command) -> Vec<(&Command, Vec<Flag>)> {
    let is_inherited = |arg: &Arg| {
        arg.is_global_set() && parent.get_arguments().any(|own| own.get_id() == arg.get_id())
    };
    let is_listed = |arg: &&Arg| !is_inherited(arg) && !arg.is_hide_set() && arg.get_id() != "help";
    let mut all = Vec::new();
    for command in parent.get_subcommands() {
        all.push((command, command.get_arguments().filter(is_listed).map(flag).collect()));
        all.extend(descendants(command));
    }
    all
}

fn section(command: &Command, flags: &[Flag], shared: &BTreeMap<&str, &Flag>) -> String {
    let about = command.get_long_about().or(command.get_about()).unwrap().to_string();
    let about = escaped(about.trim_end_matches('.')).replacen("\n\n", ".\n\n", 1);
    let (common, own): (Vec<&Flag>, Vec<&Flag>) =
        flags.iter().partition(|flag| shared.get(name(flag)) == Some(flag));
    let mut text =
        format!("\n## {}\n\n{about}.\n{}", command.get_bin_name().unwrap(), flag_table(own));
    if !common.is_empty() {
        let names = Vec::from_iter(common.iter().map(|flag| format!("`{}`", name(flag))));
        text += &format!("\n[Shared](#shared-flags): {}\n", names.join(", "));
    }
    let after_help = command.get_after_help().unwrap().to_string();
    for paragraph in after_help.split("\n\n") {
        text += &match paragraph.split_once(":\n  ") {
            Some((_, lines)) => format!("\n```sh\n{}\n```\n", lines.replace("\n  ", "\n")),
            None => format!("\n{}\n", escaped(paragraph)),
        };
    }
    text
}

fn flag(arg: &Arg) -> Flag {
    let short = arg.get_short().map(|short| format!("-{short}, ")).unwrap_or_default();
    (format!("{short}{arg}").replace('|', "\\|"), meaning(arg))
}

/// Such as `--output`.
fn name((typed, _): &Flag) -> &str {
    typed.split(' ').find(|word| word.starts_with("--")).unwrap_or(typed)
}

fn flag_table<'a>(flags: impl IntoIterator<Item = &'a Flag>) -> String {
    let rows: String =
        flags.into_iter().map(|(typed, meaning)| format!("| `{typed}` | {meaning} |\n")).collect();
    if rows.is_empty() { rows } else { format!("\n| argument | meaning |\n|---|---|\n{rows}") }
}

/// A flag's help, then its values, its default and its environment variable.
fn meaning(arg: &Arg) -> String {
    let help = arg.get_long_help().or(arg.get_help());
    let mut parts = Vec::from_iter(help.map(|help| escaped(&help.to_string()).replace('\n', " ")));
    if arg.get_action().takes_values() {
        let values = arg.get_possible_values().into_iter().map(|value| match value.get_help() {
            Some(help) => format!("`{}` ({})", value.get_name(), escaped(&help.to_string())),
            None => format!("`{}`", value.get_name()),
        });
        let values: Vec<_> = values.collect();
        parts.extend((!values.is_empty()).then(|| format!("[values: {}]", values.join(", "))));
        let defaults = arg.get_default_values().iter();
        parts.extend(defaults.map(|value| format!("[default: {}]", value.display())));
    }
    parts.extend(arg.get_env().map(|name| format!("[env: {}]", name.display())));
    parts.join(" ")
}

/// Plain text as Markdown.
fn escaped(text: &str) -> String {
    text.replace('|', "\\|").replace('<', "\\<").replace('*', "\\*")
}
