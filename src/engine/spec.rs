//! All that is needed to start an engine and to know how long to wait for it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;

use super::{EngineSettings, Tablebases, TimeSlice};

/// The time allowed for any answer, on top of the time for a search's nodes.
const BASE_WAIT: Duration = Duration::from_secs(15);
/// A search that is this many times slower than the engine's measured speed is taken to hang. The
/// margin is wide, because the speed is measured once, before the other workers start.
const SLOWDOWN: f64 = 50.0;
/// The nodes a second that stand in for an engine's speed until it is measured.
const UNMEASURED_SPEED: f64 = 1_000.0;

#[derive(Debug, Clone)]
pub struct EngineSpec {
    pub path: PathBuf,
    pub settings: EngineSettings,
    pub tablebases: Option<Arc<Tablebases>>,
    /// Replaces every deadline.
    pub timeout: Option<Duration>,
    /// Lets the engine run for only a part of the time.
    pub slice: Option<TimeSlice>,
    /// While this is true, no search begins.
    pub paused: Option<watch::Receiver<bool>>,
    /// The engine's speed, once it is measured.
    pub nodes_per_second: Option<f64>,
}

impl EngineSpec {
    /// The program at `path`, with no arguments and its default options.
    pub fn new(path: PathBuf) -> EngineSpec {
        EngineSpec {
            path,
            settings: EngineSettings::default(),
            tablebases: None,
            timeout: None,
            slice: None,
            paused: None,
            nodes_per_second: None,
        }
    }

    pub(super) async fn wait_while_paused(&mut self) {
        if let Some(paused) = &mut self.paused {
            // With the sender gone, nobody could end the pause.
            let _ = paused.wait_for(|paused| !paused).await;
        }
    }

    /// How long to wait for an answer that takes a search of `nodes`.
    pub(super) fn deadline(&self, nodes: u64) -> Duration {
        let expected = nodes as f64 / self.nodes_per_second.unwrap_or(UNMEASURED_SPEED);
        let searching = Duration::try_from_secs_f64(SLOWDOWN * expected).unwrap_or(Duration::MAX);
        let held_back = self.slice.map_or(1, TimeSlice::slowdown);
        self.timeout.unwrap_or(BASE_WAIT.saturating_add(searching).saturating_mul(held_back))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deadline_follows_the_measured_speed() {
        let seconds = |speed| {
            let spec = EngineSpec { nodes_per_second: Some(speed), ..EngineSpec::new("a".into()) };
            spec.deadline(100_000).as_secs()
        };
        assert_eq!([1e6, 1e3].map(seconds), [20, 5_015]);
    }
}
