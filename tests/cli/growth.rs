//! Thousands of problems, which would take minutes if each were compared with every other.

use crate::folder::Folder;

const COUNT: usize = 3000;

#[test]
fn problems_that_share_a_folder_each_keep_their_own_test() {
    let folder = Folder::new();
    for number in 0..COUNT {
        folder.write(format!("BAI{number}.INP"), format!("{number}\n"));
        folder.write(format!("BAI{number}.OUT"), "3\n");
    }
    folder.run("init").exits(0).prints("3000 problems");
    let run = folder.run("check --json").exits(0);
    assert_eq!(run.field("problem"), Vec::from_iter((0..COUNT).map(|number| format!("BAI{number}"))));
    assert_eq!(run.field("output"), Vec::from_iter((0..COUNT).map(|number| format!("BAI{number}.OUT"))));
}

#[test]
fn problems_that_share_a_name_each_get_the_nearest_source() {
    let folder = Folder::new();
    for number in 0..COUNT {
        folder.write(format!("c{number}/SUM/1.inp"), "1 2\n");
        folder.write(format!("c{number}/sum.py"), "print(3)\n");
    }
    let config = folder.run("init --dry-run").exits(0).stdout;
    let solutions = config.lines().filter(|line| line.starts_with("solution"));
    assert!(solutions.eq((0..COUNT).map(|number| format!("solution = \"c{number}/sum.py\""))));
}

#[test]
fn only_the_first_of_many_candidates_are_offered() {
    let folder = Folder::with(&[("SUM/1.inp", "1 2\n")]);
    (0..COUNT).for_each(|number| folder.write(format!("pupil{number}/sum.py"), format!("print({number})\n")));
    folder.write("pupils/AC/sum.py", "print(1 + 2)\n");
    let run = folder.run("init --dry-run").exits(0).prints(r#"candidates = ["pupils/AC/sum.py", "pupil0/"#);
    assert_eq!(run.stdout.matches("sum.py").count(), 6);
}
