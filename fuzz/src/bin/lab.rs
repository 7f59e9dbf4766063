//! A scenario of the lab, which takes a schema, a config and a state through prediction.
#![no_main]

use whyplan_engine::{Analysis, Format, Sharing};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut analysis = Analysis::new();
    _ = analysis.add("scenario.json", data.to_vec());
    if let Some(scenario) = analysis.scenario() {
        assert!(
            !whyplan_engine::lab::run(scenario)
                .render(Format::Text)
                .contains(|c: char| c.is_control() && c != '\n')
        );
        _ = whyplan_engine::lab::share(scenario, &Sharing::default());
    }
});
