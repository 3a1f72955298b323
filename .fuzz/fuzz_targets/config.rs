//! Configs, from YAML to plans.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| lexmap::fuzzing::config(text));
