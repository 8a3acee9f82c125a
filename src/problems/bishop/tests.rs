use crate::problems::tests::solve;

type Square = (i32, i32);

fn squares() -> impl Iterator<Item = Square> {
    (0..8).flat_map(|file| (0..8).map(move |rank| (file, rank)))
}

fn name((file, rank): Square) -> String {
    format!("{} {}", char::from(b'A' + file as u8), rank + 1)
}

/// Breadth first, trying earlier files first.
fn brute_force(from: Square, to: Square) -> String {
    let mut paths = std::collections::VecDeque::from([vec![from]]);
    let mut seen = vec![from];
    while let Some(path) = paths.pop_front() {
        let at = path[path.len() - 1];
        if at == to {
            let names: Vec<_> = path.iter().copied().map(name).collect();
            return format!("{} {}", path.len() - 1, names.join(" "));
        }
        for next in squares().filter(|next| (next.0 - at.0).abs() == (next.1 - at.1).abs()) {
            if !seen.contains(&next) {
                seen.push(next);
                paths.push_back([&path[..], &[next]].concat());
            }
        }
    }
    "Impossible".into()
}

#[test]
fn all_pairs_match_a_brute_force_in_clean_and_untidy_files() {
    let pairs: Vec<_> = squares().flat_map(|from| squares().map(move |to| (from, to))).collect();
    let cases: String = pairs.iter().map(|&(from, to)| format!("{} {}\n", name(from), name(to))).collect();
    let answers: String = pairs.iter().map(|&(from, to)| brute_force(from, to) + "\n").collect();
    for cases in [cases.clone(), cases.replace('\n', "\r\n"), cases.replace(' ', "").to_lowercase()] {
        assert_eq!(solve("bishop", format!("4096\n{cases}")).unwrap(), answers);
        assert_eq!(solve("bishop", format!("12288\n{}", cases.repeat(3))).unwrap(), answers.repeat(3));
    }
}

#[test]
fn no_cases_give_no_lines() {
    assert_eq!(solve("bishop", "0\n").unwrap(), "");
}

#[test]
fn no_changed_byte_slips_through_the_fast_path() {
    for place in 0..7 {
        for byte in 0..=255 {
            let mut case = *b"C 4 F 7";
            case[place] = byte;
            let clean = solve("bishop", [b"1\n", &case[..], b"\n"].concat());
            let untidy = solve("bishop", [b"1\n", &case[..], b" \n"].concat());
            assert_eq!(clean.ok(), untidy.ok(), "{case:?}");
        }
    }
}
