//! The workbook: a summary as Themis lays it out, and a row for each test.

use rust_xlsxwriter::{Color, Format, FormatAlign, Workbook, Worksheet, XlsxError};

use crate::base::wording::{printable, shortened};
use crate::report::marks::{Mark, Marks};

type Written = Result<(), XlsxError>;

const TWO_DECIMALS: &str = "0.00";
/// In characters.
const LONGEST_NOTE: usize = 2000;

pub fn of(marks: Marks) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    summary(workbook.add_worksheet().set_name(marks.phrases.summary)?, marks)?;
    details(workbook.add_worksheet().set_name(marks.phrases.details)?, marks)?;
    workbook.save_to_buffer()
}

fn headings(sheet: &mut Worksheet, headings: impl IntoIterator<Item = (String, usize)>) -> Written {
    let format =
        Format::new().set_bold().set_background_color(Color::RGB(0xDDEBF7)).set_align(FormatAlign::Center);
    for (column, (heading, width)) in (0..).zip(headings) {
        sheet.set_column_width(column, width.max(heading.chars().count() + 4).min(60) as f64)?;
        sheet.write_string_with_format(0, column, heading, &format)?;
    }
    sheet.set_freeze_panes(1, 1).map(drop)
}

fn widest_name(marks: Marks) -> usize {
    marks
        .ranking
        .standings
        .iter()
        .map(|standing| standing.contestant.name.chars().count() + 2)
        .max()
        .unwrap_or(0)
}

fn summary(sheet: &mut Worksheet, marks: Marks) -> Written {
    let phrases = marks.phrases;
    let problems = marks.ranking.problems.iter().map(|problem| (printable(&problem.name), 10));
    headings(
        sheet,
        [(phrases.contestant.into(), widest_name(marks))]
            .into_iter()
            .chain(problems)
            .chain([(phrases.total.into(), 10)]),
    )?;
    let number = Format::new().set_num_format(TWO_DECIMALS);
    // A zero that counts in a sum, and reads as what it is.
    let compile_error = Format::new()
        .set_num_format(format!("\"{}\"", phrases.short_compile_error))
        .set_font_color(Color::Red);
    let doubtful = Format::new()
        .set_num_format("0.00\"?\"")
        .set_background_color(Color::Yellow)
        .set_align(FormatAlign::Right);
    for (row, standing) in (1..).zip(&marks.ranking.standings) {
        sheet.write_string(row, 0, printable(&standing.contestant.name))?;
        for (column, (_, work)) in (1..).zip(marks.works(standing)) {
            match Mark::of(work, standing) {
                Mark::Missing => continue,
                Mark::CompileError => sheet.write_number_with_format(row, column, 0, &compile_error),
                Mark::Ungraded => {
                    sheet.write_string_with_format(row, column, Mark::Ungraded.sign(phrases), &doubtful)
                }
                Mark::PartlyUngraded(points) => {
                    sheet.write_number_with_format(row, column, points.to_f64(), &doubtful)
                }
                Mark::Points(points) => sheet.write_number_with_format(row, column, points.to_f64(), &number),
            }?;
        }
        let last = u16::try_from(standing.scores.len() + 1).unwrap_or(u16::MAX);
        let format = if marks.total(standing) == Mark::Points(standing.total) { &number } else { &doubtful };
        sheet.write_number_with_format(row, last, standing.total.to_f64(), &format.clone().set_bold())?;
    }
    Ok(())
}

fn details(sheet: &mut Worksheet, marks: Marks) -> Written {
    let (phrases, number) = (marks.phrases, Format::new().set_num_format(TWO_DECIMALS));
    let (time, memory) = (format!("{} (ms)", phrases.time), format!("{} (MiB)", phrases.memory));
    let texts = [
        (phrases.contestant, widest_name(marks)),
        (phrases.problem, 12),
        (phrases.source, 36),
        (phrases.test, 22),
        (phrases.subtask, 10),
        (phrases.verdict, 18),
    ];
    let numbers = [phrases.points, phrases.out_of, &time, &memory].map(|heading| (heading, 8));
    let all = texts.into_iter().chain(numbers).chain([(phrases.note, 60)]);
    headings(sheet, all.map(|(heading, width)| (heading.to_owned(), width)))?;
    let mut row = 0;
    let mut add = |texts: [&str; 6], numbers: [Option<f64>; 4], note: &str| -> Written {
        row += 1;
        for (column, text) in (0..).zip(texts).chain([(10, note)]).filter(|(_, text)| !text.is_empty()) {
            sheet.write_string(row, column, shortened(text, LONGEST_NOTE))?;
        }
        for (column, value) in (6..).zip(numbers) {
            value
                .map(|value| sheet.write_number_with_format(row, column, value, &number).map(drop))
                .transpose()?;
        }
        Ok(())
    };
    for standing in &marks.ranking.standings {
        let name = &printable(&standing.contestant.name);
        for (problem, work) in marks.works(standing) {
            let title = &printable(&problem.name);
            let Some(work) = work else {
                add(
                    [name, title, "", "", "", Mark::of(None, standing).meaning(phrases).unwrap_or_default()],
                    [None; 4],
                    "",
                )?;
                continue;
            };
            let source = &work.source();
            if let Some(result) = work.compile_error() {
                let numbers = [Some(0.0), Some(work.score.max_points.to_f64()), None, None];
                add(
                    [name, title, source, "", "", marks.verdict(result)],
                    numbers,
                    &marks.explanation(result).join("\n"),
                )?;
                continue;
            }
            for result in work.results {
                let subtasks: Vec<_> = result.subtasks().map(|subtask| printable(&subtask.name)).collect();
                let (usage, is_graded) = (result.outcome.usage, !result.is_ungraded());
                let numbers = [
                    result.points().filter(|_| is_graded).map(|points| points.to_f64()),
                    is_graded.then_some(result.test().points.to_f64()),
                    usage.map(|usage| crate::report::milliseconds(usage.cpu)),
                    usage.map(|usage| usage.memory as f64 / f64::from(1 << 20)),
                ];
                let texts = [
                    name,
                    title,
                    source,
                    &printable(&result.test().relative),
                    &subtasks.join(", "),
                    marks.verdict(result),
                ];
                add(texts, numbers, marks.explanation(result).first().map_or("", String::as_str))?;
            }
            // A subtask's rules may give less than its tests add up to.
            for own in &work.score.subtasks {
                let line = marks.subtask_line(problem, own);
                add(
                    [name, title, source, "", &printable(&problem.subtasks[own.index].name), ""],
                    [None; 4],
                    &line,
                )?;
            }
        }
        for remark in &standing.contestant.remarks {
            add([name, "", "", "", "", ""], [None; 4], &(phrases.remark)(remark))?;
        }
    }
    sheet.autofilter(0, 0, row, 10).map(drop)
}
