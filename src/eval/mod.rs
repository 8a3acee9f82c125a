//! The one pipeline that every command's jobs go through: generate, validate, solve, check, store.

mod answers;
mod builds;
mod cached;
mod evaluate;
mod generated;
mod lints;
mod outdated;
mod pipeline;
mod pool;
mod results;
mod roles;
mod scores;
mod shard;
mod steps;
mod stress;
mod unplanned;

pub use pipeline::Pipeline;
pub use results::OrderedResults;
pub use roles::ExtraFiles;
pub use scores::scores;
pub use shard::{Shard, jobs};
pub use steps::{AnswerSource, OutputSource, Steps, Storage, Validation};
pub use stress::StressTest;
