//! The `expect` key: a status, a list of them, or a table of either by subtask.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess};

use super::mistakes::refused;
use crate::base::say;
use crate::model::{Expectation, Rule};

#[derive(Clone)]
pub struct ExpectKey(pub Expectation);

impl<'de> Deserialize<'de> for ExpectKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyForm).map(|rules| Self(Expectation(rules)))
    }
}

struct AnyForm;

impl<'de> de::Visitor<'de> for AnyForm {
    type Value = Vec<Rule>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("statuses")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Vec<Rule>, E> {
        Ok(vec![Rule::new(None, vec![name.parse().map_err(refused::<E>)?])])
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut list: S) -> Result<Vec<Rule>, S::Error> {
        let mut verdicts = Vec::new();
        while let Some(name) = list.next_element::<String>()? {
            verdicts.push(name.parse().map_err(refused::<S::Error>)?);
        }
        if verdicts.is_empty() {
            Err(de::Error::invalid_length(0, &self))
        } else {
            Ok(vec![Rule::new(None, verdicts)])
        }
    }

    fn visit_map<M: MapAccess<'de>>(self, mut table: M) -> Result<Vec<Rule>, M::Error> {
        let mut rules = Vec::new();
        while let Some((name, ExpectKey(Expectation(of_subtask)))) = table.next_entry::<String, _>()? {
            let Ok([rule @ Rule { subtask: None, .. }]) = <[Rule; 1]>::try_from(of_subtask) else {
                return Err(refused(say!("give each subtask a status, or a list of statuses")));
            };
            rules.push(Rule { subtask: Some(name), ..rule });
        }
        if rules.is_empty() { Err(de::Error::invalid_length(0, &self)) } else { Ok(rules) }
    }
}
