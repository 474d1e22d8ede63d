//! Which of Stockfish's official builds run on this system and processor.
//!
//! The names are those of Stockfish's release workflow. Releases 16 to 18 have a build for each set
//! of instructions. From 19 on, one "universal" build holds them all and chooses when it starts.

use std::env::consts::{ARCH, OS};
use std::fmt;

/// The builds for x86-64, the fastest first, with the instruction sets that each needs.
const X86_BUILDS: [(&str, &str); 10] = [
    (
        "x86-64-avx512icl",
        "avx512f avx512bw avx512dq avx512vl avx512vnni avx512cd avx512ifma avx512vbmi avx512vbmi2 \
         avx512vpopcntdq avx512bitalg vpclmulqdq gfni vaes",
    ),
    ("x86-64-vnni512", "avx512f avx512bw avx512dq avx512vl avx512vnni"),
    ("x86-64-vnni256", "avx512f avx512bw avx512dq avx512vl avx512vnni"),
    ("x86-64-avx512", "avx512f avx512bw avx512dq avx512vl"),
    ("x86-64-avxvnni", "avx2 bmi2 avxvnni"),
    ("x86-64-bmi2", "avx2 bmi2"),
    ("x86-64-avx2", "avx2"),
    ("x86-64-sse41-popcnt", "sse4.1 popcnt"),
    // Stockfish 16's name for the build above.
    ("x86-64-modern", "sse4.1 popcnt"),
    ("x86-64", ""),
];

#[derive(Debug)]
pub struct Platform {
    /// The system and the architecture, as `std::env::consts` names them.
    system: &'static str,
    architecture: &'static str,
    /// The instruction sets that the processor runs at full speed.
    features: Vec<&'static str>,
}

impl Platform {
    pub fn current() -> Platform {
        Platform { system: OS, architecture: ARCH, features: processor_features() }
    }

    /// The file names under which a release may have a build that runs here, the best first.
    pub(super) fn archive_names(&self) -> Vec<String> {
        let x86 = |system: &str| -> Vec<String> {
            let builds = X86_BUILDS.iter().filter(|(_, needs)| self.has(needs));
            builds.map(|(build, _)| format!("{system}-{build}")).collect()
        };
        let (universal, others) = match (self.system, self.architecture) {
            ("linux", "x86_64") => ("linux-x86-64-universal", x86("ubuntu")),
            // The builds for Android are static, and Stockfish's own scripts pick them on Linux.
            ("linux", "aarch64") => {
                let dotprod = self.has("dotprod").then_some("android-armv8-dotprod");
                let builds = dotprod.into_iter().chain(["android-armv8"]);
                ("linux-arm64-universal", builds.map(String::from).collect())
            }
            ("linux", "riscv64") => ("linux-riscv64-universal", Vec::new()),
            ("macos", "x86_64") => ("macos-universal", x86("macos")),
            ("macos", "aarch64") => ("macos-universal", vec!["macos-m1-apple-silicon".to_owned()]),
            _ => return Vec::new(),
        };
        let builds = [universal.to_owned()].into_iter().chain(others);
        builds.flat_map(|b| ["tar.gz", "tar"].map(|form| format!("stockfish-{b}.{form}"))).collect()
    }

    fn has(&self, features: &str) -> bool {
        features.split_whitespace().all(|feature| self.features.contains(&feature))
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} on {}", self.system, self.architecture)
    }
}

#[cfg(target_arch = "x86_64")]
fn processor_features() -> Vec<&'static str> {
    macro_rules! detect {
        ($($feature:tt)+) => { [$(($feature, is_x86_feature_detected!($feature))),+] };
    }
    let features = detect!(
        "sse4.1" "popcnt" "avx2" "bmi2" "avxvnni" "avx512f" "avx512bw" "avx512dq" "avx512vl"
        "avx512vnni" "avx512cd" "avx512ifma" "avx512vbmi" "avx512vbmi2" "avx512vpopcntdq"
        "avx512bitalg" "vpclmulqdq" "gfni" "vaes"
    );
    let is_slow = |feature| feature == "bmi2" && has_slow_bmi2();
    let usable = features.into_iter().filter(|&(feature, is_there)| is_there && !is_slow(feature));
    usable.map(|(feature, _)| feature).collect()
}

/// AMD's processors before Zen 3 emulate the one BMI2 instruction that Stockfish wants, so the AVX2
/// build is faster there. CPUID gives them the families 0x15 to 0x18.
#[cfg(target_arch = "x86_64")]
fn has_slow_bmi2() -> bool {
    use std::arch::x86_64::__cpuid;

    let signature = __cpuid(1).eax;
    let (base, extended) = ((signature >> 8) & 0xf, (signature >> 20) & 0xff);
    let is_intel = __cpuid(0).ebx.to_le_bytes() == *b"Genu";
    !is_intel && (0x15..=0x18).contains(&(base + extended))
}

#[cfg(target_arch = "aarch64")]
fn processor_features() -> Vec<&'static str> {
    Vec::from_iter(std::arch::is_aarch64_feature_detected!("dotprod").then_some("dotprod"))
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn processor_features() -> Vec<&'static str> {
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASE_16: &str = "ubuntu-x86-64.tar ubuntu-x86-64-modern.tar ubuntu-x86-64-avx2.tar \
        macos-x86-64-modern.tar android-armv8.tar windows-x86-64-avx2.zip";
    const RELEASE_18: &str = "ubuntu-x86-64.tar ubuntu-x86-64-sse41-popcnt.tar \
        ubuntu-x86-64-avx2.tar ubuntu-x86-64-bmi2.tar ubuntu-x86-64-avx512.tar \
        ubuntu-x86-64-vnni512.tar ubuntu-x86-64-avx512icl.tar macos-x86-64-bmi2.tar \
        macos-m1-apple-silicon.tar android-armv8.tar android-armv8-dotprod.tar windows-armv8.zip";
    const RELEASE_19: &str = "linux-x86-64-universal.tar.gz linux-arm64-universal.tar.gz \
        macos-universal.tar.gz android-arm64-universal.tar.gz windows-x86-64-universal.zip";

    #[test]
    fn each_processor_gets_the_fastest_build_that_it_can_run() {
        let (nehalem, zen_2) = ("sse4.1 popcnt", "sse4.1 popcnt avx2");
        let haswell = "sse4.1 popcnt avx2 bmi2";
        let skylake = "sse4.1 popcnt avx2 bmi2 avx512f avx512bw avx512dq avx512vl";
        let ice_lake = X86_BUILDS[0].1;
        for (system, architecture, features, release, expected) in [
            ("linux", "x86_64", "", RELEASE_18, Some("ubuntu-x86-64.tar")),
            ("linux", "x86_64", nehalem, RELEASE_16, Some("ubuntu-x86-64-modern.tar")),
            ("linux", "x86_64", nehalem, RELEASE_18, Some("ubuntu-x86-64-sse41-popcnt.tar")),
            ("linux", "x86_64", zen_2, RELEASE_18, Some("ubuntu-x86-64-avx2.tar")),
            ("linux", "x86_64", haswell, RELEASE_16, Some("ubuntu-x86-64-avx2.tar")),
            ("linux", "x86_64", haswell, RELEASE_18, Some("ubuntu-x86-64-bmi2.tar")),
            ("linux", "x86_64", skylake, RELEASE_18, Some("ubuntu-x86-64-avx512.tar")),
            ("linux", "x86_64", ice_lake, RELEASE_18, Some("ubuntu-x86-64-avx512icl.tar")),
            ("linux", "x86_64", skylake, RELEASE_19, Some("linux-x86-64-universal.tar.gz")),
            ("linux", "aarch64", "", RELEASE_18, Some("android-armv8.tar")),
            ("linux", "aarch64", "dotprod", RELEASE_18, Some("android-armv8-dotprod.tar")),
            ("linux", "aarch64", "dotprod", RELEASE_19, Some("linux-arm64-universal.tar.gz")),
            ("macos", "x86_64", skylake, RELEASE_18, Some("macos-x86-64-bmi2.tar")),
            ("macos", "aarch64", "dotprod", RELEASE_16, None),
            ("macos", "aarch64", "dotprod", RELEASE_18, Some("macos-m1-apple-silicon.tar")),
            ("macos", "aarch64", "dotprod", RELEASE_19, Some("macos-universal.tar.gz")),
            ("freebsd", "x86_64", haswell, RELEASE_19, None),
        ] {
            let features = features.split_whitespace().collect();
            let platform = Platform { system, architecture, features };
            let names = platform.archive_names();
            let mut builds = names.iter().map(|name| name.strip_prefix("stockfish-").unwrap());
            let chosen = builds.find(|build| release.split_whitespace().any(|b| b == *build));
            assert_eq!(chosen, expected, "{platform:?}");
        }
    }
}
