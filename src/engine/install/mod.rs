//! Getting an official Stockfish, from GitHub or from an archive that the user has.
//!
//! An archive is checked against its digest, and its engine is unpacked beside the installed one as
//! a [`Candidate`]. The caller tries the candidate, and only then puts it in the old one's place.

mod archive;
mod candidate;
mod error;
mod github;
mod platform;

pub use archive::Archive;
pub use candidate::{Candidate, installed_path};
pub use error::InstallError;
pub use github::{GITHUB_API, GitHub, ReleaseTag};
pub use platform::Platform;
