//! An input as chunks of games: one thread cuts it into records, and another has rayon parse them.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use compact_str::CompactString;
use rayon::prelude::*;
use shakmaty::ByColor;

use super::provenance::Opener;
use crate::chess::time_control::TimeDoubt;
use crate::filter::{Condition, GameFacts, GameFilter};
use crate::ingest::{InputError, Parsed, Record, Records, Reject, RejectKind};
use crate::store::Arrival;

const CHUNK_GAMES: usize = 256;
const CHUNK_BYTES: usize = 2 << 20;

/// How games are read. The default takes them all, and rejects those with a mistake.
#[derive(Debug, Clone, Default)]
pub struct ImportSettings {
    pub filter: GameFilter,
    /// Stop after this many chosen games that could be read.
    pub limit: Option<u64>,
    pub keep_legal_prefix: bool,
    /// Whether it is an error for a file in an archive to hold no games.
    pub skip_nothing: bool,
    /// Whether rejects stay out of their table, because a later fetch brings the same games.
    pub unlisted_rejects: bool,
}

/// What became of one record.
#[expect(clippy::large_enum_variant, reason = "most are games, and a box for each costs time")]
pub enum Read {
    /// A game, any doubt about its time control, and the mistake at which it was cut short, if any.
    Game(Arrival, Option<TimeDoubt>, Option<Box<Reject>>),
    LeftOut(Condition, ByColor<Option<CompactString>>),
    Rejected(Box<Reject>),
    /// Rejected, though only its last move is illegal.
    BadLastMove(Box<Reject>),
}

/// What became of a record, with the name of the file that it is from.
pub type ReadFrom = (Arc<str>, Read);

pub struct Chunk<T> {
    pub games: Vec<T>,
    pub bytes_read: u64,
    /// Set on an input's last chunk: whether it was read to its end.
    pub end: Option<Result<(), InputError>>,
}

/// The threads are never joined: one may be blocked on a pipe when the user asks for a stop.
pub(super) fn read_in_background(
    open: Opener,
    settings: ImportSettings,
) -> Receiver<Chunk<ReadFrom>> {
    let (cut, to_parse) = mpsc::sync_channel(2);
    thread::spawn(move || match open() {
        Ok(records) if settings.skip_nothing => send_chunks(records.skipping_nothing(), &cut),
        Ok(records) => send_chunks(records, &cut),
        Err(error) => {
            let _ = cut.send(Chunk { games: Vec::new(), bytes_read: 0, end: Some(Err(error)) });
        }
    });
    let (parsed, chunks) = mpsc::sync_channel(2);
    thread::spawn(move || {
        for Chunk { games, bytes_read, end } in to_parse {
            let games = games
                .par_iter()
                .map(|record| (record.file().clone(), read(record, &settings)))
                .collect();
            if parsed.send(Chunk { games, bytes_read, end }).is_err() {
                break;
            }
        }
    });
    chunks
}

fn send_chunks(mut records: Records, sender: &SyncSender<Chunk<Record>>) {
    loop {
        let (mut games, mut bytes, mut end) = (Vec::new(), 0, None);
        while end.is_none() && games.len() < CHUNK_GAMES && bytes < CHUNK_BYTES {
            match records.next().transpose() {
                Ok(Some(record)) => {
                    bytes += record.size();
                    games.push(record);
                }
                last => end = Some(last.map(drop)),
            }
        }
        let is_last = end.is_some();
        if sender.send(Chunk { games, bytes_read: records.bytes_read(), end }).is_err() || is_last {
            return;
        }
    }
}

fn read(record: &Record, settings: &ImportSettings) -> Read {
    if !settings.filter.admits_all()
        && let Some(preview) = record.preview()
    {
        let (has_evals, fingerprint) = (Some(preview.has_evals), Some(preview.fingerprint));
        let facts = GameFacts { has_evals, fingerprint, ..GameFacts::from(&preview.game) };
        let unmet = settings.filter.unmet_conditions(&facts).next();
        if let Some(condition) = unmet {
            return Read::LeftOut(condition, preview.game.players.map(|player| player.name));
        }
    }
    let taken = |Parsed { game, evals, time_doubt }, mistake| {
        let evals = Option::map(evals, Into::into);
        Read::Game(Arrival { game, evals, line: record.line() }, time_doubt, mistake)
    };
    let reject = match record.parse() {
        Ok(parsed) => return taken(parsed, None),
        Err(reject) => reject,
    };
    let mistyped = matches!(reject.kind, RejectKind::IllegalMove | RejectKind::Syntax);
    match (settings.keep_legal_prefix && mistyped).then(|| record.parse_legal_prefix()).flatten() {
        Some((parsed, mistake)) => taken(parsed, Some(mistake)),
        None if reject.kind == RejectKind::IllegalMove && record.ends_in_illegal_move() => {
            Read::BadLastMove(reject)
        }
        None => Read::Rejected(reject),
    }
}
