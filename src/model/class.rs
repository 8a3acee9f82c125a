//! The contestants whose work is graded, and their ranking.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Points, Problem};
use crate::base::wording::listed;
use crate::base::{Message, ToMessage, say};

#[derive(Debug, Default, PartialEq)]
pub struct Contestant {
    pub name: String,
    pub remarks: Vec<Remark>,
    /// The problems that may have been handed in, though no source could be chosen. The remarks say why.
    pub unsettled: Vec<String>,
}

/// A file that was handed in, and is not graded.
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    PassedOver {
        file: PathBuf,
        chosen: PathBuf,
    },
    /// No problem has its name, or no language its extension.
    Unmatched(PathBuf),
    /// The file is named after a problem, but its extension is that of no language.
    NoSource(PathBuf),
    Executable(PathBuf),
    /// A link that leads out of the contestant's own folder.
    Link(PathBuf),
    /// A folder or an archive, which may hold any source.
    Unreadable {
        file: PathBuf,
        why: Message,
    },
    /// Sources for one problem, of which no rule prefers one.
    Rivals(Vec<PathBuf>),
    OfSeveralProblems {
        file: PathBuf,
        problems: Vec<String>,
    },
    /// It has another contestant's name in brackets.
    Anothers(PathBuf),
    /// The `other` contestant has a like name, and worked only on the days that this one did not.
    MayBeSame {
        other: String,
    },
    /// The `inner` folders may be those of several contestants.
    MayBeSeveral {
        folder: PathBuf,
        inner: Vec<PathBuf>,
    },
}

/// Who handed a submission in.
#[derive(Clone, Debug, PartialEq)]
pub struct Author {
    pub contestant: Arc<Contestant>,
    /// The real path of the contestant's folder, or of the source if the source lies among others' work.
    pub home: PathBuf,
}

/// Contestants, or the programs that were judged, against problems.
pub struct Ranking {
    pub problems: Vec<Arc<Problem>>,
    /// For each problem, the points of the selected tests.
    pub max_points: Vec<Points>,
    /// The best first.
    pub standings: Vec<Standing>,
}

pub struct Standing {
    /// From 1. Equal totals share a rank.
    pub rank: usize,
    pub contestant: Arc<Contestant>,
    /// For each problem, an index into the command's scores. `None` where nothing was handed in.
    pub scores: Vec<Option<usize>>,
    pub total: Points,
}

impl Contestant {
    pub fn is_unsettled(&self, problem: &Problem) -> bool {
        self.unsettled.contains(&problem.name)
    }
}

impl ToMessage for Remark {
    fn to_message(&self) -> Message {
        match self {
            Self::PassedOver { file, chosen } => say!("{chosen} is graded, and not {file}", chosen, file),
            Self::Unmatched(file) => say!("{file} is not graded\nIt is not named after any problem.", file),
            Self::NoSource(file) => say!(
                "{file} is not graded, because it is not a source\n\
                 Check the end of its name. Windows may hide a last `.txt`.",
                file
            ),
            Self::Executable(file) => {
                say!("{file} is an executable, and is not run\nPut its source beside it, or remove it.", file)
            }
            Self::Link(file) => say!("{file} is a link to a file elsewhere, and is not graded", file),
            Self::Unreadable { why, .. } => why.clone(),
            Self::Rivals(files) => {
                say!(
                    "it is not clear which of {files} is to be graded\nLeave only one of them.",
                    files = listed(files)
                )
            }
            Self::OfSeveralProblems { file, problems } => say!(
                "{file} may be the source of any of {problems}\n\
                 Name the file after one of these problems.",
                file,
                problems = listed(problems)
            ),
            Self::Anothers(file) => say!(
                "{file} has another contestant's name\n\
                 Rename the file, or move it to that contestant.",
                file
            ),
            Self::MayBeSame { other } => say!(
                "{other} may be the same contestant on another day\n\
                 If it is one person, use one name and one room for both folders.\n\
                 If there are two people, give the folders two different names.",
                other
            ),
            Self::MayBeSeveral { folder, inner } => say!(
                "{inner} may be the work of one contestant or of several\n\
                 For one contestant, move the sources into {folder}.\n\
                 For several, move these folders out of {folder}.",
                inner = listed(inner),
                folder
            ),
        }
    }
}
