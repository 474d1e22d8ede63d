//! Queries through DuckDB. Python takes longer to start than a query does, so the tests share it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::Mutex;

use serde_json::{Value, json};

use super::python;

/// Each of them ends with its input, when the tests do.
static IDLE: Mutex<Vec<Child>> = Mutex::new(Vec::new());

pub fn query(dataset: &Path, query: &str) -> Result<Vec<Value>, String> {
    let idle = IDLE.lock().unwrap().pop();
    let mut process = idle.unwrap_or_else(start);
    writeln!(process.stdin.as_mut().unwrap(), "{}", json!([dataset, query])).unwrap();
    let mut answer = String::new();
    BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
    let answer = serde_json::from_str(&answer).unwrap();
    IDLE.lock().unwrap().push(process);
    answer
}

fn start() -> Child {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/support/query.py");
    python().arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}
