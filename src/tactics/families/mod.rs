//! One file a family of motifs. Each has `find`, which adds the motifs that it sees in a line, and
//! `phrase`, which words one of them.

pub mod discovery;
pub mod fork;
pub mod hanging;
pub mod mate;
pub mod pin;
pub mod skewer;
