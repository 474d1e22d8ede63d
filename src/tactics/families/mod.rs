//! A file for each family of motifs. Its `find` adds the motifs that it sees in a line, and is
//! listed in `FAMILIES` in `find.rs`.

pub mod attraction;
pub mod clearance;
pub mod defender;
pub mod deflection;
pub mod discovery;
pub mod fork;
pub mod hanging;
pub mod in_between;
pub mod interference;
pub mod labels;
pub mod mate;
pub mod mate_patterns;
pub mod pin;
pub mod promotion;
pub mod skewer;
pub mod trapped;
pub mod x_ray;
