//! Kattis and DOMjudge.

pub mod read;
pub mod write;

use crate::model::Language;

/// The folder under `include` that Kattis copies over a submission in this language.
fn include_folder(language: Language) -> &'static str {
    match language {
        Language::Cpp => "cpp",
        Language::C => "c",
        Language::Pascal => "pascal",
        Language::Python => "python3",
        Language::Java => "java",
        Language::Rust => "rust",
    }
}
