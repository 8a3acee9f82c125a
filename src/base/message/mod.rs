//! The one way to write a message: a whole sentence with places for values.
//!
//! A message keeps its English sentence and its values apart until it is shown. So a catalogue can translate it, even
//! after it has been through the cache.
//!
//! The first line says what happened. It follows a label or a file's name, so it has no capital and no full stop. Each
//! further line is a sentence that says more, or what to do. A message of several lines comes last in another message.

mod catalogue;
mod template;
#[cfg(test)]
mod tests;
mod values;

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::catalogue::Locale;
#[cfg(test)]
pub use self::catalogue::VIETNAMESE_HELP;
use self::template::Piece;
pub use self::template::check_places;
pub use self::values::ToMessage;

/// Makes a [`Message`]: `say!("{file} lacks {count} {count|test|tests}", file, count = missing.len())`.
///
/// `{count|test|tests}` is the first word if the value is 1, and else the second. The compiler rejects a place with
/// no value, and a value with no place.
macro_rules! say {
    ($sentence:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        const _: () = $crate::base::message::check_places($sentence, &[$(stringify!($name)),*]);
        $crate::base::Message::sentence(
            $sentence,
            &[$((stringify!($name), &&$crate::base::message::value!($name $(= $value)?))),*],
        )
    }};
}

/// Returns the error that [`say!`] makes of the same arguments.
macro_rules! fail {
    ($($arguments:tt)*) => {
        return Err($crate::base::say!($($arguments)*).into())
    };
}

/// A name with no `= value` stands for the variable of that name.
macro_rules! value {
    ($name:ident) => {
        $name
    };
    ($name:ident = $value:expr) => {
        $value
    };
}

pub(crate) use {fail, say, value};

type Text = Cow<'static, str>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Message(Content);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum Content {
    Sentence { english: Text, values: Vec<(Text, Message)> },
    Verbatim(String),
    Joined { separator: Text, parts: Vec<Message> },
    FirstLine(Box<Message>),
    Displayed { english: String, vietnamese: String },
}

impl Message {
    /// Only [`say!`] calls this.
    pub fn sentence(english: &'static str, values: &[(&'static str, &dyn ToMessage)]) -> Self {
        let values = values.iter().map(|&(name, value)| (name.into(), value.to_message())).collect();
        Self(Content::Sentence { english: english.into(), values })
    }

    /// Words that are not ours, such as a compiler's. They are neither translated nor escaped.
    pub fn verbatim(text: impl Into<String>) -> Self {
        Self(Content::Verbatim(text.into()))
    }

    /// The separator is punctuation, never a word.
    pub fn joined(separator: &'static str, parts: impl IntoIterator<Item = impl ToMessage>) -> Self {
        let parts = parts.into_iter().map(|part| part.to_message()).collect();
        Self(Content::Joined { separator: separator.into(), parts })
    }

    pub fn lines(lines: impl IntoIterator<Item = Self>) -> Self {
        Self::joined("\n", lines)
    }

    /// For a value that may hold messages but only displays them, such as the context of an error.
    pub fn displayed(value: &dyn fmt::Display) -> Self {
        let english = Locale::English.apply(|| value.to_string());
        let vietnamese = Locale::Vietnamese.apply(|| value.to_string());
        Self(Content::Displayed { english, vietnamese })
    }

    pub fn first_line(self) -> Self {
        Self(Content::FirstLine(Box::new(self)))
    }

    fn render(&self, locale: Locale) -> String {
        match &self.0 {
            Content::Verbatim(text) => text.clone(),
            Content::Displayed { english, vietnamese } => match locale {
                Locale::English => english.clone(),
                Locale::Vietnamese => vietnamese.clone(),
            },
            Content::FirstLine(whole) => whole.render(locale).lines().next().unwrap_or_default().to_owned(),
            Content::Joined { separator, parts } => {
                let parts: Vec<_> = parts.iter().map(|part| part.render(locale)).collect();
                parts.join(separator)
            }
            Content::Sentence { english, values } => {
                let value_of = |name: &str| {
                    let found = values.iter().find(|(own, _)| own == name);
                    found.map(|(_, value)| value.render(locale)).unwrap_or_default()
                };
                let mut text = String::new();
                for piece in template::pieces(locale.translate(english)) {
                    match piece {
                        Piece::Words(words) => text.push_str(words),
                        Piece::Value(name) => text.push_str(&value_of(name)),
                        Piece::Plural { count, one, .. } if value_of(count) == "1" => text.push_str(one),
                        Piece::Plural { many, .. } => text.push_str(many),
                    }
                }
                text
            }
        }
    }
}

/// Shows the message in the [current](Locale::current) language.
impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.render(Locale::current()))
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.render(Locale::English), formatter)
    }
}

impl std::error::Error for Message {}

impl From<Message> for std::io::Error {
    fn from(message: Message) -> Self {
        Self::other(message)
    }
}
