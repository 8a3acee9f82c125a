//! Finds the inputs that a generator's run has made: one, or a numbered series.

use super::output::{Output, Written};
use super::{Files, Run, Wanted};
use crate::base::names::{folded, natural_order};
use crate::model::Failure;
use crate::program::{is_answer_like, is_input_like};
use crate::text;

impl Files {
    /// In natural order. Never empty.
    pub fn inputs(&self, run: &mut Run) -> Result<Vec<Output>, Failure> {
        let mut files = run.written()?;
        files.retain(|file| !self.is_aside(file, run, Wanted::Input));
        let (named, mut others): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| has_mark(file, is_input_like));
        others.retain(|file| !has_mark(file, is_answer_like) && !file.is_read_back);
        // Names that say nothing, such as testlib's `1`, `2`…, must differ only in their numbers.
        let is_one_series =
            others.windows(2).all(|pair| unnumbered(&pair[0].name) == unnumbered(&pair[1].name));
        let mut series = if named.is_empty() && is_one_series { others } else { named };
        let is_numbered = |file: &Written| file.name.contains(|letter: char| letter.is_ascii_digit());
        if series.iter().filter(|file| is_numbered(file)).count() < 2 {
            return Ok(vec![self.output(run, Wanted::Input)?]);
        }
        // It may write each input under the problem's name first, and then copy that.
        let is_working_copy = |file: &Written| {
            let content = |file: &Written| text::content_hash(&file.path.as_path()).ok();
            let own = (!is_numbered(file) || folded(&file.name) == folded(&self.usual_input))
                .then(|| content(file));
            own.is_some_and(|own| series.iter().any(|other| other.path != file.path && content(other) == own))
        };
        let copy = series.iter().position(is_working_copy);
        copy.map(|index| series.remove(index));
        series.sort_by(|a, b| {
            natural_order(a.name.replace('\\', "/").as_ref(), b.name.replace('\\', "/").as_ref())
        });
        Ok(series.into_iter().map(|file| Output { path: file.path, name: Some(file.name) }).collect())
    }
}

fn unnumbered(name: &str) -> String {
    name.replace(|letter: char| letter.is_ascii_digit(), "")
}

/// As `1.inp`, `A.in1`, `input01.txt`, `test_1_in.txt` and `input/1.txt` have that of an input.
fn has_mark(file: &Written, is_like: fn(&str) -> bool) -> bool {
    let mut words = file.name.split(|letter: char| !letter.is_alphabetic());
    let is_open = !is_input_like(&file.key) && !is_answer_like(&file.key);
    is_like(&file.key)
        || is_open && words.rfind(|word| is_mark(word)).is_some_and(|word| is_like(&format!("a.{word}")))
}

fn is_mark(word: &str) -> bool {
    [is_input_like, is_answer_like].iter().any(|is_like| is_like(&format!("a.{word}")))
}
