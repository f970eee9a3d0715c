//! Any text as a `.feature.md` file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cwt_fuzz::feature::check(
    "fuzz.feature.md",
    &String::from_utf8_lossy(bytes)
));
