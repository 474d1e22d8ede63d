//! The compiled part of the Python package. Results cross over as JSON, which `koga/` turns into
//! typed objects.

use std::ffi::OsString;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

// As in the `koga` binary: the system's allocator is slow to free on another thread.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pyo3::create_exception!(
    koga,
    KogaError,
    PyValueError,
    "Input that cannot be used. The message names the place and the cause."
);

/// The fields of the package's `Eval`.
#[derive(FromPyObject)]
struct EvalFields {
    cp: Option<i32>,
    mate: Option<i32>,
    tablebase: Option<String>,
    line: Option<String>,
    fair_line: Option<bool>,
    other_moves: Option<String>,
    probes: Vec<(String, EvalFields)>,
}

impl EvalFields {
    fn to_eval(&self, ply: usize) -> PyResult<koga::Eval> {
        let refuse = |why| Err(KogaError::new_err(format!("eval {ply}: {why}")));
        let eval = match (self.cp, self.mate, self.tablebase.as_deref()) {
            (Some(_), Some(_), _) => return refuse("it has both `cp` and `mate`"),
            (_, Some(moves), _) => koga::Eval::mate(moves),
            (.., Some("win")) => koga::Eval::tablebase(1),
            (.., Some("draw")) => koga::Eval::tablebase(0),
            (.., Some("loss")) => koga::Eval::tablebase(-1),
            (.., Some(_)) => return refuse("`tablebase` must be win, draw or loss"),
            (Some(cp), ..) => koga::Eval::cp(cp),
            (None, ..) => koga::Eval::unknown(),
        };
        let line = self.line.as_deref().unwrap_or_default();
        let mut eval = eval.with_other_moves(self.other_moves.as_deref().unwrap_or_default());
        for (path, result) in &self.probes {
            eval = eval.with_probe(path, result.to_eval(ply)?);
        }
        Ok(if self.fair_line == Some(true) {
            eval.with_fair_line(line)
        } else {
            eval.with_line(line)
        })
    }
}

fn raise(error: impl ToString) -> PyErr {
    KogaError::new_err(error.to_string())
}

fn json(result: Result<impl serde::Serialize, koga::Error>) -> PyResult<String> {
    serde_json::to_string(&result.map_err(raise)?).map_err(raise)
}

#[pyfunction]
fn classify(
    py: Python,
    pgn: &str,
    evals: Option<Vec<EvalFields>>,
    rules: &str,
) -> PyResult<String> {
    let game = koga::Game::from_pgn(pgn).map_err(raise)?;
    let rules = koga::Rules::from_toml(rules).map_err(raise)?;
    let evals = match evals {
        Some(all) => all.iter().enumerate().map(|(ply, own)| own.to_eval(ply)).collect(),
        None => game
            .evals()
            .map(<[_]>::to_vec)
            .ok_or_else(|| raise("the PGN has no evals; pass `evals`")),
    }?;
    json(py.detach(|| koga::classify(&game, &evals, &rules)))
}

#[pyfunction]
fn motifs(fen: &str, line: &str) -> PyResult<String> {
    json(koga::motifs(fen, line))
}

#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| koga::main_with(arguments))
}

#[pymodule]
mod _koga {
    #[pymodule_export]
    use super::{KogaError, classify, main, motifs};
}
