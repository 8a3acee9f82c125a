//! The verdicts that a submission is to get.

use super::Verdict;
use crate::base::{Message, ToMessage, say};

/// Every rule must hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Expectation(pub Vec<Rule>);

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// The name of the subtask that it is about. `None` is the whole problem.
    pub subtask: Option<String>,
    /// Some test must get one of these. `Ok` among them means that it may instead pass every test.
    pub verdicts: Vec<Verdict>,
    /// What its other tests may get besides `Ok`. `None` allows anything.
    pub also_allowed: Option<Vec<Verdict>>,
}

impl Expectation {
    pub fn passing() -> Self {
        Self(vec![Rule::new(None, vec![Verdict::Ok])])
    }
}

impl Rule {
    pub fn new(subtask: Option<String>, verdicts: Vec<Verdict>) -> Self {
        Self { subtask, verdicts, also_allowed: None }
    }

    pub fn may_pass(&self) -> bool {
        self.verdicts.contains(&Verdict::Ok)
    }

    /// `time-limit or memory-limit`.
    pub fn verdicts_in_words(&self) -> Message {
        let names = self.verdicts.iter().map(ToMessage::to_message);
        names.reduce(|some, next| say!("{some} or {next}", some, next)).unwrap_or(Message::verbatim(""))
    }
}

impl ToMessage for Expectation {
    fn to_message(&self) -> Message {
        match &self.0[..] {
            [only @ Rule { subtask: None, .. }] => only.verdicts_in_words(),
            _ => say!("by subtask"),
        }
    }
}
