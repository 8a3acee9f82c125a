//! CMS's `italy_yaml`, with what task-maker adds to it.

pub mod read;
pub mod write;
