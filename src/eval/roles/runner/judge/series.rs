//! Finds the inputs that a generator's run has made: one, or a numbered series.

use super::super::observation::{Observation, Written};
use super::RunContext;
use super::output::{Output, Wanted, fitness, output};
use crate::base::names::{folded, natural_order};
use crate::model::Failure;
use crate::program::{is_answer_like, is_input_like};

/// In natural order. Never empty.
pub fn inputs(context: &RunContext, seen: &Observation) -> Result<Vec<Output>, Failure> {
    let files = seen.written.iter().filter(|file| fitness(context, file, None, &Wanted::Input).is_some());
    let (named, mut others): (Vec<_>, Vec<_>) = files.partition(|file| has_mark(file, is_input_like));
    others.retain(|file| !has_mark(file, is_answer_like) && !file.is_read_back);
    // Names that say nothing, such as testlib's `1`, `2`…, must differ only in their numbers.
    let is_one_series = others.windows(2).all(|pair| unnumbered(pair[0]) == unnumbered(pair[1]));
    let mut series = if named.is_empty() && is_one_series { others } else { named };
    if series.iter().filter(|file| is_numbered(file)).count() < 2 {
        return Ok(vec![output(context, seen, None, &Wanted::Input)?]);
    }
    // A generator may write each input under the problem's name first, and then copy that file.
    let may_be_copy =
        |file: &Written| !is_numbered(file) || folded(&file.name) == folded(&context.files.usual_input);
    let has_twin =
        |file: &Written| series.iter().any(|other| other.name != file.name && other.hash == file.hash);
    if let Some(index) = series.iter().position(|file| may_be_copy(file) && has_twin(file)) {
        series.remove(index);
    }
    series.sort_by(|a, b| {
        natural_order(a.name.replace('\\', "/").as_ref(), b.name.replace('\\', "/").as_ref())
    });
    Ok(series.into_iter().map(Output::in_file).collect())
}

fn is_numbered(file: &Written) -> bool {
    file.name.contains(|letter: char| letter.is_ascii_digit())
}

fn unnumbered(file: &Written) -> String {
    file.name.replace(|letter: char| letter.is_ascii_digit(), "")
}

/// `1.inp`, `A.in1`, `input01.txt`, `test_1_in.txt` and `input/1.txt` all have the mark of an input.
fn has_mark(file: &Written, is_like: fn(&str) -> bool) -> bool {
    let words = file.name.rsplit(|letter: char| !letter.is_alphabetic()).map(|word| format!("a.{word}"));
    let mut names = [file.key.clone()].into_iter().chain(words);
    names.find(|name| is_input_like(name) || is_answer_like(name)).is_some_and(|name| is_like(&name))
}
