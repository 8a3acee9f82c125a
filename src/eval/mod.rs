//! The one pipeline that every command's jobs go through: generate, validate, solve, check, store.

mod answers;
mod audit;
mod builds;
mod cached;
mod candidates;
mod evaluate;
mod expectations;
mod generated;
mod interactive;
mod lints;
mod outdated;
mod pipeline;
mod pool;
mod results;
mod roles;
mod scores;
mod shard;
mod single;
mod steps;
mod stress;
mod survey;
mod unplanned;

pub use audit::audits;
pub use candidates::{Bar, Findings, choose};
pub use expectations::time_limits;
pub use pipeline::{Pipeline, Session};
pub use results::OrderedResults;
pub use roles::{ExtraFiles, Stock};
pub use scores::scores;
pub use shard::{Shard, jobs};
pub use single::solve_one;
pub use steps::{AnswerSource, OutputSource, Scrutiny, Steps, Storage, Validation};
pub use stress::StressTest;
pub use survey::survey;
