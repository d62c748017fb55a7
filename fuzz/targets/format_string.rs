#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| cargo_mcp_lint::fuzzing::format_string(text));
