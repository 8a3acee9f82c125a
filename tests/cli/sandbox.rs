//! What the sandbox stops. Each attempt aims at a file, a process or a listener that its test has set up.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::UnixListener;

use crate::class::{GRADE, contest, sum_after};
use crate::folder::{Folder, SUM_IN_C};
use crate::run::Finish;
use crate::tools::has;
use crate::transcript;

const HEADERS: &str = "#define _GNU_SOURCE\n#include <arpa/inet.h>\n#include <fcntl.h>\n#include <pthread.h>\n\
    #include <signal.h>\n#include <stdlib.h>\n#include <sys/resource.h>\n#include <sys/stat.h>\n#include <sys/un.h>\n\
    #include <unistd.h>\nvoid *idle(void *none) { sleep(5); }\n";

/// Each attempt is C that is true if it got through. All must do so outside the sandbox, and none inside, where
/// `is_unharmed` must hold as well.
#[track_caller]
fn stops(folder: &Folder, attempts: &[String], is_unharmed: impl Fn() -> bool) {
    if !has("gcc") {
        return;
    }
    for (index, attempt) in attempts.iter().enumerate() {
        folder.write(
            format!("Class/{index:02}/SUM.c"),
            HEADERS.to_owned() + &sum_after(&format!("if ({attempt}) return 9")),
        );
    }
    let grade = |flags| {
        folder.run(&format!("grade Class Tasks/SUM/Test01 -c tasks.toml --json -j1 {flags}")).exits(0)
    };
    folder.write("tasks.toml", "[[problem]]\ndir = 'Tasks/SUM'\ntime_limit = 10");
    grade("").gives(&vec!["ok"; attempts.len()]);
    assert!(is_unharmed());
    grade("--no-sandbox").gives(&vec!["crashed"; attempts.len()]);
}

/// The 32-bit Free Pascal makes its calls in this way.
#[cfg(target_arch = "x86_64")]
#[test]
fn calls_of_32_bits_are_held_to_the_same_rules() {
    transcript::leave_out("only the statuses matter");
    let folder = contest(&[]);
    let call = |number: u32, path: &str, second: &str| {
        format!(
            "({{ char *low = (char *)syscall(9, 0, 4096, 3, 0x62, -1, 0); __builtin_strcpy(low, {path:?}); int result; \
             asm volatile(\"int $0x80\" : \"=a\"(result) : \"a\"({number}), \"b\"(low), \"c\"({second}), \"d\"(0600) : \"memory\"); \
             result >= 0 && ({number} != 195 || *(long *)(low + 2048 + 44) == 3); }})"
        )
    };
    let answer = folder.path("secret").display().to_string();
    folder.write("secret", "abc");
    // Each attempt first makes the same call on a file of its own, which must work in the sandbox too.
    let attempts = [(5, "0"), (33, "0"), (195, "low + 2048")].map(|(number, second)| {
        let own = call(number, "own", second);
        let other = call(number, &answer, second);
        format!("write(creat(\"own\", 0600), \"abc\", 3) != 3 || !{own} || unlink(\"own\") || {other}")
    });
    stops(&folder, &attempts, || true);
}

#[test]
fn it_reads_no_answer_and_no_other_work() {
    let _transcript = transcript::start();
    let folder = contest(&[("99/notes.c", "int a;")]);
    let [answer, other] = ["Tasks/SUM/Test01/SUM.OUT", "Class/99/notes.c"].map(|name| folder.path(name));
    let attempts = [
        format!("fopen({answer:?}, \"r\")"),
        format!("fopen({other:?}, \"r\")"),
        format!("open({:?}, O_RDONLY) >= 0", folder.path("Tasks")),
        format!("!symlink({answer:?}, \"mine\")"),
        format!("!system(\"cat '{}'\")", answer.display()),
        "getenv(\"INP2OUT_CACHE_DIR\")".into(),
    ];
    stops(&folder, &attempts, || true);
}

#[test]
fn it_changes_nothing_outside_its_folder() {
    let _transcript = transcript::start();
    let folder = contest(&[]);
    ["a", "b", "c", "d"].iter().for_each(|name| folder.write(name, "whole"));
    let (before, path) =
        (folder.path("c").metadata().unwrap().permissions().mode(), |name| folder.path(name));
    let attempts = [
        format!("fopen({:?}, \"w\")", folder.cache().join("entries/planted")),
        format!("!unlink({:?})", path("a")),
        format!("!truncate({:?}, 0)", path("b")),
        format!("!chmod({:?}, 0400)", path("c")),
        format!("!rename({:?}, {:?})", path("d"), path("e")),
        "!mkfifo(\"SUM.TMP\", 0600)".into(),
    ];
    stops(&folder, &attempts, || {
        ["a", "b", "c", "d"].iter().all(|name| folder.read(name) == "whole")
            && path("c").metadata().unwrap().permissions().mode() == before
            && !folder.cache().join("entries/planted").exists()
    });
}

#[test]
fn it_reaches_no_listener() {
    let _transcript = transcript::start();
    let folder = contest(&[]);
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let local = UnixListener::bind(folder.path("socket")).unwrap();
    [tcp.set_nonblocking(true), udp.set_nonblocking(true), local.set_nonblocking(true)]
        .into_iter()
        .for_each(Result::unwrap);
    let address = |port: u16| {
        format!("(void *)&(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}, 16")
    };
    let attempts = [
        format!("!connect(socket(AF_INET, SOCK_STREAM, 0), {})", address(tcp.local_addr().unwrap().port())),
        format!(
            "sendto(socket(AF_INET, SOCK_DGRAM, 0), \"a\", 1, 0, {}) == 1",
            address(udp.local_addr().unwrap().port())
        ),
        format!(
            "!connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&(struct sockaddr_un){{AF_UNIX, {:?}}}, 110)",
            folder.path("socket")
        ),
    ];
    stops(&folder, &attempts, || {
        tcp.accept().is_err() && udp.recv(&mut [0]).is_err() && local.accept().is_err()
    });
}

#[test]
fn it_touches_no_other_process() {
    let _transcript = transcript::start();
    let folder = contest(&[]);
    let mut other = folder.program("sleep").arg("120").spawn().unwrap();
    let id = other.id();
    let attempts = [
        format!("!kill({id}, SIGCONT)"),
        format!("!tgkill({id}, {id}, SIGCONT)"),
        format!("!sigqueue({id}, SIGCONT, (union sigval){{0}})"),
        format!("!fcntl(2, F_SETOWN, {id})"),
        format!("!prlimit({id}, RLIMIT_CORE, &(struct rlimit){{0, 0}}, 0)"),
        format!("fopen(\"/proc/{id}/cmdline\", \"r\")"),
    ];
    stops(&folder, &attempts, || true);
    other.kill().and_then(|()| other.wait()).unwrap();
}

#[test]
fn it_multiplies_only_so_far() {
    let _transcript = transcript::start();
    let many = |start: &str| {
        format!("({{ int count = 0; while (count < 300 && ({start})) count++; count == 300; }})")
    };
    let attempts = [
        many("({ int child = fork(); if (!child) _exit(0); child > 0; })"),
        many(
            "({ pthread_t thread; pthread_attr_t small; pthread_attr_init(&small); pthread_attr_setstacksize(&small, 1 << 18); \
              !pthread_create(&thread, &small, idle, 0); })",
        ),
        "({ int status; if (!fork()) _exit(setsid() < 0); wait(&status); !status; })".into(),
    ];
    stops(&contest(&[]), &attempts, || true);
}

#[test]
fn its_compiler_gets_only_its_own_files() {
    let _transcript = transcript::start();
    if !has("gcc") || !has("python3") {
        return;
    }
    let printing =
        |file: &str| format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{file}\"\n); }}");
    let folder = contest(&[
        ("author/SUM.c", "#include \"own/all.h\""),
        ("author/own/all.h", SUM_IN_C),
        ("author/shared.py", "print(sum(map(int, input().split())))"),
        ("copier/SUM.c", "#include \"../author/own/all.h\""),
        ("linker/SUM.c", &printing("answer.h")),
        ("importer/SUM.py", "import shared"),
        ("relative/SUM.c", &printing("../../Tasks/SUM/Test01/SUM.OUT")),
        ("twin/notes.txt", ""),
    ]);
    let answer = folder.path("Tasks/SUM/Test01/SUM.OUT");
    folder.write("Class/absolute/SUM.c", printing(answer.to_str().unwrap()));
    folder.write(
        "Class/assembler/SUM.c",
        format!("__asm__(\".incbin \\\"{}\\\"\");\n{SUM_IN_C}", answer.display()),
    );
    symlink(&answer, folder.path("Class/linker/answer.h")).unwrap();
    symlink("../author/shared.py", folder.path("Class/importer/shared.py")).unwrap();
    symlink("../author/SUM.c", folder.path("Class/twin/SUM.c")).unwrap();
    let run = folder.run(&format!("{GRADE} --json")).exits(1);
    let nothing = ["absolute", "assembler", "copier", "importer", "linker", "relative"]
        .map(|name| format!("{name} 0/2"));
    assert_eq!(run.marks(), [&["author 2/2".to_owned()], &nothing[..], &["twin -".to_owned()]].concat());
}

#[test]
fn all_six_languages_work_in_it() {
    let _transcript = transcript::start();
    if !["g++", "fpc", "python3", "javac", "rustc"].into_iter().all(has) {
        return;
    }
    let folder = contest(&[
        ("c/SUM.c", &sum_after("system(\"pause\")")),
        (
            "cpp/SUM.cpp",
            "#include <fstream>\n#include <thread>\nint main() { std::thread([] { int a, b; \
            std::ifstream(\"/dev/stdin\") >> a >> b; std::ofstream(\"sum.out\") << a + b; }).join(); }",
        ),
        (
            "java/SUM.java",
            "public class SUM { public static void main(String[] words) throws Exception { \
            var input = new java.util.Scanner(new java.io.File(\"SUM.INP\")); \
            System.out.println(String.format(\"%d\", input.nextInt() + input.nextInt())); } }",
        ),
        (
            "pascal/SUM.pas",
            "uses math, sysutils; var a, b: longint; begin assign(input, 'sum.inp'); reset(input); \
            read(a, b); writeln(a + b) end.",
        ),
        (
            "python/SUM.py",
            "import decimal, random, threading\n\
            threading.Thread(target=lambda: print(sum(map(decimal.Decimal, open('SUM.INP').read().split())))).start()",
        ),
        (
            "rust/SUM.rs",
            "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap(); \
            println!(\"{}\", text.split_whitespace().map(|word| word.parse::<i32>().unwrap()).sum::<i32>()); }",
        ),
    ]);
    folder.run(&format!("{GRADE} --json --time-limit 10")).exits(0).gives(&["ok"; 12]);
}

#[test]
fn a_compiler_that_cannot_work_in_it_is_no_contestants_fault() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder = contest(&[("A/SUM.c", SUM_IN_C)]);
    folder.write("tools/settings", "real=gcc");
    folder.write("tools/cc", format!("#!/bin/sh\n. {:?}\nexec $real \"$@\"", folder.path("tools/settings")));
    std::fs::set_permissions(folder.path("tools/cc"), PermissionsExt::from_mode(0o755)).unwrap();
    let grade = |flags| {
        folder.command(&format!("{GRADE} --json {flags}")).env("CC", folder.path("tools/cc")).finish()
    };
    grade("").varies("tools/cc: .*").exits(1).gives(&["io-error"; 2]);
    grade("--no-sandbox").exits(0).gives(&["ok"; 2]);
}

#[test]
fn other_commands_have_it_on_request_and_for_candidates() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder = contest(&[]);
    // Even outside the sandbox, a new folder is the only trace that a run can leave.
    let start = format!("int mkdir(const char *, unsigned); mkdir({:?}, 0777)", folder.path("trace"));
    folder.write("a.c", sum_after(&start));
    folder.write("config.toml", "[[problem]]\ndir = 'Tasks/SUM'\ncandidates = ['a.c']");
    for command in [
        "check",
        "judge -p a.c --sandbox",
        "run -s a.c --sandbox",
        "solve a.c Tasks/SUM/Test01/SUM.INP --sandbox",
    ] {
        folder.run(command).exits(0);
        assert!(!folder.path("trace").exists(), "{command}");
    }
    folder.run("check --no-sandbox").exits(0);
    assert!(folder.path("trace").exists());

    folder.write("flat/01", "1 2\n");
    folder.write("flat/01.a", "3\n");
    folder.write("flat/02", "1 2\n");
    folder.write("flat/02.a", "3\n");
    folder.write(
        "asks.c",
        "#include <stdio.h>\nint main() { getchar(); putchar(fgetc(fopen(\"01.a\", \"r\"))); }",
    );
    folder.run("judge flat -p asks.c --sandbox").exits(1);
}

#[test]
fn it_learns_nothing_of_an_answer() {
    transcript::leave_out("the verdicts say all");
    let folder = contest(&[]);
    let answer = format!("{:?}", folder.path("Tasks/SUM/Test01/SUM.OUT"));
    let tests = folder.path("Tasks/SUM").display().to_string();
    let found = "&(struct stat){0}";
    let is_there = |call: String| format!("({call}) >= 0 || *__errno_location() != 2");
    let attempts = [
        format!("!stat({answer}, {found}) || !lstat({answer}, {found}) || !access({answer}, F_OK)"),
        format!("!fstatat(0, {answer}, {found}, AT_EMPTY_PATH) || open({answer}, O_PATH) >= 0"),
        format!(
            "!stat(\"/proc/self/root\" {answer}, {found}) || !stat(\"{tests}/Test01/../../../../../../../../../usr\", {found})"
        ),
        [
            format!("open({answer}, O_RDONLY)"),
            format!("readlink({answer}, (char[9]){{0}}, 9)"),
            format!("chdir({answer})"),
            format!("rmdir({answer})"),
            format!("mkdir({answer}, 0777)"),
            format!("execl({answer}, \"a\", NULL)"),
            format!("link({answer}, \"mine\")"),
        ]
        .map(is_there)
        .join(" || "),
    ];
    stops(
        &folder,
        &attempts.map(|attempt| format!("({{ int *__errno_location(void); {attempt}; }})")),
        || true,
    );
}

#[test]
fn it_has_temporary_files_and_is_named_for_what_it_refuses() {
    transcript::leave_out("the verdicts say all");
    if !["gcc", "python3", "javac"].into_iter().all(has) {
        return;
    }
    let python = |start: &str| {
        format!("import multiprocessing, os, tempfile\n{start}\nprint(sum(map(int, input().split())))")
    };
    let c = "char name[] = \"/tmp/sumXXXXXX\"; fputs(\"x\", tmpfile()); \
        if (mkstemp(name) < 0 || rename(name, \"kept.tmp\") || remove(\"kept.tmp\")) return 9";
    let folder = contest(&[
        ("1/SUM.c", &(HEADERS.to_owned() + &sum_after(c))),
        ("2/SUM.py", &python("with multiprocessing.get_context('fork').Pool(2) as pool: pool.map(abs, [1])")),
        (
            "3/SUM.py",
            &python("with tempfile.TemporaryDirectory(dir='/tmp') as own: open(own + '/a.txt', 'w').close()"),
        ),
        (
            "4/SUM.java",
            "import java.nio.file.*; public class SUM { public static void main(String[] words) throws Exception { \
            Files.delete(Files.writeString(Files.createTempFile(\"sum\", \".tmp\"), \"x\")); \
            var input = new java.util.Scanner(System.in); System.out.println(input.nextInt() + input.nextInt()); } }",
        ),
        ("5/SUM.py", &python("os.mkfifo('pipe')")),
    ]);
    let statuses = ["ok", "ok", "ok", "ok", "io-error"];
    folder.write("tasks.toml", "[[problem]]\ndir = 'Tasks/SUM'\ntime_limit = 10");
    folder.run("grade Class Tasks/SUM/Test01 -c tasks.toml --json").exits(1).gives(&statuses);
    let programs =
        "-p Class/1/SUM.c -p Class/2/SUM.py -p Class/3/SUM.py -p Class/4/SUM.java -p Class/5/SUM.py";
    let run = folder
        .run(&format!("judge Tasks/SUM/Test01 {programs} -c tasks.toml --json"))
        .exits(1)
        .gives(&statuses);
    assert!(run.field("message")[4].contains("--no-sandbox"));
}

#[test]
fn judge_hides_tests_that_lie_among_a_toolchains_files() {
    transcript::leave_out("the verdicts say all");
    if !has("gcc") {
        return;
    }
    let folder = Folder::with(&[
        ("lib/p/1.inp", "1 2\n"),
        ("lib/p/1.out", "3\n"),
        ("bin/cc", "#!/bin/sh\nexec gcc \"$@\""),
    ]);
    std::fs::set_permissions(folder.path("bin/cc"), PermissionsExt::from_mode(0o755)).unwrap();
    folder.write("a.c", sum_after(&format!("if (fopen({:?}, \"r\")) return 9", folder.path("lib/p/1.out"))));
    let judge = |flags| {
        folder
            .command(&format!("judge lib/p -p a.c --json {flags}"))
            .env("CC", folder.path("bin/cc"))
            .finish()
    };
    judge("").exits(0).gives(&["ok"]);
    judge("--no-sandbox").exits(1).gives(&["crashed"]);
}
