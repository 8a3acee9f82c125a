//! Interactors, in each protocol.

use crate::folder::Folder;
use crate::tools::has;
use crate::transcript;

/// Says `>`, `<` or `=` to each of five guesses. `{open}` gives it `secret`, `heard` and `said`.
const GAME: &str = "import sys
{open}
for count in range(1, 6):
    guess = heard.readline().strip()
    if not guess.isdigit():
        end(0, 'no number')
    print('<=>'[(secret > int(guess)) - (secret < int(guess)) + 1], file=said, flush=True)
    if int(guess) == secret:
        end(1, count)
end(0, 'too many guesses')";

const TESTLIB: &str = "secret, heard, said = int(open(sys.argv[1]).read()), sys.stdin, sys.stdout
def end(score, why):
    print(why, file=open(sys.argv[2], 'w'))
    print('ok' if score else 'wrong answer', why, file=sys.stderr)
    sys.exit(1 - score)";
const KATTIS: &str = "secret, heard, said = int(open(sys.argv[1]).read()), sys.stdin, sys.stdout
def end(score, why):
    print(why, file=open(sys.argv[3] + 'judgemessage.txt', 'w'))
    sys.exit(43 - score)";
const CMS: &str = "secret, said, heard = int(input()), open(sys.argv[2], 'w'), open(sys.argv[1])
def end(score, why):
    print(score)
    print(why, file=sys.stderr)
    sys.exit(0)";

const RIGHT: &str = "low, high = 1, 20
while True:
    guess = (low + high) // 2
    print(guess, flush=True)
    reply = input()
    if reply == '=': break
    low, high = (guess + 1, high) if reply == '>' else (low, guess - 1)";
/// It crashes once nobody listens.
const STUBBORN: &str = "while True:\n    print(1, flush=True)\n    input()";

fn game(opening: &str, keys: &str) -> Option<Folder> {
    let folder = has("python3").then(Folder::new)?;
    folder.write("p/1.in", "7\n");
    folder.write("p/2.in", "20\n");
    folder.write("game.py", GAME.replace("{open}", opening));
    folder.write("right.py", RIGHT);
    folder.write("stubborn.py", STUBBORN);
    folder.write("config.toml", format!("[[problem]]\ndir = 'p'\ntime_limit = 5\n{keys}"));
    Some(folder)
}

#[test]
fn each_protocol_is_found_by_trial_and_the_first_to_fail_decides() {
    let _transcript = transcript::start();
    for opening in [TESTLIB, KATTIS, CMS] {
        let Some(folder) = game(opening, "interactor = 'game.py'") else { return };
        folder.write("crash.py", "print(1, flush=True)\ninput()\nraise ValueError");
        assert_eq!(folder.run("check -s right.py --json").exits(0).field("status"), ["ok", "ok"]);
        let run = folder.run("judge --program stubborn.py --program crash.py --json").exits(1);
        assert_eq!(run.field("status"), ["wrong-answer", "wrong-answer", "crashed", "crashed"], "{opening}");
    }
}

#[test]
fn sides_that_wait_for_each_other_end_at_the_timeout() {
    let _transcript = transcript::start();
    let Some(folder) = game(TESTLIB, "interactor = 'game.py'") else { return };
    folder.write("mute.py", "import os\nos.read(0, 1)");
    let run = folder.run("judge p/1.in --program mute.py --timeout 3 --json").exits(1);
    assert_eq!(run.field("status"), ["time-limit"]);
}

#[test]
fn a_solution_is_stopped_once_it_is_rejected() {
    let _transcript = transcript::start();
    let Some(folder) = game(KATTIS, "interactor = 'game.py'\ntimeout = 3600") else { return };
    folder.write("sleepy.py", "import time\nprint('x', flush=True)\ntime.sleep(3600)");
    assert_eq!(folder.run("check -s sleepy.py --json").exits(1).field("status"), ["wrong-answer"; 2]);
}

#[test]
fn an_interactor_that_takes_nonsense_is_not_believed() {
    let _transcript = transcript::start();
    let Some(folder) = game(TESTLIB, "interactor = 'lax.py'") else { return };
    folder.write("lax.py", "pass");
    folder.run("judge --program stubborn.py").exits(1);
    let kattis =
        GAME.replace("{open}", &KATTIS.replace("43 - score", "43 - score if sys.argv[2] == 'answer' else 0"));
    folder.write("lax.py", kattis.replace("sys.argv[3] + ", ""));
    folder.write(
        "config.toml",
        "[[problem]]\ndir = 'p'\ninteractor = { file = 'lax.py', protocol = 'testlib' }",
    );
    folder.run("judge --program stubborn.py").exits(1);
}

#[test]
fn a_checker_reads_the_log_and_stress_needs_no_solution() {
    let _transcript = transcript::start();
    let Some(folder) = game(TESTLIB, "interactor = 'game.py'\nsolution = 'right.py'") else { return };
    folder.run("run").exits(2);
    folder.run("run --checker words --in-place").exits(0);
    assert_eq!([folder.read("p/1.out"), folder.read("p/2.out")], ["3\n", "5\n"]);
    folder.write("lucky.py", "print(7, flush=True)\ninput()");
    folder.run("judge p/1.in --program lucky.py").exits(0);
    assert_eq!(
        folder.run("judge p/1.in --program lucky.py --checker words --json").exits(1).field("status"),
        ["wrong-answer"]
    );

    folder.write("gen.py", "import sys\nprint(int(sys.argv[-1]) % 5 + 2)");
    folder.run("stress stubborn.py -c config.toml --generator gen.py --count 2").exits(1);
}

#[test]
fn an_interactive_solution_gets_the_problems_data() {
    let _transcript = transcript::start();
    let Some(folder) = game(KATTIS, "interactor = 'game.py'\ndata = ['most.txt']") else { return };
    folder.write("most.txt", "20\n");
    folder.write("right.py", RIGHT.replace("1, 20", "1, int(open('most.txt').read())"));
    folder.run("judge --program right.py --json").exits(0);
}

#[test]
fn the_trial_does_not_depend_on_the_test_that_comes_first() {
    let _transcript = transcript::start();
    let opening = format!("{KATTIS}\nif secret == 0: end(1, 'nothing to guess')");
    let Some(folder) = game(&opening, "interactor = 'game.py'") else { return };
    folder.write("p/1.in", "0\n");
    folder.write("first.py", "print(20, flush=True)");
    for arguments in ["-j1", "-j2", "p/1.in"] {
        folder.run(&format!("judge {arguments} --program first.py --no-cache --json")).exits(0);
    }
}

#[test]
fn an_interactor_that_closes_its_output_ends_the_solutions_input() {
    let _transcript = transcript::start();
    let Some(folder) = has("python3").then(Folder::new) else { return };
    folder.write("p/1.in", "");
    folder.write("i.py", "import os\nos.write(1, b'1 2')\nos.close(1)\nexit(42 if input() == '3' else 43)");
    folder.write("s.py", "print(sum(map(int, open(0).read().split())))");
    folder.run("judge p --interactor i.py -p s.py --json").exits(0).gives(&["ok"]);
}
