//! A source file inside a saved plan.
#![no_main]

/// Format 3, from Terraform 1.9.0, with no changes.
const PLAN: &[u8] = b"\x08\x03\x72\x051.9.0";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let archive = whyplan_fuzz::zip(&[("tfplan", PLAN), ("tfconfig/m-/main.tf", data)]);
    whyplan_fuzz::explain(archive.as_deref().ok().into_iter());
});
