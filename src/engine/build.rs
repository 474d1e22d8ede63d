//! The instruction sets that a Stockfish was compiled for.

use super::error::printable;

/// As Stockfish lists them, such as `64bit AVX2 SSE41 SSSE3 SSE2 POPCNT`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Build(pub String);

impl Build {
    /// Reads one line of Stockfish's answer to `compiler`.
    pub(super) fn read(line: &str) -> Option<Build> {
        let (_, sets) = line.strip_prefix("Compilation settings")?.split_once(':')?;
        Some(Build(printable(sets)))
    }

    /// Whether this processor could run a faster build.
    pub fn is_needlessly_slow(&self) -> bool {
        self.lacks_avx2() && processor_has_avx2()
    }

    /// Every build for x86 names SSE2.
    fn lacks_avx2(&self) -> bool {
        let has = |set: &str| self.0.split_whitespace().any(|word| word == set);
        has("SSE2") && !has("AVX2")
    }
}

#[cfg(target_arch = "x86_64")]
fn processor_has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
}

#[cfg(not(target_arch = "x86_64"))]
fn processor_has_avx2() -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_generic_build_for_x86_lacks_avx2() {
        let cases = [
            ("Compilation settings include:  64bit SSE2", true),
            ("Compilation settings       : 64bit SSE41 SSSE3 SSE2 POPCNT", true),
            ("Compilation settings       : 64bit BMI2 AVX2 SSE41 SSSE3 SSE2 POPCNT", false),
            ("Compilation settings       : 64bit POPCNT NEON_DOTPROD", false),
        ];
        for (line, expected) in cases {
            assert_eq!(Build::read(line).unwrap().lacks_avx2(), expected, "{line}");
        }
    }
}
