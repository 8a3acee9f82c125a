//! The ways to call an interactor. Each gives its verdict as a checker of its protocol does.

use std::io::Write;
use std::path::MAIN_SEPARATOR;

use super::{Call, Ruling, cms, kattis, provide, testlib};
use crate::model::{Failure, Protocol};
use crate::os::Line;
use crate::text::{self, Readable};

/// In the order in which they are tried. Almost any failure could pass for testlib's rejection, so that is the last.
pub const PROTOCOLS: [Protocol; 3] = [Protocol::Kattis, Protocol::Cms, Protocol::Testlib];

/// With no `line`, the solution's part is the call's `output`. testlib's own output file goes to `log`.
pub fn call(
    protocol: Protocol,
    call: &Call,
    line: Option<Line>,
    log: &mut dyn Write,
) -> Result<Ruling, Failure> {
    let mut work = call.scratch()?;
    let as_stdin =
        |text: &dyn Readable| work.set_stdin(|file| text::copy_as_plain_text(text.reader()?, file).map(drop));
    if protocol == Protocol::Cms {
        as_stdin(call.input.text)?;
        provide(&mut work, &["said"], call.output)?;
        // Older managers open the test by this name.
        provide(&mut work, &["input.txt"], call.input.text)?;
        let pipes = line.as_ref().map_or(["said".into(), "heard".into()], |line| line.pipes.clone());
        work.line = line.map(|line| Line { is_on_streams: false, ..line });
        let (execution, printed) = call.run(&mut work, &pipes)?;
        return cms::ruling(execution, &printed);
    }
    as_stdin(call.output)?;
    provide(&mut work, &["input"], call.input.text)?;
    provide(&mut work, &["answer"], call.answer)?;
    work.line = line;
    if protocol == Protocol::Kattis {
        let feedback = work.folder().join("feedback");
        std::fs::create_dir(&feedback)?;
        let (execution, _) =
            call.run(&mut work, &["input", "answer", &format!("feedback{MAIN_SEPARATOR}")])?;
        return kattis::ruling(&execution, &feedback);
    }
    let (execution, _) = call.run(&mut work, &["input", "log", "answer"])?;
    if let Ok(written) = std::fs::File::open(work.folder().join("log")) {
        text::copy_with_lf(written, log)?;
    }
    testlib::ruling(&execution, "")
}
