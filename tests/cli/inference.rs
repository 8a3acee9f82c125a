//! Layouts that no table lists, and solutions that are hard to find.

use crate::folder::Folder;
use crate::tools::has;
use crate::transcript;

const IS_A_TABLE: &str = "it repeats its commands for many folders, and asserts each result";
const SUM: &str = "print(sum(map(int, input().split())))\n";

/// Writes a test for each label, which takes the place of `%`.
fn write_tests(folder: &Folder, input: &str, answer: &str, labels: &str) {
    for (number, label) in (1..).zip(labels.split(' ')) {
        folder.write(input.replace('%', label), format!("{number} 20\n"));
        folder.write(answer.replace('%', label), format!("{}\n", number + 20));
    }
}

#[rustfmt::skip]
const LAYOUTS: &[(&str, &str, &str)] = &[
    ("teste/%-add.in", "teste/%-add.ok", "0 1 2"),
    ("add.%.in", "add.%.sol", "01 02 03"),
    ("%.in", "%.qqq", "1 2 3"),
    ("%.qqq", "%.ans", "1 2 3"),
    ("%.DAT", "%.RES", "1 2 3"),
    ("tests/%.dat", "tests/%.ans", "small big huge"),
    ("%-in.txt", "%-out.txt", "1 2 3"),
    ("in_%", "out_%", "1 2 3"),
    ("in%.txt", "out%.txt", "1 2a 2b"),
    ("addin%.txt", "addout%.txt", "1 2 3"),
    ("add.ul.%", "add.izl.%", "1 2 3"),
    ("add.i%", "add.o%", "1 2 3"),
    ("input.%", "output.%", "01 02-add t_1_03"),
    ("%.txt", "%_ans.txt", "1 2 3"),
    ("%", "%.out", "01 02 03"),
    ("%.in", "%.in.expected", "1 2 3"),
    ("%/entrada.txt", "%/salida.txt", "1 2 3"),
    ("ulaz/%", "izlaz/%", "1 2 3"),
    ("input/%.txt", "expected/%.txt", "1 2 3"),
    ("left/%.in", "right/%.out", "1 2 3"),
    ("in/add%.in", "out/add%.out", "1a 1b 1ocen"),
    ("add-%.in", "add-%.out", "subtask1-0 subtask1-1 subtask2-0"),
    ("add/%.in", "add/%.sol", "1/1 1/2 2/1"),
    ("add.in%", "add.ok%", "1 2a 2b"),
    ("Test0%/ADD.TXT", "Test0%/ADD.OUT", "1 2 3"),
    ("input%.dat", "output%.dat", "A B C"),
    ("t%_input.txt", "t%_expected_output.txt", "1 2 3"),
    ("add_%.in", "add_%.out", "1_1 1_2 2_1"),
];

#[test]
fn names_show_which_files_are_inputs_and_which_are_answers() {
    transcript::leave_out(IS_A_TABLE);
    if !has("python3") {
        return;
    }
    for (input, answer, labels) in LAYOUTS {
        let folder = Folder::with(&[("p/src/add.py", SUM), ("p/readme.txt", "1 2"), ("p/1.pdf", "")]);
        write_tests(&folder, &format!("p/{input}"), &format!("p/{answer}"), labels);
        let bare = folder.run("check p -s p/src/add.py --json").exits(0).gives(&["ok"; 3]);
        folder.run("init").exits(0);
        assert_eq!(folder.read("config.toml").matches("[[problem]]").count(), 1, "{input}");
        let configured = folder.run("check --json").exits(0).gives(&["ok"; 3]);
        assert_eq!(bare.field("output"), configured.field("output"));
        folder.run(&format!("check {} --json", bare.field("input")[1])).exits(0).gives(&["ok"]);
        folder.run("run --in-place --json").exits(0).gives(&["unchanged"; 3]);
    }
}

#[test]
fn a_file_that_may_be_anything_is_no_answer() {
    transcript::leave_out(IS_A_TABLE);
    for others in ["%.py", "%.txt", "%.my", "%.log", "anna_%.out", "%.x %.y", "../anna/%.out ../boris/%.out"]
    {
        let folder = Folder::new();
        for other in others.split(' ') {
            write_tests(&folder, "p/tests/%.in", &format!("p/tests/{other}"), "1 2 3");
        }
        folder.run("check p --json").exits(1).gives(&["missing-answer"; 3]);
    }
}

#[test]
fn a_candidate_is_held_to_the_checker_and_to_a_second_opinion() {
    transcript::leave_out(IS_A_TABLE);
    if !has("python3") {
        return;
    }
    let partial = "a, b = map(int, input().split())\nprint(a + b if a < 3 else 0)\n";
    let folder = Folder::with(&[("p/anna.py", partial), ("p/boris.py", SUM)]);
    write_tests(&folder, "p/tests/%.in", "p/tests/%.out", "1 2 3");
    folder.run("init").exits(0);
    folder.run("check").exits(1);
    let other = "import sys\nx, y = sys.stdin.read().split()\nz = int(x) + int(y)\nprint(z)\n";
    folder.write("p/carla.py", other);
    folder.write("config.toml", folder.read("config.toml").replace(".py\"]", ".py\", \"p/carla.py\"]"));
    assert_eq!(folder.run("check --json").exits(0).field("solution"), ["p/boris.py"; 3]);
    folder.run("run").exits(2).complains("either may be right");

    let checker = "import sys\nwanted = sum(map(int, open(sys.argv[1]).read().split()))\n\
                   print(int(open(sys.argv[3]).read().split() == [str(wanted)]))\n";
    folder.write("check.py", checker);
    folder.write("config.toml", "[[problem]]\ndir = 'p'\ncandidates = ['p/anna.py']\nchecker = 'check.py'");
    folder.run("check --json").exits(0).gives(&["unverified"; 3]);
    folder.run("run").exits(2).complains("the checker rejects what p/anna.py prints");

    folder.write("check.py", "import sys\nsys.exit(len(sys.argv) + 70)\n");
    folder.write("config.toml", folder.read("config.toml").replace("anna", "boris"));
    folder.run("check --json").exits(0).gives(&["ok"; 3]).complains("fits no protocol");
}

#[test]
fn a_pattern_in_the_differences_is_told_once() {
    transcript::leave_out(IS_A_TABLE);
    if !has("python3") {
        return;
    }
    let cases = [
        ("Yes 0.5", "only the first line of what"),
        ("Yes 0.5\n1 2\n3", ""),
        ("Yes 0.5\n2 1", "another order"),
        ("Yes 0.5 1 2", "line breaks"),
        ("YES 0.5\n1 2", "letter case"),
        ("Yes 0.500001\n1 2", "rounding"),
    ];
    for (stored, words) in cases {
        let folder = Folder::with(&[("a.py", "input()\nprint('Yes 0.5\\n1 2')\n")]);
        for number in 1..3 {
            folder.write(format!("p/{number}.in"), number.to_string());
            folder.write(format!("p/{number}.out"), stored);
        }
        for (key, code) in [("solution = 'a.py'", 1), ("candidates = ['a.py']", 0)] {
            folder.write("config.toml", format!("[[problem]]\ndir = 'p'\n{key}"));
            let run = folder.run("check").exits(code);
            assert!(run.stderr.contains(words), "{stored}");
            assert_eq!(
                run.stderr.matches("warning: p: ").count() - run.stderr.matches("disagrees").count(),
                usize::from(!words.is_empty())
            );
        }
    }
}

#[test]
fn a_solution_may_name_one_test_but_not_loop_over_them() {
    transcript::leave_out(IS_A_TABLE);
    if !has("python3") {
        return;
    }
    let solve = "print(sum(map(int, open(name).read().split())))";
    for (input, answer) in
        [("%.inp", "%.out"), ("add.in.%", "add.out.%"), ("0%", "0%.a"), ("T%/A.INP", "T%/A.OUT")]
    {
        let folder = Folder::new();
        write_tests(&folder, &format!("p/{input}"), &format!("p/{answer}"), "1 2 3");
        folder.write("one.py", format!("name = '{}'\n{solve}", input.replace('%', "2")));
        folder.run("check p -s one.py --json").exits(0).gives(&["ok"; 3]);
        if cfg!(target_os = "linux") {
            let name = input.replace('%', "{t}");
            folder.write("p/all.py", format!("for t in (1, 2, 3):\n  name = f'{name}'\n  {solve}"));
            let messages = folder.run("run p -s p/all.py --json").exits(1).field("message");
            assert!(messages.iter().all(|message| message.contains("loops over the tests")), "{messages:?}");
        }
    }
}
