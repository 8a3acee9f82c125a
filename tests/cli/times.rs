//! The timing log over several runs, and `times`.

use serde_json::json;

use crate::folder::Folder;
use crate::tools::{has, measures_programs};
use crate::transcript;

const HEADER: &str = "input,status,input_bytes,wall_ms,cpu_ms,memory_kib,cached\n";

/// The cells from `wall_ms` to `memory_kib` of each row.
fn figures(folder: &Folder) -> Vec<Vec<String>> {
    let log = csv::Reader::from_path(folder.path("out/p/timing.csv")).unwrap();
    log.into_records().map(|row| row.unwrap().iter().skip(3).take(3).map(String::from).collect()).collect()
}

#[test]
fn a_built_in_solver_has_a_cpu_time() {
    transcript::leave_out("times vary");
    let folder = Folder::with_mazes(&["p/1.inp"]);
    let run = folder.run("run p -t robot --json").exits(0);
    assert_eq!(run.events("test")[0]["cpu_ms"].as_f64(), Some(figures(&folder)[0][1].parse().unwrap()));
    assert_eq!(folder.run("times --json").exits(0).events("times")[0]["slowest"], "1.inp");
}

#[test]
fn figures_outlast_cached_runs_and_the_change_of_a_solution() {
    transcript::leave_out("times vary");
    if !has("gcc") || !measures_programs() {
        return;
    }
    let folder = Folder::with(&[("p/1.inp", "1\n"), ("p/2.inp", "2\n")]);
    let slow_on = |test: char| {
        let body = format!("if (getchar() == '{test}') while (clock() < CLOCKS_PER_SEC / 4); puts(\"0\");");
        folder.write("a.c", format!("#include <stdio.h>\n#include <time.h>\nint main() {{ {body} }}"));
    };
    let slower = || folder.run("times p --json").exits(0).events("times")[0]["slower"].clone();
    slow_on('0');
    folder.run("run p -s a.c").exits(0);
    let measured = figures(&folder);
    for path in ["p", "p/2.inp"] {
        folder.run(&format!("run {path} -s a.c")).exits(0).prints("cached");
        assert_eq!(figures(&folder), measured);
    }
    folder.write("a.c", "broken");
    folder.run("run p -s a.c").exits(1);
    slow_on('2');
    for arguments in ["p/1.inp", "p --shard 2/2", "p --no-cache"] {
        folder.run(&format!("run {arguments} -s a.c")).exits(0);
        assert_eq!(slower(), if arguments == "p/1.inp" { json!([]) } else { json!(["2.inp"]) });
    }
    slow_on('1');
    folder.run("run p -s a.c").exits(0);
    assert_eq!(slower(), json!(["1.inp"]));
}

#[test]
fn logs_are_compared_however_they_were_saved() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["p/1.inp", "p/2.inp", "p/3.inp", "p/=4.inp", "p/5.inp", "q/1.inp"]);
    folder.write("config.toml", "problem = [{ dir = 'p', time_limit = 2 }, { dir = 'q' }]");
    folder.run("times").exits(2);
    let now = "1.inp,created,1,1,150.000,,false\n2.inp,created,1,1,149.999,,true\n3.inp,created,1,1,59,,false\n\
               ./=4.inp,time-limit,1,1,2500,,false\ngone.inp,created,1,1,9999,,false\n";
    folder.write("out/p/timing.csv", format!("{HEADER}{now}"));
    let before = "\u{FEFF}status;input;input_bytes;wall_ms;cpu_ms;memory_kib;cached;note\r\n\
                  created;1.inp;1;100;;;FALSE\r\ncreated;2.inp;1;1;100,0;;TRUE;mine\r\n;;;\r\n\
                  created;3.inp;1;1;10;;FALSE;\r\ncreated;./=4.inp;1;1;1.200,5;;FALSE;\r\n";
    folder.write("old/p/timing.1-of-1.csv", before);
    let run = folder.run("times --against old --json").exits(1);
    let slower = ["1.inp", "=4.inp"];
    let line =
        json!({"event": "times", "problem": "p", "slowest": "=4.inp", "cpu_ms": 2500.0, "slower": slower});
    assert_eq!(run.events("times"), [line]);
    folder.run("times --against old --html t.html").exits(1).prints("from 1.20 s to 2.50 s");
    assert!(folder.read("t.html").contains("<svg"));
    folder.run("times p/2.inp p/3.inp --against old -q").exits(0);
    folder.run("times --against p").exits(2);
}
