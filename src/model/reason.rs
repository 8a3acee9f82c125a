//! Why a submission failed, as facts that a report can put into any language.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reason {
    /// It took its input from elsewhere than the contest's rules say.
    WrongInput(Mismatch),
    WrongOutput(Mismatch),
    /// It never wrote this file, and nothing in its place.
    NoFile(String),
    ExitCode(i32),
    /// It and the interactor each waited for the other.
    Waited,
    /// The words of a compiler or of a checker, which are not ours to translate.
    Said(String),
}

/// Names of files. `None` is the standard stream.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    pub used: Option<String>,
    pub wanted: Option<String>,
}

impl Reason {
    /// In English.
    pub fn message(&self) -> String {
        let or = |name: &Option<String>, stream: &str| name.clone().unwrap_or_else(|| stream.into());
        match self {
            Self::WrongInput(Mismatch { used, wanted }) => {
                let verb = if used.is_some() { "opens" } else { "reads" };
                let [used, wanted] = [used, wanted].map(|name| or(name, "standard input"));
                format!("{verb} {used}, but this problem reads {wanted}")
            }
            Self::WrongOutput(Mismatch { used, wanted }) => {
                let [used, wanted] = [used, wanted].map(|name| or(name, "standard output"));
                format!("writes {used}, but this problem writes {wanted}")
            }
            Self::NoFile(name) => format!("writes no {name}"),
            Self::ExitCode(code) => format!("ended with exit code {code}"),
            Self::Waited => {
                "each side waits for the other; flush after every message, as with `endl`, `fflush(stdout)` or `flush=True`".into()
            }
            Self::Said(words) => words.clone(),
        }
    }
}
