//! What the types share: the forms that an input may take, and the errors.

use std::io::{self, Read};

use super::{ProblemType, Random, rows};

const CHECKERS: &str = "5\n-K-+-\n+-o-+\n-+-+-\n+-+-+\n-+-+-\n";
const BISHOP: &str = "2\nC 1 C 5\nH 8 H 1\n";
const ROBOT: &str = "5 3\n..#..\n.....\n.....\n";
const SAMPLES: [(&str, &str, &str); 3] = [
    ("checkers", CHECKERS, "1 2\n3 4\n"),
    ("bishop", BISHOP, "2 C 1 A 3 C 5\nImpossible\n"),
    ("robot", ROBOT, "2\n"),
];

fn solve_from(kind: &str, input: impl Read) -> Result<String, String> {
    let mut answer = Vec::new();
    kind.parse::<ProblemType>().unwrap().solve(input, &mut answer).map_err(|error| error.to_string())?;
    Ok(String::from_utf8(answer).unwrap())
}

pub fn solve(kind: &str, input: impl AsRef<[u8]>) -> Result<String, String> {
    solve_from(kind, input.as_ref())
}

/// Why the type's checker rejects `answer`, if it does.
pub fn fault(kind: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Option<String> {
    let fault = kind.parse::<ProblemType>().unwrap().verify(input.as_ref(), answer.as_ref());
    fault.unwrap().map(|message| message.to_string())
}

/// Delivers a byte at a time, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

fn forms(clean: &str) -> Vec<Vec<u8>> {
    let (header, body) = clean.split_once('\n').unwrap();
    let spaced: String = body.chars().flat_map(|cell| [cell, ' ']).collect();
    let texts = [
        clean.to_owned(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\r\r\n"),
        format!("\u{FEFF}{clean}"),
        format!("{clean}\x1A"),
        format!("{}\x1A", clean.trim_end()),
        clean.trim_end().to_owned(),
        format!("\n \n{}", clean.replace('\n', "\n\n")),
        clean.replace('\n', " \t\u{A0}\n\u{A0}\t "),
        format!("{header}\n{spaced}"),
        format!("{header}\n{}", body.replace(' ', "")),
        clean.to_lowercase(),
        clean.to_uppercase(),
    ];
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let wide = [utf16(&texts[1], u16::to_le_bytes), utf16(&texts[9], u16::to_be_bytes)];
    texts.into_iter().map(String::into_bytes).chain(wide).collect()
}

#[test]
fn every_form_gives_the_clean_answer() {
    for (kind, clean, answer) in SAMPLES {
        for form in forms(clean) {
            let shown = String::from_utf8_lossy(&form);
            assert_eq!(solve(kind, &form).as_deref(), Ok(answer), "{shown:?}");
            assert_eq!(solve_from(kind, Trickle(&form)).as_deref(), Ok(answer), "{shown:?}");
        }
    }
}

#[test]
fn every_form_holds_across_many_buffers() {
    let clean = format!("701 300\n{}", format!("{}\n", ".".repeat(701)).repeat(300));
    for form in forms(&clean) {
        assert_eq!(solve("robot", form).unwrap(), "300\n");
    }
}

#[test]
fn errors_give_the_place_and_the_cause() {
    #[rustfmt::skip]
    let cases = [
        ("robot", "", "line 1, column 1: expected the width, found the end of the file\nThe file is empty."),
        ("robot", "x 2", "line 1, column 1: expected the width, a number from 1 to 20000, found `x`"),
        ("robot", "2 -2", "line 1, column 3: expected the height, a number from 1 to 20000, found `-`"),
        ("robot", "2 0", "line 1, column 3: expected the height, a number from 1 to 20000, found 0"),
        ("robot", "20001 2", "line 1, column 1: expected the width, a number from 1 to 20000, found 20001"),
        ("robot", "99999999999999999999999 2", "found a far larger number"),
        ("robot", "2 2 2\n", "line 1, column 5: expected the end of the line after the height, found `2`"),
        ("robot", "2 2\r\n..\r\n\u{A0}.ố\r\n", "line 3, column 3: expected `#` (wall) or `.` (free), found `ố` (U+1ED1)"),
        ("robot", "3 3\n...\n..\n...\n", "line 3, column 3: row 2 is too short: expected 3 cells, found 2"),
        ("robot", "3 3\n...\n.....\n", "line 3, column 4: row 2 is too long: expected 3 cells, found 5"),
        ("robot", "2 3\n...\n...\n", "swapped.\nThe width comes first: `3 2`"),
        ("robot", "3 2\n..\n..\n..\n", "swapped.\nThe width comes first: `2 3`"),
        ("robot", "2 2\n..\n", "line 3, column 1: expected row 2 of 2, found the end of the file"),
        ("robot", "2 1\n..\n\n..\n", "line 4, column 1: expected the end of the file after row 1"),
        ("robot", "2 1\n..\n\x1A..", "line 3, column 2: expected the end of the file"),
        ("robot", "2\0 \0", "UTF-16 without a BOM"),
        ("robot", CHECKERS, "looks like a `checkers` input"),
        ("checkers", BISHOP, "looks like a `bishop` input"),
        ("bishop", ROBOT, "looks like a `robot` input"),
        ("checkers", "5001\n", "from 1 to 5000, found 5001"),
        ("checkers", "2\n-K\n0-\n", "line 3, column 1: expected `K` (king) or `o` (piece) or `+` (dark square), found `0`\nWrite the letter"),
        ("checkers", "2\nK-\n-o\n", "line 2, column 1: expected `-` (light square), found `K`\nThe top-left square is light"),
        ("checkers", "2\n-K\n+-\n", "expected at least one opposing piece `o`"),
        ("checkers", "2\n-o\n+-\n", "expected at least one king `K`"),
        ("bishop", "100000001\n", "from 0 to 100000000, found 100000001"),
        ("bishop", "100000000\nA 1 A 1\n", "line 3, column 1: expected case 2 of 100000000"),
        ("bishop", "2\nA 1 A 1\nI 1 A 1\n", "line 3, column 1: expected a column, a letter from A to H, found `I`"),
        ("bishop", "1\nA 1 A 10\n", "line 2, column 7: expected a row, a number from 1 to 8, found 10"),
        ("bishop", "1\nA 1\n", "line 2, column 4: expected a column, a letter from A to H, found the end of the line"),
        ("bishop", "1\nA 1 A 1\nA 1 A 1\n", "line 3, column 1: expected the end of the file after case 1"),
    ];
    for (kind, input, expected) in cases {
        let error = solve(kind, input).unwrap_err();
        assert!(error.contains(expected), "{kind} {input:?}: {error}");
    }
}

#[test]
fn a_bad_cell_is_found_in_every_column() {
    for column in 0..130 {
        let mut row = vec![b'.'; 130];
        row[column] = b'/';
        let error = solve("robot", rows::text("130 1", &[row])).unwrap_err();
        assert!(error.starts_with(&format!("line 2, column {}:", column + 1)), "{error}");
    }
}

#[test]
fn checkers_take_any_form_of_a_right_answer_and_nothing_more() {
    for (kind, input, answer) in SAMPLES {
        for form in [answer.replace('\n', " \r\n\r\n"), format!("\u{FEFF}{}\x1A", answer.trim_end())] {
            assert_eq!(fault(kind, input, form), None);
        }
        for wrong in [vec![], vec![0xFF, 0, 1], answer.repeat(2).into(), format!("0{answer}").into()] {
            assert!(fault(kind, input, &wrong).is_some(), "{kind} {wrong:?}");
        }
        for endless in [b'1', 0] {
            let kind: ProblemType = kind.parse().unwrap();
            let answer = answer.as_bytes().chain(io::repeat(endless));
            assert!(kind.verify(input.as_bytes(), answer).unwrap().is_some());
        }
    }
}

#[test]
fn only_the_whole_answer_of_the_solver_passes_without_the_checker() {
    for (kind, input, _) in SAMPLES {
        let answer = solve(kind, input).unwrap();
        let kind: ProblemType = kind.parse().unwrap();
        let is_right = |text: &str| kind.check(&input.as_bytes(), &text.as_bytes()).unwrap().is_none();
        assert!(
            is_right(&answer)
                && is_right(&answer.replace('\n', "\r\n"))
                && is_right(&answer.replace('\n', " \n"))
        );
        for wrong in
            [String::new(), answer.repeat(2), answer[..answer.len() - 2].into(), format!("9{}", &answer[1..])]
        {
            assert!(!is_right(&wrong), "{kind}: {wrong}");
        }
    }
}

#[test]
fn untidy_forms_are_named_but_for_line_ends_and_final_blanks() {
    for (kind, clean, _) in SAMPLES {
        let line_format = kind.parse::<ProblemType>().unwrap().line_format();
        let found = |text: String| {
            crate::text::format_lints(&text.as_bytes(), line_format).unwrap().into_keys().collect::<Vec<_>>()
        };
        assert_eq!(found(clean.replace('\n', " \t\r\n") + "\x1A"), []);
        assert_eq!(found(format!("\u{FEFF}\n {}", clean.trim_end())).len(), 4);
        assert_eq!(found(clean.to_lowercase()).is_empty(), kind == "robot");
    }
}

#[test]
fn every_shape_is_legal_and_can_be_drawn_at_every_small_size() {
    for kind in ProblemType::all() {
        let generator = kind.generator();
        for (name, make) in generator.shapes {
            for size in generator.sizes.clone().take(40) {
                for seed in 0..10 {
                    let input = make(size, &mut Random::new(seed, 0));
                    let text = String::from_utf8_lossy(&input);
                    assert!(kind.validate(&input[..]).is_ok(), "{kind} {name}:\n{text}");
                    assert!(!kind.pictures(&input[..]).unwrap().is_empty());
                    assert!(kind.simpler(&input).take(20).all(|simpler| simpler != input));
                }
            }
        }
    }
}
