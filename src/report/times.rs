//! What `times` found, for the terminal and as a page.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::style::{BAD, FAINT, HEADING, NOTABLE, styled};
use super::table::{aligned, cell, heading, line, plain};
use super::{Reporter, Verbosity, html};
use crate::base::wording::{duration, printable};
use crate::base::{Message, ToMessage, say};
use crate::model::{Event, EventSink, ProblemTimes, TestTime, Verdict};
use crate::os::Audience;
use crate::store::{NO_SUBJECT, Writer, privacy};

/// So many of a problem's slowest tests are shown without `-v`.
const SLOWEST: usize = 5;

pub struct TimesPage {
    pub path: PathBuf,
    pub writer: Arc<Writer>,
}

impl Reporter for TimesPage {
    fn render(&self, event: &Event, _: &dyn EventSink) -> io::Result<()> {
        let Event::Times(problems) = event else { return Ok(()) };
        let mut audience = Audience::EVERYONE;
        for problem in problems {
            audience = audience.and(privacy::of_folder(&problem.out, &self.path));
        }
        self.writer.write(
            &self.path,
            html::times::page(problems).into_string().as_bytes(),
            NO_SUBJECT,
            audience,
        )
    }
}

pub fn text(problems: &[ProblemTimes], verbosity: Verbosity) -> String {
    let mut text = String::new();
    if verbosity != Verbosity::Quiet {
        for problem in problems {
            text += &line(styled(HEADING, title(problem)));
            text += &line(table(problem, if verbosity == Verbosity::Verbose { usize::MAX } else { SLOWEST }));
        }
    }
    for problem in problems {
        for test in problem.slower() {
            text += &line(styled(NOTABLE, slowdown(problem, test)));
        }
    }
    if verbosity != Verbosity::Quiet {
        text += &line(conclusion(problems));
    }
    text
}

fn table(problem: &ProblemTimes, most: usize) -> String {
    if problem.tests.is_empty() {
        return String::new();
    }
    let mut rows = vec![Vec::from(headings().map(heading))];
    for test in problem.slowest_first().into_iter().take(most) {
        let [name, cpu, share, earlier] = cells(test);
        let share = if test.cpu > test.limit { cell(share, BAD) } else { plain(share) };
        rows.push(vec![plain(name), plain(cpu), share, cell(earlier, FAINT)]);
    }
    aligned(&rows, 1)
}

pub fn headings() -> [Message; 4] {
    [say!("test"), say!("CPU time"), say!("of the limit"), say!("before")]
}

/// The cells under the [`headings`].
pub fn cells(test: &TestTime) -> [String; 4] {
    let mut name = printable(&test.input);
    if let Some(status) = &test.failure {
        let status =
            status.parse::<Verdict>().map_or_else(|_| status.to_message(), |known| known.to_message());
        name += &format!(" ({status})");
    }
    let percent = (100.0 * test.cpu.div_duration_f64(test.limit)).round();
    let share = say!("{percent}% of {seconds} s", percent, seconds = test.limit.as_secs_f64());
    [name, duration(test.cpu), share.to_string(), test.earlier.map_or_else(|| "-".into(), duration)]
}

pub fn title(problem: &ProblemTimes) -> Message {
    let name = problem.name.to_message();
    let count = problem.tests.len();
    let total = duration(problem.tests.iter().map(|test| test.cpu).sum());
    match problem.unmeasured {
        _ if count == 0 => say!("{name}: no test has a time. Run `inp2out run` to measure them.", name),
        0 => say!("{name}: {count} {count|test takes|tests take} {total}", name, count, total),
        others => say!(
            "{name}: {count} {count|test takes|tests take} {total}, and {others} {others|has|have} no time",
            name,
            count,
            total,
            others
        ),
    }
}

pub fn slowdown(problem: &ProblemTimes, test: &TestTime) -> Message {
    say!(
        "{name}: {input} has become slower, from {earlier} to {time}",
        name = problem.name,
        input = test.input,
        earlier = duration(test.earlier.unwrap_or_default()),
        time = duration(test.cpu)
    )
}

pub fn conclusion(problems: &[ProblemTimes]) -> Message {
    let tests = || problems.iter().flat_map(|problem| &problem.tests);
    let compared = tests().filter(|test| test.earlier.is_some()).count();
    let count = tests().filter(|test| test.is_slower()).count();
    if compared == 0 {
        return say!("There are no earlier times to compare with");
    }
    say!("{count} of {compared} compared {compared|test|tests} became slower", count, compared)
}
