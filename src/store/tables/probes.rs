//! One file of the `probes` table. It lies beside the file of `evals` for the same analysis and batch.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use shakmaty::uci::UciMove;

use crate::chess::{Eval, GameEvals, GameId, Probe, Wdl};
use crate::store::disk::cell::Cell;
use crate::store::disk::row::row;

row! {
    pub struct ProbeRow {
        pub game_id: GameId,
        pub analysis: CompactString,
        pub ply: i32,
        pub path: Vec<UciMove>,
        pub cp: Option<i32>,
        pub mate: Option<i32>,
        pub tablebase: Option<Wdl>,
        pub line: Option<Vec<UciMove>>,
        pub depth: Option<u16>,
        pub nodes: u64,
    }
}

impl ProbeRow {
    pub fn of_game(game_id: &GameId, evals: &GameEvals) -> Vec<ProbeRow> {
        let positions = evals.positions.iter().zip(0..);
        let probes = positions.flat_map(|(own, ply)| own.probes.iter().map(move |p| (ply, p)));
        let row = |(ply, probe): (i32, &Probe)| ProbeRow {
            game_id: game_id.clone(),
            analysis: evals.analysis.clone(),
            ply,
            path: probe.path.clone(),
            cp: probe.eval.cp(),
            mate: probe.eval.mate(),
            tablebase: probe.eval.tablebase(),
            line: Some(probe.line.clone()).filter(|line| !line.is_empty()),
            depth: probe.depth,
            nodes: probe.nodes,
        };
        probes.map(row).collect()
    }

    /// Adds the probe to its position among `evals`.
    pub fn add_to(self, evals: &mut GameEvals) {
        let ProbeRow { ply, path, cp, mate, tablebase, line, depth, nodes, .. } = self;
        let position = usize::try_from(ply).ok().and_then(|ply| evals.positions.get_mut(ply));
        if let Some((position, eval)) = position.zip(Eval::from_columns(cp, mate, tablebase)) {
            position.probes.push(Probe {
                path,
                eval,
                line: line.unwrap_or_default(),
                depth,
                nodes,
            });
        }
    }
}

/// A probe as the logs of `analyze` hold it: the columns of its row from `ply` on.
#[derive(Serialize, Deserialize)]
pub struct LoggedProbe(i32, Json, Option<i32>, Option<i32>, Json, Json, Option<u16>, u64);

impl From<ProbeRow> for LoggedProbe {
    fn from(row: ProbeRow) -> LoggedProbe {
        let (path, line) = (Cell::to_json(&row.path), Cell::to_json(&row.line));
        let tablebase = Cell::to_json(&row.tablebase);
        LoggedProbe(row.ply, path, row.cp, row.mate, tablebase, line, row.depth, row.nodes)
    }
}

impl LoggedProbe {
    /// Adds the probe to its position among `evals`. `None` if it cannot be read.
    pub fn add_to(self, evals: &mut GameEvals) -> Option<()> {
        let LoggedProbe(ply, path, cp, mate, tablebase, line, depth, nodes) = self;
        let (path, line) = (Cell::from_json(&path)?, Cell::from_json(&line)?);
        let (game_id, analysis, tablebase) =
            (GameId::default(), "".into(), Cell::from_json(&tablebase)?);
        ProbeRow { game_id, analysis, ply, path, cp, mate, tablebase, line, depth, nodes }
            .add_to(evals);
        Some(())
    }
}
