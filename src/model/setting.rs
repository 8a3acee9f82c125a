//! A value together with the reason to believe it.

use std::ops::Deref;

use super::ProgramSpec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A flag, the config or a judge's package gives it.
    Declared,
    /// It was worked out from the names of the tests, or stands in for what a package leaves to its judge.
    Guessed,
    Default,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting<T> {
    pub value: T,
    pub origin: Origin,
}

impl<T> Setting<T> {
    pub fn declared_or(declared: Option<T>, default: T) -> Self {
        match declared {
            Some(value) => Self { value, origin: Origin::Declared },
            None => Self { value: default, origin: Origin::Default },
        }
    }

    pub fn declared(&self) -> Option<&T> {
        (self.origin == Origin::Declared).then_some(&self.value)
    }
}

impl<T> Deref for Setting<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// How Kattis works out a time limit that its package does not give.
#[derive(Clone)]
pub struct Timing {
    pub accepted: Vec<ProgramSpec>,
    /// The limit is this many times the slowest run of an accepted program, rounded up to whole steps.
    pub multiplier: f64,
    /// In seconds.
    pub step: f64,
}
