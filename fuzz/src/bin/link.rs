//! The JSON of a link, packed with its right checksum.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &str| {
    whyplan_fuzz::explain(whyplan_fuzz::link(data).iter().map(String::as_bytes));
});
