//! A file of a configuration, which is parsed and evaluated, and then planned against a state.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut analysis = whyplan_engine::Analysis::new();
    _ = analysis.add("main.tf", data.to_vec());
    whyplan_fuzz::show(&analysis);
    _ = analysis
        .add("state", include_bytes!("../../../tests/cases/recorded/set-rehash/before.tfstate").into());
    whyplan_fuzz::show(&analysis);
});
