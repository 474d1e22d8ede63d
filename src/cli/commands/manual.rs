//! `koga completions` and `koga man`, both made from the definitions of the flags.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Command;
use clap_complete::Shell;

use crate::cli::overwrite::check_outside_datasets;

/// Print the script with which a shell completes koga's commands and flags
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  source <(koga completions bash)")]
pub struct CompletionsCommand {
    /// The shell that will read the script
    shell: Shell,
}

impl CompletionsCommand {
    pub fn run(self, mut koga: Command) -> Result<()> {
        // The generator panics when it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut koga, "koga", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}

/// Print the man page, or write one for every command
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga man --output ~/.local/share/man/man1 && man koga-cards")]
pub struct ManCommand {
    /// The folder for koga.1, koga-run.1 and the rest
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl ManCommand {
    pub fn run(self, koga: Command) -> Result<()> {
        let Some(folder) = self.output else {
            return Ok(clap_mangen::Man::new(koga).render(&mut io::stdout())?);
        };
        check_outside_datasets(&folder)?;
        let written =
            fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(koga, &folder));
        written.with_context(|| format!("cannot write to {}", folder.display()))
    }
}
