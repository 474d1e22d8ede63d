use crate::tactics::Motif;
use crate::tactics::vocabulary::Reading;

pub fn find(_reading: &Reading, _found: &mut Vec<Motif>) {}

pub fn phrase(motif: &Motif) -> String {
    motif.kind.to_string()
}

pub fn themes(_reading: &Reading, _motif: &Motif, _themes: &mut Vec<&'static str>) {}
