//! The workbook: a summary as Themis lays it out, and a row for each test.

use rust_xlsxwriter::{Color, Format, FormatAlign, Workbook, Worksheet, XlsxError};

use crate::base::wording::{printable, shortened};
use crate::base::{Message, ToMessage, say};
use crate::model::{Points, Standing};
use crate::report::marks::{Entry, Mark, Marks, explanation, subtask_line, test_points, verdict};
use crate::report::scores::{milliseconds, rounded};

const TWO_DECIMALS: &str = "0.00";
const MOST_CHARACTERS: usize = 2000;
const NOTE_WIDTH: usize = 60;

/// A row of the sheet of details, after the contestant's name.
#[derive(Clone, Default)]
struct Detail {
    problem: String,
    source: String,
    test: String,
    subtask: String,
    verdict: String,
    points: Option<Points>,
    max_points: Option<Points>,
    milliseconds: Option<f64>,
    mebibytes: Option<f64>,
    note: String,
    compiler: String,
}

pub fn of(marks: Marks) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    write_summary(workbook.add_worksheet().set_name(say!("Summary").to_string())?, marks)?;
    write_details(workbook.add_worksheet().set_name(say!("Details").to_string())?, marks)?;
    workbook.save_to_buffer()
}

/// Each heading comes with the width of its column. The contestants' column is put first.
fn write_headings(
    sheet: &mut Worksheet,
    marks: Marks,
    mut headings: Vec<(Message, usize)>,
) -> Result<(), XlsxError> {
    let names = marks.ranking.standings.iter().map(|standing| standing.contestant.name.chars().count() + 2);
    headings.insert(0, (say!("Contestant"), names.max().unwrap_or(0)));
    let format =
        Format::new().set_bold().set_background_color(Color::RGB(0xDDEBF7)).set_align(FormatAlign::Center);
    for (column, (heading, width)) in (0..).zip(headings) {
        let heading = heading.to_string();
        sheet.set_column_width(column, width.max(heading.chars().count() + 4).min(60) as f64)?;
        sheet.write_string_with_format(0, column, heading, &format)?;
    }
    sheet.set_freeze_panes(1, 1).map(drop)
}

fn write_summary(sheet: &mut Worksheet, marks: Marks) -> Result<(), XlsxError> {
    let mut headings: Vec<_> =
        marks.ranking.problems.iter().map(|problem| (problem.name.to_message(), 10)).collect();
    headings.push((say!("Total"), 10));
    write_headings(sheet, marks, headings)?;
    let number = Format::new().set_num_format(TWO_DECIMALS);
    // A compile error is shown as a word, and counts as 0 in a sum.
    let compile_error =
        Format::new().set_num_format(format!("\"{}\"", Mark::CompileError.sign())).set_font_color(Color::Red);
    let incomplete = Format::new()
        .set_num_format("0.00\"?\"")
        .set_background_color(Color::Yellow)
        .set_align(FormatAlign::Right);
    let format_of = |mark: Mark| if mark.is_incomplete() { &incomplete } else { &number };
    for (row, standing) in (1..).zip(&marks.ranking.standings) {
        sheet.write_string(row, 0, printable(&standing.contestant.name))?;
        for (column, Entry { mark, .. }) in (1..).zip(marks.entries(standing)) {
            match mark {
                Mark::Missing => continue,
                Mark::CompileError => sheet.write_number_with_format(row, column, 0, &compile_error)?,
                Mark::Ungraded => sheet.write_string_with_format(row, column, mark.sign(), &incomplete)?,
                Mark::PartlyUngraded(points) | Mark::Points(points) => {
                    sheet.write_number_with_format(row, column, rounded(points).to_f64(), format_of(mark))?
                }
            };
        }
        let last = u16::try_from(standing.scores.len() + 1).unwrap_or(u16::MAX);
        let format = format_of(marks.total(standing)).clone().set_bold();
        sheet.write_number_with_format(row, last, rounded(standing.total).to_f64(), &format)?;
    }
    Ok(())
}

fn write_details(sheet: &mut Worksheet, marks: Marks) -> Result<(), XlsxError> {
    let headings = vec![
        (say!("Problem"), 12),
        (say!("Source"), 36),
        (say!("Test"), 22),
        (say!("Subtask"), 10),
        (say!("Verdict"), 18),
        (say!("Points"), 8),
        (say!("Out of"), 8),
        (say!("Time (ms)"), 8),
        (say!("Memory (MiB)"), 8),
        (say!("Note"), NOTE_WIDTH),
        (say!("Compiler"), 24),
    ];
    write_headings(sheet, marks, headings)?;
    let format = Format::new().set_num_format(TWO_DECIMALS);
    let mut row = 0;
    for standing in &marks.ranking.standings {
        let name = printable(&standing.contestant.name);
        for detail in details(marks, standing) {
            row += 1;
            // An empty string leaves its cell out.
            let texts =
                [&name, &detail.problem, &detail.source, &detail.test, &detail.subtask, &detail.verdict];
            sheet.write_row(row, 0, texts.map(|text| shortened(text, MOST_CHARACTERS)))?;
            // The points of a test are not rounded, so that the column adds up to the mark.
            let points = detail.points.map(Points::to_f64);
            let numbers =
                [points, detail.max_points.map(Points::to_f64), detail.milliseconds, detail.mebibytes];
            for (column, number) in (6..).zip(numbers) {
                if let Some(number) = number {
                    sheet.write_number_with_format(row, column, number, &format)?;
                }
            }
            if !detail.note.is_empty() {
                write_note(sheet, row, &shortened(&detail.note, MOST_CHARACTERS))?;
            }
            sheet.write_string(row, 11, &detail.compiler)?;
        }
    }
    sheet.autofilter(0, 0, row, 11).map(drop)
}

fn write_note(sheet: &mut Worksheet, row: u32, note: &str) -> Result<(), XlsxError> {
    const LINE_HEIGHT: usize = 15;
    // Excel allows no row above 409 points.
    const MOST_LINES: usize = 27;
    // LibreOffice does not fit a row to its text on opening, so a long note would cover the rows beside it.
    let lines = textwrap::wrap(note, NOTE_WIDTH).len();
    if lines > 1 {
        sheet.set_row_height(row, (lines.min(MOST_LINES) * LINE_HEIGHT) as f64)?;
    }
    let format =
        Format::new().set_text_wrap().set_align(FormatAlign::Top).set_align(FormatAlign::Left).set_indent(1);
    sheet.write_string_with_format(row, 10, note, &format).map(drop)
}

fn details(marks: Marks, standing: &Standing) -> Vec<Detail> {
    let mut rows = Vec::new();
    for Entry { problem, work, mark } in marks.entries(standing) {
        let mut common = Detail { problem: printable(&problem.name), ..Detail::default() };
        let Some(work) = work else {
            rows.push(Detail { verdict: mark.meaning().unwrap_or_default(), ..common });
            continue;
        };
        common.source = work.name();
        common.compiler = work.score.compiler.as_ref().map(Message::to_string).unwrap_or_default();
        if let Some(result) = work.compile_error() {
            rows.push(Detail {
                verdict: verdict(result).to_string(),
                points: Some(Points::ZERO),
                max_points: Some(work.score.max_points),
                note: explanation(result).join("\n"),
                ..common
            });
            continue;
        }
        for result in work.results {
            rows.push(Detail {
                test: printable(&result.test().relative),
                subtask: Message::joined(", ", result.subtasks().map(|subtask| &subtask.name)).to_string(),
                verdict: verdict(result).to_string(),
                points: test_points(result),
                max_points: if result.is_ungraded() { None } else { Some(result.test().points) },
                milliseconds: result.outcome.usage.map(|usage| milliseconds(usage.cpu)),
                mebibytes: result.outcome.usage.map(|usage| usage.memory as f64 / f64::from(1 << 20)),
                note: explanation(result).into_iter().next().unwrap_or_default(),
                ..common.clone()
            });
        }
        // A subtask's rules may give less than its tests add up to.
        for score in &work.score.subtasks {
            let subtask = printable(&problem.subtasks[score.index].name);
            rows.push(Detail { subtask, note: subtask_line(problem, score), ..common.clone() });
        }
    }
    for remark in &standing.contestant.remarks {
        rows.push(Detail { note: remark.to_message().to_string(), ..Detail::default() });
    }
    rows
}
