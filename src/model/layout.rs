//! The ways in which inputs are named.

use std::path::Path;

use crate::base::names::folded;

/// The extensions of one way to name inputs.
#[derive(Clone, PartialEq, Eq)]
pub enum InputPattern {
    /// In lower case.
    Named(String),
    /// `in0`, `in1`…
    Numbered,
    /// The whole name that a package declares, in lower case.
    FileName(String),
}

impl InputPattern {
    pub fn inp() -> Self {
        Self::Named("inp".into())
    }

    /// Those that a problem may use unless it names its own, the preferred one first.
    pub fn usual() -> Vec<Self> {
        vec![Self::inp(), Self::Named("in".into()), Self::Numbered]
    }

    pub fn includes(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        match self {
            Self::Named(name) if name.is_ascii() => extension.eq_ignore_ascii_case(name),
            Self::Named(name) => folded(extension) == *name,
            Self::Numbered => number_after("in", path).is_some(),
            Self::FileName(name) => path.file_name().is_some_and(|own| folded(own) == *name),
        }
    }

    pub fn glob(&self) -> String {
        match self {
            Self::Named(name) => format!("*.{name}"),
            Self::Numbered => "*.in0, *.in1…".into(),
            Self::FileName(name) => name.clone(),
        }
    }
}

/// The `12` of `NAME.IN12`.
pub fn number_after<'a>(letters: &str, path: &'a Path) -> Option<&'a str> {
    let (start, digits) = path.extension()?.to_str()?.split_at_checked(letters.len())?;
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    (start.eq_ignore_ascii_case(letters) && is_number).then_some(digits)
}
