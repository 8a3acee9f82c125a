//! The keys of `init.yml`.

use serde::Serialize;
use serde_saphyr::{DoubleQuoted, FlowMap, FlowSeq};

use crate::formats::yaml::Number;

#[derive(Serialize)]
pub struct InitYml {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_io: Option<FileIo>,
    pub checker: DmojChecker,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interactive: Option<BridgedArgs>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature_grader: Option<SignatureGrader>,
    /// Keeps the judge from adding a last line end to an answer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub binary_data: bool,
    /// In bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_limit_length: Option<u64>,
    pub test_cases: Vec<DmojEntry>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum DmojEntry {
    Case(FlowMap<DmojCase>),
    /// Its worst case decides.
    Batch {
        points: Number,
        /// Earlier batches, counted from 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        dependencies: Option<FlowSeq<Vec<usize>>>,
        batched: Vec<FlowMap<DmojCase>>,
    },
}

#[derive(Serialize)]
pub struct SignatureGrader {
    pub entry: DoubleQuoted<String>,
    pub header: DoubleQuoted<String>,
}

#[derive(Serialize)]
pub struct FileIo {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<DoubleQuoted<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<DoubleQuoted<String>>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum DmojChecker {
    Named(&'static str),
    Program { name: &'static str, args: BridgedArgs },
}

#[derive(Serialize)]
pub struct BridgedArgs {
    pub files: FlowSeq<Vec<DoubleQuoted<String>>>,
    pub lang: &'static str,
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flags: Option<FlowSeq<Vec<DoubleQuoted<String>>>>,
}

#[derive(Serialize)]
pub struct DmojCase {
    #[serde(rename = "in")]
    pub input: CasePath,
    pub out: CasePath,
    /// A case in a batch has the batch's points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Number>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum CasePath {
    Plain(String),
    Quoted(DoubleQuoted<String>),
}

impl CasePath {
    /// A path with a name of the user's in it is always quoted.
    pub fn of(path: &str) -> Self {
        if path.contains('/') { Self::Quoted(DoubleQuoted(path.into())) } else { Self::Plain(path.into()) }
    }
}
