//! Fuzzes the reader that `READER` names.
#![no_main]

use std::sync::LazyLock;

static READER: LazyLock<String> = LazyLock::new(|| std::env::var("READER").expect("READER names one"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| inp2out::fuzzing::read(&READER, bytes));
