//! The ways to call an interactor. Each gives its verdict as a checker of its protocol does.

use std::io::Write;

use super::{Call, Ruling, cms, kattis, provide, provide_stdin, testlib};
use crate::model::{Failure, Protocol};
use crate::os::Line;
use crate::text;

/// In the order in which they are tried. Almost any failure could pass for testlib's rejection, so testlib is last.
pub const PROTOCOLS: [Protocol; 3] = [Protocol::Kattis, Protocol::Cms, Protocol::Testlib];

/// With no `line`, the solution's part is the call's `output`. testlib's own output file goes to `log`.
pub fn call(
    protocol: Protocol,
    call: &Call,
    line: Option<Line>,
    log: &mut dyn Write,
) -> Result<Ruling, Failure> {
    if protocol == Protocol::Cms {
        let mut work = call.scratch()?;
        provide_stdin(&work, call.input.text)?;
        provide(&mut work, &["said"], call.output)?;
        // Older managers open the test by this name.
        provide(&mut work, &["input.txt"], call.input.text)?;
        let pipes = line.as_ref().map_or(["said".into(), "heard".into()], |line| line.pipes.clone());
        work.line = line.map(|line| Line { is_on_streams: false, ..line });
        return cms::ruling(call.run(&mut work, &pipes)?, &call.name);
    }
    let mut work = call.scratch_with_output_on_stdin()?;
    work.line = line;
    if protocol == Protocol::Kattis {
        return kattis::run(call, &mut work);
    }
    let execution = call.run(&mut work, &["input", "log", "answer"])?.execution;
    if let Ok(written) = std::fs::File::open(work.folder().join("log")) {
        text::copy_with_lf(written, log)?;
    }
    testlib::ruling(&execution, "", call)
}
