//! What a word without quotes means in YAML 1.1, as PyYAML reads it, and how Python prints it again.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

const WHOLE: &str = "^[-+]?(0b[01_]+|0[0-7_]*|0x[0-9a-fA-F_]+|[1-9][0-9_]*(:[0-5]?[0-9])*)$";
/// It needs a point, and a sign in its exponent. So `1e9` is a word.
const REAL: &str = r"^(([-+]?[0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)([eE][-+][0-9]+)?|[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*)$";

pub fn resolved(word: &str) -> Value {
    static IS_WHOLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(WHOLE).expect("the pattern is valid"));
    static IS_REAL: LazyLock<Regex> = LazyLock::new(|| Regex::new(REAL).expect("the pattern is valid"));
    let value = match word {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Some(true.into()),
        "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Some(false.into()),
        // No number here is infinite, so these values stay as Python prints them.
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Some("inf".into()),
        "-.inf" | "-.Inf" | "-.INF" => Some("-inf".into()),
        ".nan" | ".NaN" | ".NAN" => Some("nan".into()),
        _ if IS_WHOLE.is_match(word) => whole(&word.replace('_', "")),
        _ if IS_REAL.is_match(word) => real(&word.replace('_', "")),
        _ => None,
    };
    value.unwrap_or_else(|| word.into())
}

fn whole(word: &str) -> Option<Value> {
    let (digits, radix) = match word.trim_start_matches(['-', '+']) {
        digits if digits.starts_with("0b") => (&digits[2..], 2),
        digits if digits.starts_with("0x") => (&digits[2..], 16),
        digits if digits.starts_with('0') => (digits, 8),
        digits => (digits, 10),
    };
    let mut size = 0_i128;
    for part in digits.split(':') {
        size = size.checked_mul(60)?.checked_add(i128::from_str_radix(part, radix).ok()?)?;
    }
    let number = if word.starts_with('-') { -size } else { size };
    Some(i64::try_from(number).map_or_else(|_| number.to_string().into(), Value::from))
}

fn real(word: &str) -> Option<Value> {
    let mut size = 0.0;
    for part in word.trim_start_matches(['-', '+']).split(':') {
        size = size * 60.0 + part.parse::<f64>().ok()?;
    }
    serde_json::Number::from_f64(if word.starts_with('-') { -size } else { size }).map(Value::Number)
}

/// As Python's `str` has it, which is how a judge makes an argument of a value.
pub fn printed(value: Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::String(text) => text,
        Value::Number(number) if number.is_f64() => {
            let text = format!("{:?}", number.as_f64().unwrap_or_default());
            match text.split_once('e') {
                Some((digits, exponent)) => {
                    format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap_or_default())
                }
                None => text,
            }
        }
        other => other.to_string(),
    }
}
