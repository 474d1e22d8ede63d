//! Whether a Stockfish was compiled for less than this processor can do.

/// `settings` is the line of Stockfish's answer to `compiler` that lists its instruction sets.
pub(super) fn is_needlessly_slow(settings: &str) -> bool {
    lacks_avx2(settings) && processor_has_avx2()
}

pub(super) fn is_settings(line: &str) -> bool {
    line.starts_with("Compilation settings")
}

/// Every build for x86 names SSE2.
fn lacks_avx2(settings: &str) -> bool {
    let has = |set: &str| settings.split_whitespace().any(|word| word == set);
    has("SSE2") && !has("AVX2")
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
            assert!(is_settings(line));
            assert_eq!(lacks_avx2(line), expected, "{line}");
        }
    }
}
