//! Puts the errors of the TOML reader in a teacher's words.
//!
//! The reader keeps only the text of an error. So a message of ours goes through it as JSON, and can still be translated.

use serde::de;

use super::written_path::backslash_advice;
use crate::base::wording::suggestion;
use crate::base::{Message, ToMessage, say};

/// For a value that a key cannot have.
pub fn refused<E: de::Error>(reason: impl ToMessage) -> E {
    E::custom(serde_json::to_string(&reason.to_message()).expect("a message holds only text"))
}

/// `error` is the reader's text, and `line` is the line of the config that it is about.
pub fn explained(error: &str, line: &str) -> Message {
    if let Ok(ours) = serde_json::from_str(error) {
        return ours;
    }
    let line = line.trim();
    wrong_brackets(error, line)
        .or_else(|| wrong_name(error))
        .or_else(|| wrong_type(error))
        .unwrap_or_else(|| wrong_syntax(error, line))
}

fn wrong_brackets(error: &str, line: &str) -> Option<Message> {
    match line {
        "[problem]" | "[problem.tests]" | "[problem.subtask]" | "[problem.program]"
            if error.ends_with("expected a sequence") =>
        {
            Some(say!("write [{line}], with double brackets", line))
        }
        "[[defaults]]" => Some(say!("write [defaults], with single brackets")),
        _ => None,
    }
}

fn wrong_name(error: &str) -> Option<Message> {
    if let Some(key) = error.strip_prefix("missing field `") {
        return Some(say!("this table needs the key `{key}`", key = key.trim_end_matches('`')));
    }
    let (start, known) = error.rsplit_once("`, expected")?;
    let known: Vec<_> = known.split('`').skip(1).step_by(2).collect();
    if let Some(value) = start.strip_prefix("unknown variant `") {
        return Some(Message::lines([say!("unknown value `{value}`", value), suggestion(value, &known)]));
    }
    let key = start.strip_prefix("unknown field `")?;
    let advice = match key {
        "out" | "jobs" | "in_place" | "exclude" => {
            say!("Move it above [defaults] and the first [[problem]].")
        }
        "dir" | "type" | "solution" => say!("Move it under a line [[problem]]."),
        _ => suggestion(key, &known),
    };
    Some(Message::lines([say!("unknown key `{key}`", key), advice]))
}

fn wrong_type(error: &str) -> Option<Message> {
    // The reader says this of a key that takes one of a few words.
    let expected =
        if error == "wanted string or table" { "a string" } else { error.rsplit_once("expected ")?.1 };
    Some(match expected {
        "a string" | "path string" => say!("the value must be a text in quotes, such as \"abc\""),
        "a string or a whole number" => say!("the value must be a text in quotes, or a whole number"),
        "a string or a list of strings" => {
            say!("the value must be a text in quotes, or a list such as [\"a\", \"b\"]")
        }
        "f64" => say!("the value must be a number with no quotes, such as 2 or 0.5"),
        "usize" => say!("the value must be a whole number from 0, with no quotes"),
        "a nonzero usize" => say!("the value must be a whole number from 1, with no quotes"),
        "a boolean" => say!("the value must be true or false, with no quotes"),
        "a sequence" => say!("the value must be a list in brackets, such as [\"a\", \"b\"]"),
        "a program" => say!(
            "the value must be the path of a program, in quotes\n\
             With flags, write a table such as {{ file = \"a.cpp\", flags = [\"-O0\"] }}."
        ),
        "statuses" => say!(
            "`expect` must be a status in quotes, or a list of statuses\n\
             For subtasks, write a table such as {{ small = \"ok\", large = \"time-limit\" }}."
        ),
        table if table.starts_with("[[") => say!("write this as a table, under a line {table}", table),
        _ => return None,
    })
}

fn wrong_syntax(error: &str, line: &str) -> Message {
    match error.split(", expected").next().unwrap_or_default() {
        "duplicate key" => say!(
            "this key is given twice\nKeep only one. For another problem, start with a line [[problem]]."
        ),
        "missing escaped value" | "too few unicode value digits" => {
            Message::lines([say!("a text in double quotes has a `\\`"), backslash_advice()])
        }
        _ if line.contains(['“', '”', '‘', '’']) => {
            say!("the line has curly quotes\nWrite straight quotes, as in \"abc\".")
        }
        _ if line.contains('\u{A0}') => {
            say!("the line has a no-break space\nType the line again, and do not paste it.")
        }
        "key with no value" | "invalid unquoted key" => {
            say!("the line must have the form `key = value`\nIf it is a comment, start it with #.")
        }
        "string values must be quoted"
        | "unexpected key or value"
        | "invalid boolean"
        | "invalid fraction" => say!(
            "the value is missing, or is not written correctly\n\
             Put a text in quotes, as in \"sum.cpp\".\n\
             Write a number with a point and no unit, as in 0.5.\n\
             Write true and false in small letters."
        ),
        "invalid basic string" | "invalid literal string" | "missing opening quote" => {
            say!("a text must have a quote at each end, as in \"abc\"")
        }
        "missing comma between array elements" => say!("a comma or a `]` is missing in this list"),
        "unclosed array" | "unclosed table" | "unclosed array table" => say!("a closing `]` is missing"),
        _ => say!("the line is not valid TOML: {error}", error),
    }
}

#[cfg(test)]
mod tests {
    use crate::base::{Locale, ToMessage};
    use crate::load::config::parse;

    #[test]
    fn a_common_mistake_is_told_in_both_languages() {
        let cases = [
            ("time_limit = '2'", "must be a number", "phải là một số"),
            ("time_limit = 0", "above 0", "lớn hơn 0"),
            ("time_limit = 1s", "no unit", "đơn vị"),
            ("time_limit: 1", "`key = value`", "`khóa = giá trị`"),
            ("dir = 'q'", "given twice", "hai lần"),
            ("name = 3", "in quotes", "dấu nháy"),
            ("name = 'a", "at each end", "hai đầu"),
            ("name = \"a\\SUM\"", "has a `\\`", "có dấu `\\`"),
            ("io = 'file'", "unknown value `file`", "giá trị `file`"),
            ("tpye = 'robot'", "unknown key `tpye`", "khóa `tpye`"),
            ("solution = 3", "path of a program", "đường dẫn"),
            ("data = 3", "or a list", "danh sách"),
            ("candidates = 'a'", "must be a list", "danh sách"),
            ("files = '[a'", "brackets", "ngoặc"),
            ("tests = [1]", "under a line [[problem.tests]]", "dưới dòng [[problem.tests]]"),
            ("[problem.tests]", "write [[problem.tests]]", "viết [[problem.tests]]"),
            ("[[problem.tests]]\nsample = 'yes'", "true or false", "true hoặc false"),
            ("[[problem.tests]]\ninput = '1'\ncount = 2", "`count`", "không thể có `count`"),
            ("[[problem.subtask]]\npoints = 1", "needs the key `name`", "khóa `name`"),
            ("[[problem.subtask]]\nname = 1\nrange = [1, 2, 3]", "first and the last", "test cuối"),
            ("[[problem.program]]\nfile = 'a'\nexpect = []", "must be a status", "trạng thái"),
        ];
        for (keys, english, vietnamese) in cases {
            let text = format!("[[problem]]\ndir = 'p'\n{keys}\n");
            let message = parse(text.as_bytes(), "config.toml".as_ref()).err().unwrap().to_message();
            assert!(message.to_string().contains(english), "{keys}: {message}");
            assert!(
                Locale::Vietnamese.apply(|| message.to_string()).contains(vietnamese),
                "{keys}: {message}"
            );
        }
    }
}
