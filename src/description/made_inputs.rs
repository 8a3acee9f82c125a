//! Tests of generating and shrinking.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Arc;

use super::{Description, ExitCodes, NamedGroup, Series, SeriesPlan};
use crate::base::{Hasher128, Message};
use crate::builtin::Random;

/// Lines and constraints are parted by `;`.
fn described(format: &str, constraints: &str) -> Description {
    let constraints: Vec<_> = constraints.split(';').map(str::trim).collect();
    let description = Description::parse(&format.replace(';', "\n"), &constraints);
    description.unwrap_or_else(|mistake| panic!("{format}: {constraints:?}: {mistake:?}"))
}

fn series(
    description: &Description,
    earlier: &[Description],
    count: usize,
    seed: u64,
) -> Result<Series, Message> {
    let description = Arc::new(description.clone());
    let earlier = earlier.iter().cloned().map(Arc::new).collect();
    let series = Series::new(SeriesPlan {
        description,
        earlier,
        skip: 0,
        count,
        is_sample: false,
        seed,
        first_stream: 0,
    })?;
    series.require_storable().map(|()| series)
}

fn tests(series: &Series) -> Vec<String> {
    let test = |index| {
        let (text, warning) = series.test(index).unwrap();
        assert_eq!(warning, None);
        String::from_utf8(text).unwrap()
    };
    (0..series.plan.count).map(test).collect()
}

fn numbers(text: &str) -> Vec<i128> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// The parts of random descriptions. `#` stands for the part's number, and `N` and `V` for a size and a value.
const PARTS: [(&str, &str); 22] = [
    ("n#;a#[n#]", "0 <= n# <= N; |a#| <= V"),
    ("n#;a#[n#]", "1 <= n# <= N; 1 <= a# <= N; distinct(a#); sorted(a#)"),
    ("n#;a#[n#];b#[n#]", "1 <= n# <= N; 1 <= a# < b# <= V + 1; sorted(a#)"),
    ("n#;a#[n#];k#", "1 <= n# <= k# <= N; -k# <= a# <= k#; a# != 0; distinct(a#)"),
    ("n# s#;a#[n#]", "1 <= n# <= N; 1 <= a# <= 9; s# <= 99"),
    ("n#;a#[n#]", "1 <= n# <= N; permutation(a#)"),
    ("n#;a#[n#]", "1 <= n# <= N; 0 <= a# <= V; equal(a#)"),
    ("n# q#;q# lines: o# l# r#", "1 <= n#, q# <= N; o# in {ADD, ASK}; 1 <= l# <= r# <= n#"),
    ("n#;n# lines: x# y#", "1 <= n# <= N; 1 <= x# < y# <= 6; distinct(x#, y#)"),
    ("n# m#;n# lines: a#[m#]", "1 <= n#, m#; n# * m# <= N; a# in {1, 2, 5}"),
    ("n#;n# lines: a#[n#]", "1 <= n# <= N; 0 <= a# <= V; symmetric(a#)"),
    ("n#;n# lines: k# b#[k#]", "1 <= n# <= N; 0 <= k# <= 4; 1 <= b# <= 50; distinct(b#)"),
    ("n#;n#-1 lines: u# v# w#", "1 <= n# <= N; tree(n#, u#, v#); 1 <= w# <= V"),
    ("n#;n#-1 lines: u# v#", "2 <= n# <= N; path(n#, u#, v#); u# < v#"),
    ("n# m#;m# lines: u# v#", "1 <= n# <= N; m# <= n#*(n#-1)/2; simple(u#, v#); connected(n#, u#, v#)"),
    ("n# m#;m# lines: u# v#", "2 <= n# <= N; m# <= N; 1 <= u#, v# <= n#; acyclic(u#, v#)"),
    ("r# c#;r# lines: s#", "1 <= r#, c# <= N; s# in [.*]{c#}"),
    ("n#;n# lines: s#", "1 <= n# <= N; s# in [ab]{1,4}; distinct(s#); sorted(s#)"),
    ("s#;p#", "s# in [a-z ]{1,N}; p# in [0-9]{1,N}"),
    ("x# y#", "real(x#, 2); real(y#, 1); -1.5 < x# < y# <= 1000"),
    ("a# b# c#", "1 <= a#, b#, c# <= V; a# + b# > c#; a# + c# > b#; b# + c# > a#"),
    ("a# b#", "1 <= a#, b#; a# * b# <= V; 2^a# <= V + 1"),
];

fn random_description(random: &mut Random) -> (String, String) {
    let mut lines = Vec::new();
    let mut constraints = Vec::new();
    let has_cases = random.percent(35);
    if has_cases {
        lines.push("t;t times:".to_owned());
        constraints.push("1 <= t <= 6".to_owned());
    }
    for number in 0..random.within(1..=2) {
        let (format, rules) = random.pick(&PARTS);
        let size = random.pick(&["2", "5", "12", "30"]);
        let value = random.pick(&["1", "9", "1e9", "10^18", "10^37"]);
        let indent = if has_cases { "  " } else { "" };
        lines.extend(
            format.split(';').map(|line| format!("{indent}{}", line.replace('#', &number.to_string()))),
        );
        constraints.push(rules.replace('#', &number.to_string()).replace('N', size).replace('V', value));
        if format.contains(" s#;") {
            constraints.push(if has_cases {
                format!("s{number} >= 0")
            } else {
                format!("sum(a{number}) = s{number}")
            });
        }
        if has_cases && format.starts_with("n#") && random.percent(70) {
            constraints.push(format!("sum(n{number}) <= {size}"));
        }
    }
    if random.percent(15) {
        lines.push("lines until end: e f".to_owned());
        constraints.push("1 <= e <= f <= 4; distinct(e, f)".to_owned());
    }
    (lines.join(";"), constraints.join(";"))
}

/// One word is replaced. The first two spoil any input, and the others spoil some.
fn spoiled(text: &str, random: &mut Random) -> [String; 4] {
    let words: Vec<_> = text.split_inclusive([' ', '\n']).collect();
    let at = random.below(words.len());
    let with = |new: &str| {
        [&words[..at].concat(), new, &words[at][words[at].len() - 1..], &words[at + 1..].concat()].concat()
    };
    let nearby = words[at]
        .trim()
        .parse::<i128>()
        .map_or(String::new(), |number| (number + random.pick(&[-1, 1])).to_string());
    [with("~"), with(&"9".repeat(38)), with(&nearby), with(random.pick(&words).trim())]
}

#[test]
fn both_validators_pass_generated_inputs_and_reject_spoiled_ones() {
    let rounds = std::env::var("INP2OUT_DESCRIPTIONS").map_or(40, |count| count.parse().unwrap());
    let mut random = Random::new(1, 0);
    let mut descriptions = Vec::new();
    let mut verdicts = Vec::new();
    for number in 0..rounds {
        let (format, constraints) = random_description(&mut random);
        let description = described(&format, &constraints);
        let series = series(&description, &[], 10, number)
            .unwrap_or_else(|refusal| panic!("{format}: {constraints}: {refusal}"));
        let mut inputs = tests(&series);
        inputs
            .extend([0, 500].map(|index| String::from_utf8(series.stress_input(index, 0).unwrap()).unwrap()));
        for input in &inputs {
            assert!(description.validate(input.as_bytes()).is_ok(), "{format}: {constraints}:\n{input}");
            verdicts.push((number, input.clone(), true));
        }
        for _ in 0..3 {
            for (way, input) in
                spoiled(&inputs[random.below(inputs.len())], &mut random).into_iter().enumerate()
            {
                let is_legal = description.validate(input.as_bytes()).is_ok();
                assert!(way >= 2 || !is_legal, "{format}: {constraints}:\n{input}");
                verdicts.push((number, input, is_legal));
            }
        }
        // Where the program always fails, nothing that shrinking offers is illegal, and each is no longer.
        let mut last = inputs[9].clone().into_bytes();
        description.shrink(inputs[9].as_bytes(), &|| true, &mut |input| {
            last = input.to_vec();
            true
        });
        let words = |text: &[u8]| text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count();
        assert!(words(&last) <= 60, "{format}: {constraints}:\n{}", String::from_utf8_lossy(&last));
        descriptions.push(description);
    }

    let groups: Vec<_> = (0..)
        .zip(&descriptions)
        .map(|(number, description): (u64, _)| NamedGroup { name: number.to_string(), description })
        .collect();
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("all.cpp");
    let program = folder.path().join("all.exe");
    std::fs::write(&source, descriptions[0].cpp_validator(&groups, ExitCodes { legal: 0, illegal: 43 }))
        .unwrap();
    let Ok(built) = Command::new("g++").arg("-std=c++11").arg(&source).arg("-o").arg(&program).status()
    else {
        return assert!(std::env::var_os("INP2OUT_REQUIRE_TOOLS").is_none(), "g++ is missing");
    };
    assert!(built.success());
    for (number, input, is_legal) in verdicts {
        let mut command = Command::new(&program);
        let mut child = command
            .arg(format!("--group={number}"))
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        assert_eq!(
            child.wait().unwrap().code(),
            Some(if is_legal { 0 } else { 43 }),
            "description {number}:\n{input}"
        );
    }
}

#[test]
fn tight_constraints_are_met_at_their_largest_and_their_least() {
    for (format, constraints, least, largest) in [
        ("n;a[n]", "1 <= n <= 1e5; 1 <= a <= 700; distinct(a); sorted(a)", "1", "700"),
        ("n m;n lines: a[m]", "1 <= n, m <= 1e4; n * m <= 2500; 0 <= a <= 9", "1 1", "50 50"),
        ("n;n lines: x y", "1 <= n <= 1e5; 1 <= x, y <= 30; x != y; distinct(x, y)", "1", "870"),
        ("n;n lines: x y", "1 <= n <= 1e5; 1 <= x, y; x + y <= 30; distinct(x, y)", "1", "435"),
        ("n m;m lines: u v", "1 <= n <= 40; m <= 1e9; simple(u, v); connected(n, u, v)", "1 0", "40 780"),
        (
            "n m;m lines: u v",
            "1 <= n <= 40; 1 <= m; 1 <= u, v <= n; simple(u, v); acyclic(u, v)",
            "2 1",
            "40 780",
        ),
        ("n;a[n]", "1 <= n; 1 <= a; sum(a) <= 5050; distinct(a)", "1", "100"),
        ("n;a[n];b[n]", "2 <= n <= 500; permutation(a); permutation(b); a != b", "2", "500"),
        ("n;n lines: s", "1 <= n; s in [ab]{1,5}; distinct(s)", "1", "62"),
        ("t;t times:;  n;  a[n]", "1 <= t <= 1e4; 3 <= n; sum(n) <= 900; 1 <= a <= n", "1", "300"),
        ("n;n lines: s x", "1 <= n; s in [a-c]{1,2}; 1 <= x <= 5; distinct(s, x)", "1", "60"),
        ("n;n lines: x y", "1 <= n <= 1e5; x * x + y^2 <= 100; distinct(x, y)", "1", "317"),
        (
            "n;n lines: l r",
            "1 <= n <= 300; 1 <= l <= r <= 1e9; sum(r - l) <= 1e6; distinct(l, r)",
            "1",
            "300",
        ),
        ("n;n-1 lines: u v", "1 <= n <= 300; tree(n, u, v); 2u <= v <= 2u + 1", "1", "300"),
        ("n;n lines: s", "1 <= n <= 300; s in [a-z]{1,500}; sum(|s|) <= 300; distinct(s)", "1", "163"),
        ("n a", "1 <= a; n = a * a; n <= 1e6", "1 1", "1000000 1000"),
    ] {
        let tests = tests(&series(&described(format, constraints), &[], 4, 1).unwrap());
        let heads: Vec<_> = tests.iter().map(|test| test.lines().next().unwrap()).collect();
        assert!(heads.contains(&least) && heads.contains(&largest), "{constraints}: {heads:?}");
    }
}

#[test]
fn what_cannot_be_made_is_refused() {
    for (format, constraints, refusal) in [
        (
            "n k;a[n]",
            "6 <= n <= 9; 1 <= k <= 2; 1 <= a <= 5; distinct(a)",
            "no input satisfies `distinct(a)` together with `6 <= n <= 9`, `1 <= a <= 5`",
        ),
        ("x y", "1 <= x, y <= 10^18; x < y; y < x", "no input satisfies `y < x` together with `x < y`"),
        ("n;n lines: u v", "1 <= n <= 9; tree(n, u, v)", "`tree(n, u, v)`"),
        ("n;a[n]", "n <= 9; a <= 5", "`a` has no lower bound"),
        ("n;a[n]", "|a| <= 5", "`n` has no upper bound"),
        ("n;a[n]", "n <= 10^18; |a| <= 5", "`n` can be 1000000000000000000"),
    ] {
        let message = series(&described(format, constraints), &[], 20, 1).err().unwrap().to_string();
        assert!(message.contains(refusal), "{constraints}: {message}");
    }
}

#[test]
fn a_set_that_misses_its_largest_size_fails() {
    for constraints in
        ["1 <= n <= 301; a in {-1, 1}; sum(a) = 0", "1 <= n <= 300; sum(|a|) <= 1e4; distinct(a)"]
    {
        let series = series(&described("n;a[n]", constraints), &[], 1, 1).unwrap();
        let message = series.test(0).unwrap_err().to_string();
        assert!(message.contains("Give the large tests a generator"), "{message}");
    }
}

#[test]
fn no_test_belongs_to_an_earlier_subtask_that_it_could_avoid() {
    let graph = "2 <= n <= 20; 1 <= m; 1 <= u, v <= n; simple(u, v)";
    for (format, constraints, avoided, unavoidable) in [
        (
            "t;t times:;  n;  a[n]",
            "1 <= t <= 9; 1 <= n <= 300; 1 <= a <= 1e9",
            "n <= 20; a <= 100; sorted(a); sum(n) <= 50; t = 1",
            "",
        ),
        ("n;a[n]", "1 <= n <= 300; |a| <= 1e9", "a >= 0; a <= 0; n <= 100", ""),
        ("n;a[n]", "1 <= n <= 300; 1 <= a <= 2", "a = 1; a = 2", ""),
        ("n m;m lines: u v", graph, "connected(n, u, v); acyclic(u, v)", ""),
        ("n;a[n]", "1 <= n <= 50; 1 <= a <= 9; equal(a)", "n <= 5", "sorted(a); n <= 60"),
    ] {
        let whole = described(format, constraints);
        let subtasks = |rules: &str| -> Vec<_> {
            rules.split_terminator(';').map(|rule| whole.with(&[rule]).unwrap()).collect()
        };
        let avoided = subtasks(avoided);
        let earlier = [subtasks(unavoidable), avoided.clone()].concat();
        for test in tests(&series(&whole, &earlier, 20, 1).unwrap()) {
            assert!(avoided.iter().all(|subtask| subtask.validate(test.as_bytes()).is_err()), "{test}");
        }
    }
}

#[test]
fn each_factor_of_a_bounded_product_gets_all_of_it_and_half_of_it() {
    let most = 10i128.pow(18);
    for (format, constraints) in [("a b", ""), ("t;t lines: a b", "; 1 <= t <= 50")] {
        let description = described(format, &format!("1 <= a, b; a * b <= 1e18{constraints}"));
        let tests = tests(&series(&description, &[], 20, 1).unwrap());
        let pairs: Vec<_> = tests.iter().flat_map(|test| test.lines()).map(numbers).collect();
        for pair in [[1, 1], [most, 1], [1, most], [most.isqrt(); 2]] {
            assert!(pairs.contains(&pair.to_vec()), "{format}: {pair:?}");
        }
        let are_large = |pair: &&Vec<i128>| pair.len() == 2 && pair[0].min(pair[1]) > 1000;
        assert!(pairs.iter().filter(are_large).count() >= 4, "{pairs:?}");
    }
}

#[test]
fn shrinking_reads_whatever_the_validator_passes() {
    let description = described("n;n lines: s x", "1 <= n <= 9; s in [a-z]{1,3}; 0 <= x <= 9");
    for input in ["\n2\n\nab 7\n \n\tc  8\n\n", "\u{FEFF}2\r\nab 7\r\nc 8\r\n\x1A", "2\rab 7\rc 8"] {
        let mut smallest = Vec::new();
        description.shrink(input.as_bytes(), &|| true, &mut |text| {
            if text.contains(&b'8') {
                smallest = text.to_vec();
            }
            text.contains(&b'8')
        });
        assert_eq!(smallest, b"1\na 8\n", "{input:?}");
    }
}

/// If this fails, the tests that users have generated change too.
#[test]
fn a_seed_gives_the_same_bytes_on_every_system() {
    let mut random = Random::new(2, 0);
    let mut hasher = Hasher128::default();
    for seed in 0..20 {
        let (format, constraints) = random_description(&mut random);
        hasher.update(
            tests(&series(&described(&format, &constraints), &[], 20, seed).unwrap()).concat().as_bytes(),
        );
    }
    assert_eq!(format!("{:x}", hasher.finish_128()), "f0551b70aa2e9bfb8ee64359842fc5de");
}

#[test]
fn a_failure_shrinks_to_its_core() {
    type Fails = fn(&[i128]) -> bool;
    fn has_fork(ends: &[i128]) -> bool {
        ends.iter().any(|vertex| ends.iter().filter(|&end| end == vertex).count() >= 3)
    }
    let cases: [(&str, &str, Fails, &str); 8] = [
        ("n;a[n]", "1 <= n <= 2000; |a| <= 1e9", |all| all[1..].iter().all(|&a| a < 0), "1 -1"),
        ("n;a[n]", "1 <= n <= 2000; 1 <= a <= 1e9", |all| all[1..].iter().any(|&a| a > 123_456), "1 123457"),
        ("n;a[n]", "1 <= n <= 2000; permutation(a)", |all| !all[1..].is_sorted(), "2 2 1"),
        ("n;n-1 lines: u v", "1 <= n <= 300; tree(n, u, v)", |all| has_fork(&all[1..]), "4"),
        (
            "n m;m lines: u v",
            "1 <= n <= 60; m <= 200; simple(u, v); connected(n, u, v)",
            |all| all[1] >= all[0],
            "3 3",
        ),
        (
            "n q;q lines: l r",
            "1 <= n, q <= 500; 1 <= l <= r <= n",
            |all| all[2..].chunks(2).any(|ends| ends[0] + 2 <= ends[1]),
            "3 1 1 3",
        ),
        (
            "n;n lines: a[n]",
            "1 <= n <= 40; 0 <= a <= 9; symmetric(a)",
            |all| all[0] > 1 && all[2] > 4,
            "2 0 5 5 0",
        ),
        (
            "t;t times:;  n;  a[n]",
            "1 <= t, n <= 50; 0 <= a <= 9",
            |all| all[0] > 1 && all.contains(&7),
            "2 1",
        ),
    ];
    for (format, constraints, fails, core) in cases {
        let description = described(format, constraints);
        let mut failing = tests(&series(&description, &[], 20, 1).unwrap());
        failing.retain(|test| fails(&numbers(test)));
        assert!(!failing.is_empty(), "{constraints}");
        for test in failing.iter().rev().take(4) {
            let mut smallest = numbers(test);
            description.shrink(test.as_bytes(), &|| true, &mut |input| {
                let input = numbers(str::from_utf8(input).unwrap());
                fails(&input) && {
                    smallest = input;
                    true
                }
            });
            assert!(
                smallest.starts_with(&numbers(core)) && smallest.len() <= 8,
                "{constraints}: {smallest:?}"
            );
        }
    }
}
