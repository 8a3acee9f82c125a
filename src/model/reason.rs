//! Why a job failed, as facts that a report can put into any language.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Doubt, Points};
use crate::base::{Message, ToMessage, say};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reason {
    /// The program took its input from elsewhere than the contest's rules say.
    WrongInput(Mismatch),
    WrongOutput(Mismatch),
    /// The program never wrote this file, and nothing in its place.
    NoFile(String),
    Ended {
        /// `None` for the program that the job is about.
        program: Option<Message>,
        ending: Ending,
        /// The last lines of standard error.
        last_errors: String,
    },
    /// The program and the interactor each waited for the other, until the program was stopped.
    Waited(Ending),
    DoesNotCompile {
        file: Message,
        /// The words of the compiler, or what stopped it.
        said: Message,
    },
    /// The output is not wholly right.
    Rejected {
        why: Message,
        /// From 0 to below 1.
        score: Points,
        /// The words are those of the problem's checker program, which a contestant may read.
        is_quoted: bool,
    },
    /// The checker takes the stored answer, but not the output of a candidate for the solution.
    OwnOutputRejected(Message),
    /// What the sandbox kept from a program that then failed.
    Hindered(Message),
    Doubt(Doubt),
    /// No report treats this reason in a way of its own.
    Other(Message),
}

/// Names of files. `None` is the standard stream.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    pub used: Option<String>,
    pub wanted: Option<String>,
}

/// A bad end of a program. A limit comes with its amount.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    ExitCode(i32),
    /// A signal, an exception or a sanitizer's finding.
    Crash(Message),
    Timeout(Duration),
    TimeLimit(Duration),
    MemoryLimit(u64),
    OutputLimit(u64),
}

impl Reason {
    pub fn flush_advice() -> Message {
        say!(
            "The program and the interactor wait for each other.\n\
             Flush after every message, with `endl`, `fflush(stdout)` or `flush=True`."
        )
    }
}

impl ToMessage for Reason {
    fn to_message(&self) -> Message {
        match self {
            Self::WrongInput(Mismatch { used, wanted }) => match (used, wanted) {
                (Some(used), Some(wanted)) => {
                    say!("the program opens {used}, but this problem reads {wanted}", used, wanted)
                }
                (Some(used), None) => {
                    say!("the program opens {used}, but this problem reads standard input", used)
                }
                (None, Some(wanted)) => {
                    say!("the program reads standard input, but this problem reads {wanted}", wanted)
                }
                (None, None) => say!("the program does not read standard input"),
            },
            Self::WrongOutput(Mismatch { used, wanted }) => match (used, wanted) {
                (Some(used), Some(wanted)) => {
                    say!("the program writes {used}, but this problem writes {wanted}", used, wanted)
                }
                (Some(used), None) => {
                    say!("the program writes {used}, but this problem writes standard output", used)
                }
                (None, Some(wanted)) => {
                    say!("the program writes standard output, but this problem writes {wanted}", wanted)
                }
                (None, None) => say!("the program does not write standard output"),
            },
            Self::NoFile(name) => say!("the program writes no {name}", name),
            Self::Ended { program, ending, last_errors } => {
                let ending = match program {
                    Some(program) => ending.of_program(program),
                    None => ending.to_message(),
                };
                if last_errors.is_empty() {
                    return ending;
                }
                let lines = Message::verbatim(last_errors);
                say!("{ending}\nIts last error messages were:\n{lines}", ending, lines)
            }
            Self::Waited(ending) => Message::lines([ending.to_message(), Self::flush_advice()]),
            Self::DoesNotCompile { file, said } => {
                say!("{file} does not compile\n{said}", file, said)
            }
            Self::Rejected { why, score, .. } if *score > Points::ZERO => {
                say!("only partly right, with a score of {score}: {why}", score, why)
            }
            Self::Rejected { why, .. } => why.clone(),
            Self::OwnOutputRejected(why) => {
                say!("the checker rejects the candidate's own output: {why}", why)
            }
            Self::Hindered(finding) => {
                say!(
                    "{finding}\nThat may have made the program fail. If you trust it, add --no-sandbox.",
                    finding
                )
            }
            Self::Doubt(doubt) => doubt.to_message(),
            Self::Other(message) => message.clone(),
        }
    }
}

impl Ending {
    pub fn of_program(&self, program: &Message) -> Message {
        match *self {
            Self::ExitCode(code) => say!("{program} ended with exit code {code}", program, code),
            Self::Crash(ref cause) => say!("{program} was ended by {cause}", program, cause),
            Self::Timeout(time) => say!(
                "{program} ran for more than {seconds} s\nYou can change this limit with --timeout.",
                program,
                seconds = time.as_secs_f64()
            ),
            Self::TimeLimit(time) => say!(
                "{program} used more than {seconds} s of CPU time\n\
                 You can change this limit with --time-limit.",
                program,
                seconds = time.as_secs_f64()
            ),
            Self::MemoryLimit(bytes) => say!(
                "{program} used more than {size} MiB of memory\n\
                 You can change this limit with --memory-limit.",
                program,
                size = mebibytes(bytes)
            ),
            Self::OutputLimit(bytes) => say!(
                "{program} wrote more than {size} MiB\nYou can change this limit with --output-limit.",
                program,
                size = mebibytes(bytes)
            ),
        }
    }
}

impl ToMessage for Ending {
    fn to_message(&self) -> Message {
        self.of_program(&say!("the program"))
    }
}

/// Rounds to three decimals.
fn mebibytes(bytes: u64) -> f64 {
    (bytes as f64 / 1048.576).round() / 1000.0
}

impl From<Ending> for Reason {
    fn from(ending: Ending) -> Self {
        Self::Ended { program: None, ending, last_errors: String::new() }
    }
}

impl From<Doubt> for Reason {
    fn from(doubt: Doubt) -> Self {
        Self::Doubt(doubt)
    }
}

impl From<Message> for Reason {
    fn from(message: Message) -> Self {
        Self::Other(message)
    }
}
