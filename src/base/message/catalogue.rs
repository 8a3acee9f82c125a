//! The languages that messages are shown in. A catalogue maps each English sentence to its translation.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Locale {
    #[default]
    #[value(name = "en")]
    English,
    #[value(name = "vi")]
    Vietnamese,
}

/// Each folder of the source has a file. A sentence that several folders say stands in the first of them.
pub(super) const VIETNAMESE_FILES: &[&str] = &[
    include_str!("vi/base.toml"),
    include_str!("vi/builtin.toml"),
    include_str!("vi/cli.toml"),
    include_str!("vi/commands.toml"),
    include_str!("vi/description.toml"),
    include_str!("vi/eval.toml"),
    include_str!("vi/formats.toml"),
    include_str!("vi/load.toml"),
    include_str!("vi/model.toml"),
    include_str!("vi/os.toml"),
    include_str!("vi/program.toml"),
    include_str!("vi/report.toml"),
    include_str!("vi/store.toml"),
    include_str!("vi/text.toml"),
];
/// The doc comments of the commands and flags.
pub const VIETNAMESE_HELP: &str = include_str!("vi/help.toml");

static VIETNAMESE: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let mut sentences = HashMap::new();
    for file in VIETNAMESE_FILES.iter().chain([&VIETNAMESE_HELP]) {
        sentences.extend(toml::from_str::<HashMap<_, _>>(file).expect("a test reads the catalogue"));
    }
    sentences
});

thread_local! {
    static CURRENT: Cell<Locale> = Cell::default();
}

impl Locale {
    /// The language in which this thread displays a message. It is English outside [`Self::apply`].
    pub fn current() -> Self {
        CURRENT.get()
    }

    /// Displays messages in this language while `work` runs on this thread.
    pub fn apply<T>(self, work: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(self);
        let result = work();
        CURRENT.set(outer);
        result
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Vietnamese => "vi",
        }
    }

    /// A sentence that the catalogue lacks stays in English.
    pub fn translate(self, english: &str) -> &str {
        match self {
            Self::English => english,
            Self::Vietnamese => VIETNAMESE.get(english).map_or(english, String::as_str),
        }
    }
}
