//! docs/commands.md is written from the definitions of the flags, and tested against them.

use std::fmt::Write;
use std::{env, fs};

use clap::{Arg, Command, CommandFactory};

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

fn reference() -> String {
    let mut koga = Cli::command().disable_help_subcommand(true);
    koga.build();
    let mut page = "\n| command | what it does |\n|---|---|\n".to_owned();
    for command in koga.get_subcommands() {
        let (name, about) = (command.get_name(), command.get_about().unwrap().to_string());
        writeln!(page, "| [`{name}`](#koga-{name}) | {} |", escaped(&about)).unwrap();
    }
    page += "\n## Flags of every command\n";
    page += &flag_table(koga.get_arguments().filter(|arg| arg.is_global_set()));
    for command in koga.get_subcommands() {
        page += &section(command, &koga);
    }
    page
}

/// A command and its subcommands, without the flags that it inherits from `parent`.
fn section(command: &Command, parent: &Command) -> String {
    let about = command.get_long_about().or(command.get_about()).unwrap().to_string();
    let about = escaped(about.trim_end_matches('.')).replacen("\n\n", ".\n\n", 1);
    let usage = command.clone().render_usage().to_string();
    let usage: Vec<_> = usage.trim_start_matches("Usage:").lines().map(str::trim).collect();
    let (name, usage) = (command.get_bin_name().unwrap(), usage.join("\n"));
    let mut text = format!("\n## {name}\n\n{about}.\n\n```\n{usage}\n```\n");

    let is_inherited = |arg: &Arg| {
        arg.is_global_set() && parent.get_arguments().any(|own| own.get_id() == arg.get_id())
    };
    let is_listed = |arg: &&Arg| !is_inherited(arg) && !arg.is_hide_set() && arg.get_id() != "help";
    text += &flag_table(command.get_arguments().filter(is_listed));

    let after_help = command.get_after_help().unwrap().to_string();
    for paragraph in after_help.split("\n\n") {
        text += &match paragraph.split_once(":\n  ") {
            Some((title, lines)) => {
                format!("\n{title}:\n\n```sh\n{}\n```\n", lines.replace("\n  ", "\n"))
            }
            None => format!("\n{}\n", escaped(paragraph)),
        };
    }
    text.extend(command.get_subcommands().map(|inner| section(inner, command)));
    text
}

fn flag_table<'a>(args: impl Iterator<Item = &'a Arg>) -> String {
    let row = |arg: &Arg| {
        let short = arg.get_short().map(|short| format!("-{short}, ")).unwrap_or_default();
        let flag = format!("{short}{arg}").replace('|', "\\|");
        format!("| `{flag}` | {} |\n", meaning(arg))
    };
    let rows: String = args.map(row).collect();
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
