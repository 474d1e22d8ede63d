//! The rules on built evals. Each case is written for White, and also run for Black.

mod big_drops;
mod boards;
mod case;
mod judged;
mod keys;
mod small_drops;
mod tactics_tab;
