//! Command lines that are shown to the user, or written into scripts.

/// Quotes a word for a Unix shell, if it needs that.
pub fn sh_word(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./:=,".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
