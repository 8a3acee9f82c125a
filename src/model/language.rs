//! The languages that the user's programs may be in.

use std::path::Path;

/// Whatever differs by language is a `match` with no wildcard, so the compiler names each place for a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::VariantArray)]
pub enum Language {
    Cpp,
    C,
    Pascal,
    Python,
    Java,
    Rust,
}

impl Language {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// Goes by the extension, in any letter case.
    pub fn of(file: &Path) -> Option<Self> {
        let extension = file.extension()?.to_str()?.to_ascii_lowercase();
        Self::ALL.iter().copied().find(|language| language.extensions().contains(&extension.as_str()))
    }

    pub fn is_c_family(self) -> bool {
        match self {
            Self::Cpp | Self::C => true,
            Self::Pascal | Self::Python | Self::Java | Self::Rust => false,
        }
    }

    /// The usual extension.
    pub fn extension(self) -> &'static str {
        self.extensions()[0]
    }

    /// In lower case, the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Cpp => &["cpp", "cc", "cxx", "c++"],
            Self::C => &["c"],
            Self::Pascal => &["pas", "pp", "dpr"],
            Self::Python => &["py", "py3"],
            Self::Java => &["java"],
            Self::Rust => &["rs"],
        }
    }
}
