//! The runs of generators that are kept until a command ends, so that none is repeated.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::program::{Call, GeneratorProgram, Made};
use crate::base::hash_of;
use crate::model::Failure;

type Slot = OnceLock<Result<Arc<Made>, Failure>>;

#[derive(Default)]
pub struct Stock(Mutex<HashMap<u128, Arc<Slot>>>);

impl Stock {
    /// What `call` makes. With `keeps`, it stays in stock.
    pub(super) fn take(
        &self,
        program: &GeneratorProgram,
        call: &Call,
        keeps: bool,
    ) -> Result<Arc<Made>, Failure> {
        let (key, mut slots) =
            (hash_of((program.key, call)), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let slot = if keeps {
            Arc::clone(slots.entry(key).or_default())
        } else {
            slots.remove(&key).unwrap_or_default()
        };
        drop(slots);
        slot.get_or_init(|| program.run(call, program.limits).map(Arc::new)).clone()
    }
}
