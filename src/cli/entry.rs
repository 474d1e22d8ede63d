//! The command line as a whole, and its exit codes.

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::commands::{
    analyze, cards, changes, classify, compact, diff, dismiss, engine, explain, export, fetch,
    history, import, index, manual, migrate, mix, motifs, night, players, promote, remove, review,
    run, runs, serve, snapshot, status, verify, xray,
};
use super::context::{Context, Usage};
use super::logging::Verbosity;

use crate::analysis::PipelineError;
use crate::cli::flags;
use crate::engine::EngineError;
use crate::engine::install::InstallError;
use crate::report::{AmbiguousPlayer, NotFound, UnknownPlayer};
use crate::stages::classify::Refusal;
use crate::stages::dismiss::NothingToDismiss;
use crate::stages::{Interrupted, note};
use crate::store::{FeedError, StoreError};

/// Batch chess analysis: games in, Blunders and Tactics tabs out
#[derive(Parser)]
#[command(
    name = "koga",
    version,
    after_help = "Example:\n  koga run games.pgn && koga cards blunders"
)]
pub(super) struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
    #[command(flatten)]
    verbosity: Verbosity,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::RunCommand>),
    Import(import::ImportCommand),
    Fetch(fetch::FetchCommand),
    Analyze(analyze::AnalyzeCommand),
    Classify(classify::ClassifyCommand),
    Cards(cards::CardsCommand),
    Review(review::ReviewCommand),
    Explain(explain::ExplainCommand),
    Dismiss(dismiss::DismissCommand),
    Xray(xray::XrayCommand),
    Serve(serve::ServeCommand),
    Export(export::ExportCommand),
    Changes(changes::ChangesCommand),
    Status(status::StatusCommand),
    Night(night::NightCommand),
    History(history::HistoryCommand),
    Runs(runs::RunsCommand),
    Diff(diff::DiffCommand),
    Promote(promote::PromoteCommand),
    Mix(mix::MixCommand),
    Players(players::PlayersCommand),
    Remove(remove::RemoveCommand),
    Index(index::IndexCommand),
    Compact(compact::CompactCommand),
    Verify(verify::VerifyCommand),
    Snapshot(snapshot::SnapshotCommand),
    Migrate(migrate::MigrateCommand),
    Engine(engine::EngineCommand),
    Motifs(motifs::MotifsCommand),
    Completions(manual::CompletionsCommand),
    Man(manual::ManCommand),
}

/// Runs the `koga` command with the process's arguments.
pub fn main() -> ExitCode {
    ExitCode::from(main_with(std::env::args_os().collect()))
}

/// Runs the `koga` command, and returns its exit code. The first argument is the program's name.
pub fn main_with(arguments: Vec<OsString>) -> u8 {
    let Err(error) = dispatch(parse(arguments)) else { return 0 };
    // A reader such as `head` that has seen enough is no failure.
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return 0;
    }
    note(&format!("koga: {error:#}"));
    exit_code(&error)
}

fn parse(arguments: Vec<OsString>) -> Cli {
    let matches = Cli::command().get_matches_from(&arguments);
    flags::refuse_empty_values(&Cli::command(), &matches).unwrap_or_else(|error| error.exit());
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    cli.context.is_dataset_named =
        matches.value_source("dataset") == Some(ValueSource::CommandLine);
    cli.context.program = arguments.first().map(|name| name.to_string_lossy().into_owned());
    cli
}

fn dispatch(Cli { command, context, verbosity }: Cli) -> Result<()> {
    verbosity.start_logging();
    match command {
        Command::Run(args) => args.run(&context),
        Command::Import(args) => args.run(&context),
        Command::Fetch(args) => args.run(&context),
        Command::Analyze(args) => args.run(&context),
        Command::Classify(args) => args.run(&context),
        Command::Cards(args) => args.run(&context),
        Command::Review(args) => args.run(&context),
        Command::Explain(args) => args.run(&context),
        Command::Dismiss(args) => args.run(&context),
        Command::Xray(args) => args.run(&context),
        Command::Serve(args) => args.run(&context),
        Command::Export(args) => args.run(&context),
        Command::Changes(args) => args.run(&context),
        Command::Status(args) => args.run(&context),
        Command::Night(args) => args.run(&context),
        Command::History(args) => args.run(&context),
        Command::Runs(args) => args.run(&context),
        Command::Diff(args) => args.run(&context),
        Command::Promote(args) => args.run(&context),
        Command::Mix(args) => args.run(&context),
        Command::Players(args) => args.run(&context),
        Command::Remove(args) => args.run(&context),
        Command::Index(args) => args.run(&context),
        Command::Compact(args) => args.run(&context),
        Command::Verify(args) => args.run(&context),
        Command::Snapshot(args) => args.run(&context),
        Command::Migrate(args) => args.run(&context),
        Command::Engine(args) => args.run(&context),
        Command::Motifs(args) => args.run(),
        Command::Completions(args) => args.run(Cli::command()),
        Command::Man(args) => args.run(Cli::command()),
    }
}

fn exit_code(error: &anyhow::Error) -> u8 {
    let is_usage = error.is::<Usage>()
        || error.is::<Refusal>()
        || error.is::<NotFound>()
        || error.is::<NothingToDismiss>()
        || error.is::<UnknownPlayer>()
        || error.is::<AmbiguousPlayer>()
        || error.is::<PipelineError>()
        || error
            .downcast_ref()
            .is_some_and(|e: &EngineError| !matches!(e, EngineError::Changed { .. }))
        || matches!(
            error.downcast_ref(),
            Some(StoreError::NoDataset(_) | StoreError::BadSnapshotTarget { .. })
        );
    if error.is::<Interrupted>() || matches!(error.downcast_ref(), Some(InstallError::Interrupted))
    {
        130
    } else if matches!(error.downcast_ref(), Some(FeedError::StartAgain)) {
        3
    } else if is_usage {
        2
    } else {
        1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_are_consistent_and_every_command_has_an_example() {
        Cli::command().debug_assert();
        assert_has_example(&Cli::command(), "koga");
    }

    fn assert_has_example(command: &clap::Command, words: &str) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        assert!(help.contains(words), "{words}");
        for inner in command.get_subcommands() {
            assert_has_example(inner, &format!("{words} {}", inner.get_name()));
        }
    }
}
