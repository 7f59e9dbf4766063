//! Plan text of any age and in any mess. A form feed parts the inputs.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| whyplan_fuzz::explain(data.split(|byte| *byte == 0x0c)));
