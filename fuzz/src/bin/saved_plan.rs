//! The protobuf member of a saved plan, and the msgpack in it.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    whyplan_fuzz::explain(whyplan_fuzz::zip(&[("tfplan", data)]).as_deref().ok().into_iter());
});
