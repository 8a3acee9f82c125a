//! The two things that the product can say of a suspicion.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::{Message, ToMessage};

/// A remark beside a result that is right all the same. It is shown as a warning.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Advice(Message);

impl From<Message> for Advice {
    fn from(message: Message) -> Self {
        Self(message)
    }
}

impl ToMessage for Advice {
    fn to_message(&self) -> Message {
        self.0.clone()
    }
}

/// A sign that a result may be wrong. It can only be an error or the reason of a failure, so nothing is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Doubt {
    pub finding: Message,
    /// What the user can do to settle the doubt, as a whole sentence.
    pub remedy: Message,
}

impl ToMessage for Doubt {
    fn to_message(&self) -> Message {
        Message::lines([self.finding.clone(), self.remedy.clone()])
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.to_message().fmt(formatter)
    }
}

impl std::error::Error for Doubt {}
