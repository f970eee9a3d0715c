//! Any text as a `.feature` file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cwt_fuzz::feature::check("fuzz.feature", &String::from_utf8_lossy(bytes)));
