//! A temporary folder in which koga runs, with its dataset in the default place.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::{Output, stockfish};

/// Python with DuckDB, Polars and python-chess.
pub fn python() -> Command {
    Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/python"))
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    /// A sandbox that holds `games.pgn`, not yet imported.
    pub fn with_games(pgn: &str) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write("games.pgn", pgn);
        sandbox
    }

    /// A sandbox with the sample games, analysed by `standard` and not yet classified.
    pub fn with_fixture() -> Sandbox {
        let sandbox = Sandbox::with_format_1();
        for folder in ["runs", "confirmations", "work"] {
            fs::remove_dir_all(sandbox.path("koga-data").join(folder)).unwrap();
        }
        fs::remove_file(sandbox.path("koga-data/aliases.json")).unwrap();
        sandbox
    }

    /// A sandbox with a copy of the stored dataset, which has every kind of file.
    pub fn with_format_1() -> Sandbox {
        Sandbox::with_dataset("format-1")
    }

    /// A sandbox with a copy of a dataset in `tests/fixtures`.
    pub fn with_dataset(name: &str) -> Sandbox {
        let sandbox = Sandbox::new();
        let fixture = format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
        Output::of(Command::new("cp").arg("-R").arg(fixture).arg(sandbox.path("koga-data")))
            .exits(0);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// koga with these arguments, which are split at spaces.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_koga"));
        command.args(args.split_whitespace()).current_dir(self.0.path());
        self.isolate(command.env_remove("KOGA_DATASET"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Gives a command the engine under test, and keeps it from the user's data folder and from
    /// GitHub. `engine install` refuses to run until a test gives it the address of a mock.
    pub fn isolate(&self, command: &mut Command) {
        command.env("KOGA_ENGINE", stockfish()).env("XDG_DATA_HOME", self.data_home());
        command.env("KOGA_GITHUB_URL", "a test must give its mock's address");
    }

    /// What koga takes for the user's data folder.
    pub fn data_home(&self) -> PathBuf {
        self.path("data-home")
    }

    /// Runs koga, whatever comes of it.
    pub fn attempt(&self, args: &str) -> Output {
        Output::of(&mut self.command(args))
    }

    /// Runs koga, which must succeed.
    #[track_caller]
    pub fn koga(&self, args: &str) -> Output {
        self.attempt(args).exits(0)
    }

    #[track_caller]
    pub fn json(&self, args: &str) -> Value {
        self.koga(&format!("{args} --json")).json()
    }

    /// The rows of a DuckDB query, each an object. The views are `games`, `evals`, `rejects`, the
    /// default run's `moves`, `cards` and `sides`, and another run's `RUN_moves` and so on.
    #[track_caller]
    pub fn sql(&self, query: &str) -> Vec<Value> {
        super::duckdb::query(&self.path("koga-data"), query).expect(query)
    }

    /// The number of rows in `from`, such as `moves where mark = 'blunder'`.
    #[track_caller]
    pub fn count(&self, from: &str) -> u64 {
        self.sql(&format!("select count(*) as n from {from}"))[0]["n"].as_u64().unwrap()
    }

    /// Every row of the analysis and of the default run, in a fixed order.
    #[track_caller]
    pub fn results(&self) -> Vec<Value> {
        let tables = ["evals", "moves", "cards", "sides"]
            .map(|table| format!("select to_json(t)::text as row from {table} t"));
        self.sql(&format!("{} order by row", tables.join(" union all ")))
    }
}
