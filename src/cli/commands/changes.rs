//! `koga changes`.

use std::io::{self, BufWriter, Write};
use std::thread;

use anyhow::Result;

use crate::cli::context::{Context, RunChoice};
use crate::cli::flags::players::PlayerFlags;
use crate::report::ChosenChanges;
use crate::stages::{Stop, note};
use crate::store::{CardChange, Feed, FeedCursor, FeedError};

/// Print the cards that were added, changed and removed since a cursor, as JSON lines
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Exits with 3 if you must delete your cards and start again with no cursor.\n\nExample:\n  koga changes --since 5f0c9a41d27be386"
)]
pub struct ChangesCommand {
    /// The `cursor` of the last line that you stored [default: none, so every card is added]
    #[arg(long, value_name = "CURSOR")]
    since: Option<FeedCursor>,
    /// Print at most this many changes, or all for 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    limit: usize,
    #[command(flatten)]
    run: RunChoice,
    #[command(flatten)]
    whose: PlayerFlags,
}

impl ChangesCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let dataset = context.open()?;
        let feed = Feed::of(&dataset, &self.run.open(&dataset)?.name);
        let mut printer = Printer {
            out: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
            chosen: self.whose.among_stored(&dataset)?.map(|own| ChosenChanges::new(&dataset, own)),
            cursor: self.since.unwrap_or_default(),
            left: if self.limit == 0 { usize::MAX } else { self.limit },
        };
        let mut has_waited = false;
        loop {
            let outcome = printer.print(&feed);
            printer.out.flush()?;
            match outcome {
                Err(error) if matches!(error.downcast_ref(), Some(FeedError::Busy)) => {}
                outcome => return dataset.unless_moved(outcome),
            }
            if !std::mem::replace(&mut has_waited, true) {
                note("Waiting for another koga to finish with this run's cards.");
            }
            thread::sleep(Stop::POLL * 4);
        }
    }
}

struct Printer<'a, W> {
    out: W,
    chosen: Option<ChosenChanges<'a>>,
    /// The cursor of the last line, from which another attempt goes on.
    cursor: FeedCursor,
    left: usize,
}

impl<W: Write> Printer<'_, W> {
    /// A line is held back until the next one is known, so that its cursor covers the changes of
    /// other players that come in between.
    fn print(&mut self, feed: &Feed) -> Result<()> {
        let mut held = None;
        let outcome = self.print_all_but_last(feed, &mut held);
        held.iter().try_for_each(|last| self.write(last))?;
        outcome
    }

    fn print_all_but_last(&mut self, feed: &Feed, held: &mut Option<CardChange>) -> Result<()> {
        let mut changes = feed.changes(&self.cursor)?;
        while self.left > 0
            && let Some(change) = changes.next().transpose()?
        {
            if self.chosen.as_mut().map_or(Ok(true), |chosen| chosen.admits(&change))? {
                self.left -= 1;
                held.replace(change).iter().try_for_each(|earlier| self.write(earlier))?;
            } else if let Some(held) = held {
                held.cursor = change.cursor;
            }
        }
        Ok(())
    }

    fn write(&mut self, change: &CardChange) -> io::Result<()> {
        self.out.write_all((change.json().to_string() + "\n").as_bytes())?;
        self.cursor = change.cursor.clone();
        Ok(())
    }
}
