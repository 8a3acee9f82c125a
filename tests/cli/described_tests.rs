//! `gen` and `stress` with a description in place of a generator.

use crate::folder::Folder;
use crate::tools::has;
use crate::transcript;

const LARGEST: &str = "#include <stdio.h>\n\
    int main(void) { int n, a, best = -2e9; for (scanf(\"%d\", &n); n--;) { scanf(\"%d\", &a); if (a > best) best = a; }\n\
    printf(\"%d\\n\", best); }\n";
const PROBLEM: &str = "[[problem]]\ndir = 'MAX'\nsolution = 'max.c'\ninput_format = \"n\\na[n]\"\n\
    constraints = ['1 <= n <= 500', '|a| <= 1e9']\n";
const SUBTASKS: &str = "[[problem.subtask]]\nname = 'small'\npoints = 40\nconstraints = ['n <= 20']\n\
    [[problem.subtask]]\nname = 'large'\npoints = 60\n";

fn project(config: &str) -> Option<Folder> {
    let wrong = LARGEST.replace("-2e9", "0");
    has("gcc").then(|| Folder::with(&[("config.toml", config), ("max.c", LARGEST), ("wrong.c", &wrong)]))
}

fn inputs(folder: &Folder, dir: &str) -> Vec<Vec<i64>> {
    let names = folder.files(dir).into_iter().filter(|name| name.ends_with(".INP"));
    let numbers = |text: String| text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    names.map(|name| numbers(folder.read(format!("{dir}/{name}")))).collect()
}

#[test]
fn subtasks_share_the_tests_by_their_points() {
    transcript::leave_out("the files are what counts");
    let Some(folder) = project(&format!("{PROBLEM}{SUBTASKS}")) else { return };
    folder.run("gen --json").exits(0).gives(&["created"; 20]);
    let sizes: Vec<_> = inputs(&folder, "MAX").iter().map(|input| input[0]).collect();
    let ends = |sizes: &[i64]| (*sizes.iter().min().unwrap(), *sizes.iter().max().unwrap());
    assert_eq!([ends(&sizes[..8]), ends(&sizes[8..])], [(1, 20), (21, 500)]);
    folder.run("gen --json").exits(0).gives(&["unchanged"; 20]);
    folder.run("judge --subtask small --json").exits(0).gives(&["ok"; 8]);

    // Other commands find the count that `gen` was given, with the manifest and without it.
    folder.run("gen --count 5").exits(0).complains("15 tests left the plan");
    folder.run("judge --subtask large --json").exits(0).gives(&["ok"; 3]);
    let clone = project(&folder.read("config.toml")).unwrap();
    for (name, bytes) in folder.snapshot("MAX") {
        clone.write(format!("MAX/{name}"), bytes);
    }
    clone.run("judge --subtask large --json").exits(0).gives(&["ok"; 3]);
    clone.write("config.toml", folder.read("config.toml").replace("points = 60", "points = 400"));
    clone.run("judge --subtask large --json").exits(0).gives(&["ok"; 3]);
    std::fs::remove_dir_all(clone.path("MAX/Test05")).unwrap();
    clone.run("judge --subtask small --json").exits(0).gives(&["ok"; 2]);
    folder.run("gen --subtask small").exits(2).complains("belongs to another group");
    std::fs::remove_dir_all(folder.path("MAX/Test05")).unwrap();
    folder.run("judge").exits(2).complains("lacks 1 test of the plan");
}

#[test]
fn a_copy_with_no_manifest_claims_nothing_that_it_cannot_know() {
    transcript::leave_out("two sentences are what counts");
    let Some(folder) = project(&format!("{PROBLEM}{SUBTASKS}")) else { return };
    folder.run("gen --count 5").exits(0);
    std::fs::remove_dir_all(folder.path(".inp2out")).unwrap();
    let small = folder.read("MAX/Test02/MAX.INP");
    folder.write("MAX/Test02/MAX.INP", format!("{small}7\n"));
    folder.run("judge").exits(2).complains("nothing shows which subtask MAX/Test02/MAX.INP is in");
    folder.write("MAX/Test02/MAX.INP", &small);
    // The second time, the manifest has the further tests.
    for _ in 0..2 {
        let run = folder.run("gen --count 9 --json").exits(1).prints("nothing shows that `gen` wrote");
        assert!(!run.stdout.contains("is not as"), "{run}");
    }
    assert_eq!(folder.read("MAX/Test02/MAX.INP"), small);
    folder.run("gen --count 9 --force").exits(0);
}

#[test]
fn a_plan_has_groups_with_constraints_of_their_own() {
    transcript::leave_out("the files are what counts");
    let plan = "[[problem.tests]]\nsample = true\n[[problem.tests]]\nsubtask = 'small'\n\
        [[problem.tests]]\nsubtask = 'large'\ncount = 2\nconstraints = ['n = 300', 'equal(a)']\n";
    let Some(folder) = project(&format!("{PROBLEM}{SUBTASKS}{plan}")) else { return };
    folder.run("gen --json").exits(0).gives(&["created"; 4]);
    let made = inputs(&folder, "MAX");
    assert!(made[0][0] < 10 && made[1][0] == 20 && made[2] != made[3], "{made:?}");
    assert!(made[2..].iter().all(|input| input[1..] == [input[1]; 300]));
    folder.write("config.toml", folder.read("config.toml").replace("300", "301"));
    folder.run("judge").exits(2).complains("the plan has changed");
    folder.run("gen --json").exits(0).gives(&["unchanged", "unchanged", "updated", "updated"]);
    folder.run("undo").exits(0);
    assert_eq!(inputs(&folder, "MAX"), made);
}

#[test]
fn what_cannot_be_generated_is_refused_before_anything_is_written() {
    let _transcript = transcript::start();
    let Some(folder) = project("") else { return };
    for (config, command) in [
        (format!("{PROBLEM}{}", SUBTASKS.replace("n <= 20", "n > 500")), "gen"),
        (PROBLEM.replace("|a|", "a"), "gen"),
        (PROBLEM.replace("500", "10^12"), "gen"),
        (PROBLEM.to_owned(), "gen --args 5"),
        (format!("{PROBLEM}{SUBTASKS}"), "gen --count 1"),
        (format!("{PROBLEM}{SUBTASKS}files = 'big/*'"), "gen"),
    ] {
        folder.write("config.toml", config);
        folder.run(command).exits(2);
        assert!(!folder.path("MAX").exists());
    }
}

#[test]
fn stress_shrinks_a_failure_to_one_number() {
    transcript::leave_out("the saved input is what counts");
    let Some(folder) = project(&format!("{PROBLEM}{SUBTASKS}")) else { return };
    let generator = "#include <stdio.h>\nint main(void) { puts(\"5\\n-70 -8000 -31 -4 -999\"); }\n";
    folder.write("gen.c", generator);
    folder.run("stress max.c --count 150 --seconds 600").exits(0);
    for flags in ["", "--subtask small", "--generator gen.c --count 1"] {
        let run = folder.run(&format!("stress wrong.c --seconds 600 --json {flags}")).exits(1);
        assert_eq!(folder.read(&run.field("input")[0]), "1\n-1\n");
    }
}

#[test]
#[ignore = "judges 36 programs on full-size tests, which takes minutes"]
fn the_default_tests_catch_nine_in_ten_wrong_and_slow_programs() {
    transcript::leave_out("the count is what counts");
    let Some(folder) = has("gcc").then(Folder::new) else { return };
    folder.copy_from_project("tests/strength");
    folder.write("config.toml", folder.read("tests/strength/config.toml"));
    let files = folder.files("tests/strength");
    let names: Vec<_> = files.iter().filter_map(|file| file.strip_suffix(".c")).collect();
    for name in &names {
        let source = folder.read(format!("tests/strength/{name}.c"));
        for (suffix, wrong, slow) in [("", 0, 0), ("-wrong", 1, 0), ("-slow", 0, 1)] {
            folder.write(
                format!("{name}{suffix}.c"),
                format!("#define WRONG {wrong}\n#define SLOW {slow}\n{source}"),
            );
        }
    }
    folder.run("gen").exits(0);
    folder.run("judge").exits(0);
    let mut missed = Vec::new();
    for name in &names {
        for (suffix, verdicts) in
            [("wrong", &["wrong-answer", "memory-limit", "runtime-error"][..]), ("slow", &["time-limit"])]
        {
            let run = folder.run(&format!("judge {name} --program {name}-{suffix}.c --json")).ended();
            if !run.field("status").iter().any(|status| verdicts.contains(&&status[..])) {
                missed.push(format!("{name}-{suffix}"));
            }
        }
    }
    let programs = 2 * names.len();
    println!("{} of {programs} programs were caught; missed: {missed:?}", programs - missed.len());
    assert!(10 * missed.len() <= programs);
}
