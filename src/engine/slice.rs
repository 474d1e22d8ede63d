//! Holds a process to a part of every tick, so that the machine stays responsive.

use std::convert::Infallible;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::time::sleep;

/// The milliseconds of each tick in which a process may run.
#[derive(Debug, Clone, Copy)]
pub struct TimeSlice {
    millis: u32,
    first_tick: Instant,
}

impl TimeSlice {
    pub const TICK_MILLIS: u32 = 100;

    /// `None` for a whole tick or more, which holds nothing back.
    pub fn of_millis(millis: u32) -> Option<TimeSlice> {
        let slice = TimeSlice { millis: millis.max(1), first_tick: Instant::now() };
        (millis < TimeSlice::TICK_MILLIS).then_some(slice)
    }

    /// At most how many times longer the work takes.
    pub(super) fn slowdown(self) -> u32 {
        TimeSlice::TICK_MILLIS.div_ceil(self.millis)
    }

    /// Stops the group outside the slice for as long as this is polled. Dropping it lets go.
    pub(super) async fn hold(self, group: Pid) -> Infallible {
        let (slice, tick) = (u64::from(self.millis), u64::from(TimeSlice::TICK_MILLIS));
        loop {
            let into_tick = self.first_tick.elapsed().as_millis() as u64 % tick;
            let (_stopped, until) =
                if into_tick < slice { (None, slice) } else { (Some(Stopped::new(group)), tick) };
            sleep(Duration::from_millis(until - into_tick)).await;
        }
    }
}

/// A signal fails only when the group is gone, which its reader then finds out.
struct Stopped(Pid);

impl Stopped {
    fn new(group: Pid) -> Stopped {
        let _ = kill_process_group(group, Signal::STOP);
        Stopped(group)
    }
}

impl Drop for Stopped {
    fn drop(&mut self) {
        let _ = kill_process_group(self.0, Signal::CONT);
    }
}
