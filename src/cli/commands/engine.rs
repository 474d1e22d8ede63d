//! `koga engine`.

use anyhow::Result;
use nix::sys::resource::{UsageWho, getrusage};
use serde_json::json;

use super::engine_install::EngineInstallArgs;
use crate::analysis::{Checkup, Pipeline, check_up};
use crate::cli::context::Context;
use crate::cli::flags::engine::{EngineFlags, EngineProgram};
use crate::engine::{Build, EngineSpec};
use crate::words::number;

const SLOW_BUILD: &str = "This Stockfish is a generic build, and your processor can run a faster one. \
    `koga engine install` gets it.";
const NO_REPEAT: &str = "This engine does not repeat its own searches exactly, so the same game can \
    get other evals another time, and koga knows the engine only by its name and settings.";

/// Show the engine that would be used, with its build, speed and memory
#[derive(Debug, clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
#[command(after_help = "Example:\n  koga engine --syzygy tables --json")]
pub struct EngineCommand {
    #[command(subcommand)]
    action: Option<EngineAction>,
    #[command(flatten)]
    program: EngineProgram,
    /// The pipeline whose engine settings and hash size apply
    #[arg(long, value_name = "NAME|FILE", default_value = "standard")]
    pipeline: String,
    #[command(flatten)]
    flags: EngineFlags,
}

#[derive(Debug, clap::Subcommand)]
enum EngineAction {
    Install(EngineInstallArgs),
}

impl EngineCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        if let Some(EngineAction::Install(install)) = self.action {
            return install.run(context);
        }
        let search = self.flags.apply_to(Pipeline::load(&self.pipeline)?)?;
        let spec = self.program.spec(&search)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let checkup = runtime.block_on(check_up(&spec, search.pipeline.hash_mb()))?;
        let memory_mb = peak_memory_of_children_mb()?;
        context.print(describe(&spec, &checkup, memory_mb), || {
            json!({
                "name": checkup.name,
                "path": spec.path.to_string_lossy(),
                "build": checkup.build.as_ref().map(|build| &build.0),
                "generic_build": checkup.build.as_ref().is_some_and(Build::is_needlessly_slow),
                "signature": checkup.signature,
                "nodes_per_second": checkup.nodes_per_second.round(),
                "memory_mb": memory_mb,
                "settings": spec.settings,
                "offered_options": checkup.options,
            })
        })
    }
}

/// What the user should know about an engine before it searches.
pub fn advice(checkup: &Checkup) -> impl Iterator<Item = &'static str> {
    let is_slow = checkup.build.as_ref().is_some_and(Build::is_needlessly_slow);
    is_slow
        .then_some(SLOW_BUILD)
        .into_iter()
        .chain(checkup.signature.is_none().then_some(NO_REPEAT))
}

fn describe(spec: &EngineSpec, checkup: &Checkup, memory_mb: u64) -> String {
    let settings = &spec.settings;
    let options = settings.options.iter().map(|(name, value)| format!("{name}={value}"));
    let rows = [
        ("Engine", checkup.name.clone()),
        ("Program", spec.path.display().to_string()),
        ("Arguments", settings.arguments.join(" ")),
        ("Options", options.collect::<Vec<_>>().join(", ")),
        ("Tablebases", settings.tablebases.clone().unwrap_or_default()),
        ("Build", checkup.build.clone().map(|build| build.0).unwrap_or_default()),
        ("Signature", checkup.signature.clone().unwrap_or_default()),
        ("Speed", format!("{} nodes a second", number(checkup.nodes_per_second as u64))),
        ("Memory", format!("{} MB for each worker", number(memory_mb))),
    ];
    let rows = rows.into_iter().filter(|(_, value)| !value.is_empty());
    let lines = rows.map(|(label, value)| format!("{label:<11}{value}"));
    lines.chain(advice(checkup).map(str::to_owned)).collect::<Vec<_>>().join("\n")
}

/// The most memory that any process which koga started and waited for has held.
fn peak_memory_of_children_mb() -> Result<u64> {
    let bytes_per_unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let peak = u64::try_from(getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss())?;
    Ok((peak * bytes_per_unit).div_ceil(1 << 20))
}
