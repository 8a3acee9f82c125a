//! The contestants whose work is graded, and their ranking.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Points, Problem};
use crate::base::{Message, ToMessage, say};

#[derive(Debug, Default, PartialEq)]
pub struct Contestant {
    pub name: String,
    pub remarks: Vec<Remark>,
}

/// A file that was handed in, and is not graded.
#[derive(Debug, PartialEq)]
pub enum Remark {
    PassedOver {
        file: PathBuf,
        chosen: PathBuf,
    },
    /// No problem has its name, or no language its extension.
    Unmatched(PathBuf),
    Executable(PathBuf),
    /// A link that leads out of the contestant's own folder.
    Link(PathBuf),
    /// A folder or an archive, which may hold any source.
    Unreadable {
        file: PathBuf,
        why: Message,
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
    pub fn has_unread_work(&self) -> bool {
        self.remarks.iter().any(|remark| matches!(remark, Remark::Unreadable { .. }))
    }
}

impl ToMessage for Remark {
    fn to_message(&self) -> Message {
        match self {
            Self::PassedOver { file, chosen } => say!("{chosen} is graded, and not {file}", chosen, file),
            Self::Unmatched(file) => say!("{file} is not the source of any problem, and is not graded", file),
            Self::Executable(file) => say!("{file} is an executable, and is not run", file),
            Self::Link(file) => say!("{file} is a link to a file elsewhere, and is not graded", file),
            Self::Unreadable { why, .. } => why.clone(),
        }
    }
}
