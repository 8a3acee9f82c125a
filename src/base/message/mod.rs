//! The one way to write a message: a whole sentence with places for values.
//!
//! A message keeps its English sentence and its values apart until it is shown. So a catalogue can translate it, even
//! after it has been through the cache.

mod catalogue;
mod template;
mod values;

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::catalogue::Locale;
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

    /// A sentence that the catalogue lacks stays in English.
    pub fn render(&self, locale: Locale) -> String {
        match &self.0 {
            Content::Verbatim(text) => text.clone(),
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

/// Shows the message in English.
impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.render(Locale::English))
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

#[cfg(test)]
mod tests {
    use std::io;
    use std::path::Path;

    use super::*;

    #[test]
    fn values_fill_their_places_and_choose_the_plural() {
        let lack = |count: usize| say!("{file} lacks {count} {count|test|tests}", file = "a", count);
        assert_eq!(lack(1).to_string(), "a lacks 1 test");
        assert_eq!(lack(11).to_string(), "a lacks 11 tests");
        assert_eq!(say!("write {{seed}} for {name}", name = "{x}").to_string(), "write {seed} for {x}");
    }

    #[test]
    fn a_name_gives_the_terminal_no_orders() {
        let message = say!("{file} and {name}", file = Path::new("a\nb"), name = "\x1b[2J");
        assert_eq!(message.to_string(), r"a\nb and \u{1b}[2J");
    }

    #[test]
    fn a_message_is_still_translated_after_it_was_an_error_and_was_stored() {
        let error = anyhow::Error::from(io::Error::from(say!("Ranking")));
        let stored = postcard::to_stdvec(&say!("{file}: {error}", file = "a", error)).unwrap();
        let message: Message = postcard::from_bytes(&stored).unwrap();
        assert_eq!(message.render(Locale::Vietnamese), "a: Bảng xếp hạng");
    }
}
