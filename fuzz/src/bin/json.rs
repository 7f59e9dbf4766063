//! Plan JSON, states, schemas and logs. A form feed parts the inputs, and what is not JSON is passed over.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    whyplan_fuzz::explain(data.split(|byte| *byte == 0x0c).filter(|input| input.starts_with(b"{")));
});
