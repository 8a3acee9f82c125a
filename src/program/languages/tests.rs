//! The file names that are worked out from sources.

use crate::program::Program;

/// The inputs, with `?` for one that is unknown.
fn inputs(extension: &str, source: &str) -> String {
    let names = Program::of_text(extension, source).file_names;
    let mut inputs = Vec::from_iter(names.inputs);
    if names.has_unknown_input {
        inputs.push("?".to_owned());
    }
    inputs.join(" ")
}

#[rustfmt::skip]
const CASES: &[(&str, &str, &str)] = &[
    ("cpp", r#"freopen("Sum.inp","r",stdin); freopen("Sum.out","w",stdout);"#, "Sum.inp"),
    ("cpp", "// freopen(\"A.INP\",\"r\",stdin);\n/* ifstream f(\"B.INP\"); */ int n = 1'000;", ""),
    ("cpp", "#define TASK \"bai1\"\nint main() { if (fopen(TASK\".inp\", \"r\")) {} }", "bai1.inp"),
    ("cpp", "#define file(x) freopen(x\".INP\",\"r\",stdin); \\\n freopen(x\".OUT\",\"w\",stdout)\nint main() { file(\"Q\"); }", "Q.INP"),
    ("cpp", "#define file(x) freopen(x\".INP\",\"r\",stdin)\nint main() { int x; cin >> x; }", ""),
    ("cpp", "#define file(x) freopen(#x\".inp\",\"r\",stdin)\nint main() { file(abc); }", "abc.inp"),
    ("cpp", r#"const string NAME = "X"; int main() { ifstream a((NAME + ".INP").c_str()), b{"y.txt"}; }"#, "X.INP y.txt"),
    ("cpp", r#"void io(string s) { freopen((s + ".in").c_str(), "r", stdin); } int main() { io("cow"); }"#, "cow.in"),
    ("cpp", r#"ifstream f; ofstream g; int main() { f.open("data"); g.open("result"); }"#, "data"),
    ("cpp", r#"int main() { string s = "SU"; s += "M.INP"; ifstream f(s); }"#, "SU SUM.INP"),
    ("cpp", r#"int main() { string s = "SUM.INP"; s[0] = 'X'; ifstream f(s); }"#, "?"),
    ("cpp", r#"int main() { ifstream f(to_string(1) + ".INP"); }"#, "?"),
    ("cpp", r#"int main() { freopen("../a.inp", "r", stdin); }"#, "?"),
    ("c", r#"const char task[] = "t"; int main() { char f[9]; sprintf(f, "%s.inp", task); fopen(f, "r"); }"#, "t.inp"),
    ("c", r#"int main() { char f[9]; scanf("%s", f); fopen(f, "r"); }"#, "?"),
    ("pas", "const Fi='A.INP'; fo='A.TXT'; begin Assign(f,FI); RESET(f); assign(f,fo); rewrite(f) end.", "A.INP"),
    ("pas", "const fi=''; begin assign(input,fi); reset(input); { assign(f,'B.INP'); reset(f) } end.", ""),
    ("pas", "const name='x'; begin assign(f,name+'.inp'); reset(f) end.", "x.inp"),
    ("py", "import sys\nN = 'a'\nsys.stdin = open(f'{N}.inp')\nsys.stdout = open(N + '.txt', 'w')", "a.inp"),
    ("py", "def go(i, o):\n  with open(i, 'r') as f: pass\n  open(o, mode='w')\nfi = \"C.INP\"\ngo(fi, 'C.OUT')", "C.INP"),
    ("py", "print(open(0).read()) # open('x.inp')", ""),
    ("py", "t = 'z'\nopen('%s.in' % t); open('{}.dat'.format(t), encoding='ascii')", "z.dat z.in"),
    ("py", "import glob\nopen(glob.glob('*.inp')[0])", "?"),
    ("java", r#"class A { void f() { File x = new File("J.INP"); new Scanner(x); new PrintWriter(new File("r.txt")); } }"#, "J.INP"),
    ("java", r#"class A { void f() { new Scanner(System.in); } }"#, ""),
    ("rs", r#"const T: &str = "r"; fn main() { fs::read_to_string(format!("{T}.inp")); stdin().read_to_string(&mut s); }"#, "r.inp"),
];

#[test]
fn input_names_are_worked_out_or_known_to_be_unknown() {
    for (extension, source, expected) in CASES {
        assert_eq!(inputs(extension, source), *expected, "{source}");
    }
}

#[test]
fn a_source_cut_off_anywhere_is_still_read() {
    for (extension, source, _) in CASES {
        for end in 0..source.len() {
            assert!(inputs(extension, &source[..end]).len() < 100, "{}", &source[..end]);
        }
    }
}

#[test]
fn long_and_deep_sources_are_read_to_their_end() {
    let many = |piece: &str| piece.repeat(30_000);
    let chain: String = (0..30_000).map(|link| format!("a{link} = a{}\n", link + 1)).collect();
    let cases = [
        ("py", format!("open({}'A.INP')", many("'%s' % ")), "?"),
        ("py", format!("open({}'A.INP')", "'%s' % ".repeat(400)), "?"),
        ("py", format!("open({}'A.INP'{})", many("'{}'.format("), many(")")), "?"),
        ("py", format!("open({}'A.INP')", many("'' + ")), "?"),
        ("py", format!("{}x{}", many("open(x, "), many(")")), "?"),
        ("py", format!("{chain}{}open('A.INP')", many("open(a0)\n")), "A.INP ?"),
        ("py", format!("{}\nopen(s)", many("s[")), "?"),
        ("py", format!("import {}\n{}\nopen('A.INP')", many("a."), many("import ")), "A.INP"),
        ("py", format!("\"{}\nopen('A.INP')", many("\\\"\\\"\\\"")), "A.INP"),
        ("cpp", format!("{} fopen(s, \"r\");", many("f(")), "?"),
        ("cpp", format!("{} fopen(s, \"r\");", many("s = ")), "?"),
        ("java", many("new Scanner(x);"), ""),
        ("rs", format!("File::open({}\"a\"{})", many("format!(\"{}\", "), many(")")), "?"),
    ];
    for (extension, source, expected) in cases {
        assert_eq!(inputs(extension, &source), expected, "{}", &source[..40]);
    }
}

#[test]
fn a_name_is_still_worked_out_after_very_many_calls() {
    let many =
        |piece: &str| (0..20_000).map(|count| piece.replace('@', &count.to_string())).collect::<String>();
    let cases = [
        (
            "pas",
            "const fi='A.INP'; fl='Z.INP'; begin ",
            "assign(f@,fi); reset(f@);",
            "assign(g,fl); reset(g) end.",
        ),
        ("java", "File a = new File(\"A.INP\"), z = \"Z.INP\";", "new Scanner(a);", "new FileReader(z);"),
        (
            "cpp",
            "string a = \"A.INP\", z = \"Z.INP\";",
            "void g@() { ifstream f@; f@.open(a); }",
            "fopen(z, \"r\");",
        ),
        ("py", "a = 'A.INP'\nz = 'Z.INP'\n", "def g@(name):\n  open(name)\ng@(a)\n", "open(z)"),
        ("rs", "let a = \"A.INP\"; let z = \"Z.INP\";", "File::open(a);", "File::open(z);"),
    ];
    for (extension, start, call, end) in cases {
        assert_eq!(inputs(extension, &[start, &many(call), end].concat()), "A.INP Z.INP", "{call}");
    }
}
