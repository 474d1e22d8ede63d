#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| koga_fuzz::uci(data));
