//! Turns every failure to decode a file into damage, since the parquet crate panics on some files.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use crate::store::error::{Result, damaged};

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// `decode` works on bytes that are in memory, so none of its errors is the system's.
pub fn decoded<T, E: Display>(
    path: &Path,
    decode: impl FnOnce() -> std::result::Result<T, E>,
) -> Result<T> {
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_DECODING.get() {
                report(panic);
            }
        }));
    });
    let was_decoding = IS_DECODING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(was_decoding);
    let outcome = outcome.map_err(|_| damaged(path, "it is not valid Parquet"))?;
    outcome.map_err(|error| damaged(path, error))
}
