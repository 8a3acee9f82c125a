//! The runs of generators that are kept until a command ends, so that none is repeated.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::program::{GeneratedInputs, GeneratorProgram, Invocation};
use crate::base::hash_of;
use crate::base::sync::lock;
use crate::model::Failure;

type RunResult = Result<Arc<GeneratedInputs>, Failure>;

#[derive(Default)]
pub struct RunCache(Mutex<HashMap<u128, Arc<OnceLock<RunResult>>>>);

impl RunCache {
    /// Runs the program unless the run is here. The run leaves the cache unless it `is_needed_again`.
    pub(super) fn get(
        &self,
        program: &GeneratorProgram,
        invocation: &Invocation,
        is_needed_again: bool,
    ) -> RunResult {
        let key = hash_of((*program.id, invocation));
        let slot = if is_needed_again {
            Arc::clone(lock(&self.0).entry(key).or_default())
        } else {
            lock(&self.0).remove(&key).unwrap_or_default()
        };
        slot.get_or_init(|| program.run(invocation, program.limits).map(Arc::new)).clone()
    }
}
