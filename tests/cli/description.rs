//! `input_format` and `constraints`: the notation, validation, packed validators and `describe`.

use crate::folder::Folder;
use crate::transcript;

/// Constraints are separated by `;`.
fn keys(format: &str, constraints: &str) -> String {
    let list: Vec<_> = constraints.split_terminator(';').map(|text| format!("'{text}'")).collect();
    format!("input_format = '''\n{format}\n'''\nconstraints = [{}]\n", list.join(", "))
}

const LONG: &str = "99999999999999999999999999999999999999";

/// A format, its constraints, a legal input, and illegal inputs with a part of the fault of each.
type Row = (&'static str, &'static str, &'static str, &'static [(&'static str, &'static str)]);

const ROWS: &[Row] = &[
    (
        "n q\na[n]\nq lines: l r",
        "1 ≤ n, q ≤ 2·10^5;−10⁹ ≤ a ≤ 2.10^9;1 <= l <= r <= n",
        "3 2\n5 -7 2000000000\n1 3\n2 2\n",
        &[
            ("3 1\n5 -7\n1 3\n", "line 2: expected 3 values of `a[n]`, found 2"),
            ("1 1\n5 6\n1 1\n", "line 2: expected the end of the line after a[1], found `6`"),
            ("2 2\n5 6\n1 1\n", "line 4: expected 2 lines with `l`, but the file has 1"),
            ("2 1\n5 6\n2 1\n", "line 3: `1 <= l <= r <= n` does not hold for r = 1, l = 2"),
            ("2 1\n5 -1000000001\n1 1\n", "does not hold for a[2] = -1000000001"),
            ("1 1\n05\n1 1\n", "no leading zero"),
            ("1\u{A0}1\n5\n1 1\n", "expected a whole number for n"),
            ("1 1\n\u{A0}5\n1 1\n", "expected a whole number for a[1]"),
            ("1 1\n5\n1 1\n7\n", "line 4: expected the end of the file, found `7`"),
        ],
    ),
    (
        "t\nt times:\n\tn\n\tn-1 lines: u v",
        "tree(n, u, v);sum(n) <= 5",
        "2\n1\n4\n1 2\n4 2\n2 3\n",
        &[
            (
                "1\n3\n1 2\n2 1\n",
                "line 4: `tree(n, u, v)` does not hold for u = 2, v = 1, which closes a cycle",
            ),
            ("1\n2\n1 3\n", "v = 3, n = 2"),
            ("3\n2\n1 2\n2\n1 2\n2\n1 2\n", "line 6: `sum(n) <= 5` does not hold for sum(n) = 6"),
            ("1\n1000000000000000000000000\n1 2\n", "but the file has 1"),
        ],
    ),
    (
        "n\na[n]\nb[n]\nk",
        "a <= b;b < k;permutation(a);sorted(b)",
        "3\n2 1 3\n2 2 8\n9\n",
        &[
            ("2\n2 1\n1 5\n9\n", "line 3: `a <= b` does not hold for b[1] = 1, a = 2"),
            ("2\n1 2\n5 9\n9\n", "line 3: `b < k` does not hold for b = 9, k = 9"),
            ("2\n1 1\n5 5\n9\n", "a = 1, which is on line 2 already"),
            ("2\n1 2\n5 4\n9\n", "`sorted(b)` does not hold for b[2] = 4"),
        ],
    ),
    (
        "r\nr lines: s\nop x name",
        "s in [.#]{r};symmetric(s);op in {ADD, ASK};real(x, 2);|x| < 1/2;name in [a-z ]{0,5}",
        "2\n.#\n##\nASK -0.49 a b\n",
        &[
            ("2\n.#\n#\nASK 0\n", "line 3: `s in [.#]{r}` does not hold for |s| = 1, r = 2"),
            ("2\n.#\n#x\nASK 0\n", "character 2 of s, which is `x`"),
            ("2\n.#\n.#\nASK 0\n", "mirror image on line 2"),
            ("1\n.\nSUM 0\n", "op = SUM"),
            ("1\n.\nADD 0.5\n", "x = 0.5"),
            ("1\n.\nADD 0.125\n", "`real(x, 2)` does not hold for x = 0.125"),
            ("1\n.\nADD 0 ab cde\n", "|name| = 6"),
        ],
    ),
    (
        "n\nlines until end: u v c",
        "connected(n, u, v);simple(u, v);acyclic(u, v);c in {1, 2, 5};distinct(u, c)",
        "3\n1 2 1\n1 3 2\n2 3 1\n",
        &[
            ("4\n1 2 1\n1 3 2\n2 3 1\n", "vertex 4, which has no path"),
            ("2\n1 2 1\n2 1 2\n", "`simple(u, v)`"),
            ("3\n1 2 1\n2 3 1\n3 1 1\n", "`acyclic(u, v)`"),
            ("2\n1 2 3\n", "c = 3"),
            ("3\n1 2 1\n1 3 1\n", "`distinct(u, c)`"),
        ],
    ),
    (
        "a b c",
        "a*b - c*c <= 0;c <= 2^a - 1",
        "LONG LONG LONG\n",
        &[("LONG LONG 5\n", "a*b - c*c"), ("3 1 8\n", "2^a - 1"), ("1LONG 1 1\n", "at most 38 digits")],
    ),
];

/// The legal input of a row comes first.
fn folder_of((format, constraints, legal, illegal): &Row) -> Folder {
    let folder = Folder::new();
    folder.write("config.toml", format!("[[problem]]\ndir = 'p'\n{}", keys(format, constraints)));
    for (input, number) in [*legal].into_iter().chain(illegal.iter().map(|case| case.0)).zip(1..) {
        folder.write(format!("p/{number}.inp"), input.replace("LONG", LONG));
        folder.write(format!("p/{number}.out"), "0\n");
    }
    folder
}

/// Here blank lines are values, so a file that is saved with more or fewer of them is another input.
#[test]
fn only_the_last_of_some_empty_lines_may_be_cut_off() {
    transcript::leave_out("only the verdicts matter");
    let folder = folder_of(&("n\nn lines: s", "s in [a-z ]{0,9}", "3\na b\n\n", &[("3\na b\n", "")]));
    folder.run("check --json").exits(1).gives(&["unverified", "invalid-input"]);
}

#[test]
fn a_fault_names_its_line_however_the_file_was_saved() {
    transcript::leave_out("the table says what is printed");
    for row in ROWS {
        let folder = folder_of(row);
        let faults = || {
            let tests = folder.run("check --json").exits(1).events("test");
            Vec::from_iter(tests.iter().map(|test| test["message"].as_str().unwrap_or_default().to_owned()))
        };
        let clean = faults();
        assert_eq!(clean[0], "");
        for (fault, (_, part)) in clean[1..].iter().zip(row.3) {
            assert!(fault.contains(part), "{fault:?} lacks {part:?}");
        }
        // The long margin lets the tight loops take the values.
        for (line_end, end) in [("\r\n", "\x1A"), (&format!("{:30}\t\n", "")[..], "\n\n\n")] {
            for number in 1..=clean.len() {
                let name = format!("p/{number}.inp");
                let text = folder.read(&name).replace(['\u{FEFF}', '\r', '\x1A'], "");
                folder.write(name, format!("\u{FEFF}{}{end}", text.trim_end().replace('\n', line_end)));
            }
            assert_eq!(faults(), clean);
        }
    }
}

#[test]
fn a_mistake_in_a_description_is_shown_in_its_place() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/1.inp", "1\n")]);
    let nested = format!("n <= {}1{}", "(".repeat(40), ")".repeat(40));
    for keys in [
        keys("n\na[n]", "1 ≤ n ≤ 10;1 ≤ a_i ≤ 5"),
        keys("n\nn lines u v", ""),
        keys("a[n]\nn", ""),
        keys("n m\na[n]\nb[m]", "a < b"),
        keys("n m", "n <= 10, m <= 5"),
        keys("n", "n <= 10^100"),
        keys("n", "n in [1, 5]"),
        keys("n\na[n]", "distnct(a)"),
        keys("n", &nested),
        keys("n", "") + "[[problem.subtask]]\nname = 'a'\nconstraints = [\n\t\"n \\u2264 5 <\",\n]",
        "constraints = ['n > 0']".into(),
    ] {
        folder.write("config.toml", format!("[[problem]]\ndir = 'p'\n{keys}").replace('\n', "\r\n"));
        folder.run("check").exits(2);
    }
}

fn config_with_subtasks(keys_of_problem: &str, bound: u32) -> String {
    format!(
        "[defaults]\n{}[[problem]]\ndir = 'p'\n{keys_of_problem}\n\
         [[problem.subtask]]\nname = 'small'\npoints = 1\nrange = [1, 2]\nconstraints = ['n <= {bound}']\n\
         [[problem.subtask]]\nname = 'large'\npoints = 1\nrange = [2, 3]\n",
        keys("n", "1 <= n <= 100")
    )
}

#[test]
fn a_subtask_has_its_own_constraints_and_the_cache_follows_them() {
    let _transcript = transcript::start();
    let folder = Folder::new();
    for (number, input) in [(1, "5\n"), (2, "10\n"), (3, "100\n")] {
        folder.write(format!("p/{number}.inp"), input);
        folder.write(format!("p/{number}.out"), "0\n");
    }
    folder.write("config.toml", config_with_subtasks("", 10));
    folder.run("check").exits(0);
    folder.write("config.toml", config_with_subtasks("", 9));
    folder.write("p/1.inp", "101\n");
    folder.run("check").exits(1).prints("the input does not fit the subtask small");
    folder.run("pack kattis --to k").exits(2);
}

#[cfg(unix)]
#[test]
fn a_packed_validator_agrees_with_ours() {
    transcript::leave_out("the table says what is legal");
    if !crate::tools::has("g++") {
        return;
    }
    for row in [&ROWS[2], &ROWS[3], &ROWS[5]] {
        let folder = folder_of(row);
        folder.run("pack kattis p/1.inp --to k").exits(0);
        folder
            .shell("g++ -std=c++11 -o v k/input_validators/description/validator.cpp && ./v <p/1.inp")
            .exits(42);
        for number in 2..row.3.len() + 2 {
            folder.shell(&format!("./v <p/{number}.inp")).exits(43);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_package_keeps_the_description_beside_the_program() {
    transcript::leave_out("only the verdicts matter");
    if !crate::tools::has("g++") || !crate::tools::has("python3") {
        return;
    }
    for (format, first, last) in [
        ("kattis", "data/secret/1-small/1.in", "data/secret/2-large/3.in"),
        ("polygon", "tests/01", "tests/04"),
    ] {
        let folder = Folder::with(&[("odd.py", "import sys\nsys.exit(int(input()) % 2 == 0)")]);
        for number in 1..=3 {
            folder.write(format!("p/{number}.inp"), format!("{}\n", 2 * number + 1));
            folder.write(format!("p/{number}.out"), "0\n");
        }
        folder.write("own.toml", config_with_subtasks("validator = 'odd.py'", 10));
        folder.run(&format!("pack {format} -c own.toml --to k")).exits(0);
        for (file, input, is_legal) in [(last, "11\n", true), (last, "12\n", false), (first, "11\n", false)] {
            folder.write(format!("k/{file}"), input);
            let run = folder.run("check k --json").exits((!is_legal).into());
            let is_invalid = |test: &serde_json::Value| {
                test["status"] == "invalid-input" && test["input"] == format!("k/{file}")
            };
            assert_eq!(run.events("test").iter().any(is_invalid), !is_legal, "{run}");
        }
    }
}

#[test]
fn describe_finds_the_format_and_the_broken_test() {
    let _transcript = transcript::start();
    let folder = Folder::new();
    let mut random = fastrand::Rng::with_seed(1);
    for number in 1..=9 {
        let size = 11 * number;
        let mut list = |count: usize, most: usize| {
            Vec::from_iter((0..count).map(|_| random.usize(1..=most).to_string())).join(" ")
        };
        let edges: String =
            (2..=size).map(|child| format!("{child} {} {}\r\n", list(1, child - 1), list(1, 999))).collect();
        let cases: String =
            (1..=number).map(|length| format!("{length}\n{}\n", list(length, 180_000))).collect();
        let junk: String =
            (0..number).map(|line| list(1 + (line + number) * number % 7, 900) + "\n").collect();
        let grid = format!("{}\n", &".#".repeat(size)[..size + 1]).repeat(number + 1);
        let inputs = [
            ("tree", format!("{size}\r\n{edges}")),
            ("cases", format!("{number}\n{cases}")),
            ("grid", format!("{} {}\n{grid}", number + 1, size + 1)),
            ("junk", junk),
        ];
        for (problem, input) in inputs {
            let cut =
                if number == 4 { input.trim_end().rfind([' ', '#']).filter(|&cut| cut > 9) } else { None };
            folder.write(format!("{problem}/{number}.inp"), &input[..cut.unwrap_or(input.len())]);
            folder.write(format!("{problem}/{number}.out"), "0\n");
        }
    }
    folder.run("describe junk").exits(1).complains("no description fits");
    folder.run("describe tree --strict").exits(1).prints("n-1 lines: u v w");
    assert_eq!(
        folder.run("describe grid --json").exits(0).events("description")[0]["input_format"],
        "n m\nn lines: s\n"
    );
    let run = folder.run("describe tree cases grid").exits(0);
    folder.write("config.toml", &run.stdout);
    let tests = folder.run("check tree cases grid --json").exits(1).events("test");
    let invalid = tests.iter().filter(|test| test["status"] == "invalid-input");
    let invalid: Vec<_> = invalid.map(|test| test["input"].as_str().unwrap()).collect();
    assert_eq!(invalid, ["tree/4.inp", "cases/4.inp", "grid/4.inp"]);
}
