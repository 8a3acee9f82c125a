//! The words of a class's results, in each language.

mod vietnamese;

use crate::base::ToMessage;
use crate::model::{Outcome, Reason, Remark, Verdict};

pub struct Phrases {
    pub code: &'static str,
    pub ranking: &'static str,
    pub summary: &'static str,
    pub details: &'static str,
    pub rank: &'static str,
    pub contestant: &'static str,
    pub total: &'static str,
    pub problem: &'static str,
    pub source: &'static str,
    pub test: &'static str,
    pub subtask: &'static str,
    pub verdict: &'static str,
    pub points: &'static str,
    pub out_of: &'static str,
    pub time: &'static str,
    pub memory: &'static str,
    pub note: &'static str,
    pub handed_in: &'static str,
    pub solved: &'static str,
    pub missing: &'static str,
    pub compile_error: &'static str,
    pub short_compile_error: &'static str,
    pub ungraded: &'static str,
    pub partly_ungraded: &'static str,
    pub partly_right: &'static str,
    pub needs: &'static str,
    pub reports_in: &'static str,
    pub partial: &'static str,
    pub verdict_of: fn(Verdict) -> &'static str,
    pub reason: fn(&Reason) -> String,
    pub remark: fn(&Remark) -> String,
    /// For a failure with no [`Reason`].
    pub message: fn(&Outcome) -> Option<String>,
}

impl Phrases {
    pub const CODES: [&str; 2] = [ENGLISH.code, vietnamese::PHRASES.code];

    pub fn of(code: &str) -> &'static Self {
        if code == vietnamese::PHRASES.code { &vietnamese::PHRASES } else { &ENGLISH }
    }
}

const ENGLISH: Phrases = Phrases {
    code: "en",
    ranking: "Ranking",
    summary: "Summary",
    details: "Details",
    rank: "Rank",
    contestant: "Contestant",
    total: "Total",
    problem: "Problem",
    source: "Source",
    test: "Test",
    subtask: "Subtask",
    verdict: "Verdict",
    points: "Points",
    out_of: "Out of",
    time: "Time",
    memory: "Memory",
    note: "Note",
    handed_in: "Handed in",
    solved: "Solved",
    missing: "not handed in",
    compile_error: "does not compile",
    short_compile_error: "CE",
    ungraded: "not graded, by a fault of the jury",
    partly_ungraded: "some tests are not graded, by a fault of the jury",
    partly_right: "partly right",
    needs: "needs",
    reports_in: "The reports are in",
    partial: "These are the marks for only some of the tests; a run on all of them gathers the rest",
    verdict_of: Verdict::name,
    reason: |reason| match reason {
        Reason::Ended { ending, .. } => ending.to_message().to_string(),
        Reason::Waited(_) => Reason::flush_advice().to_string(),
        _ => reason.to_message().to_string(),
    },
    remark: |remark| remark.to_message().to_string(),
    message: |outcome| outcome.message().map(|message| message.to_string()),
};
