use crate::builtin::tests::{fault, solve};

type Coordinates = (i32, i32);

fn squares() -> impl Iterator<Item = Coordinates> {
    (0..8).flat_map(|file| (0..8).map(move |rank| (file, rank)))
}

fn name((file, rank): Coordinates) -> String {
    format!("{} {}", char::from(b'A' + file as u8), rank + 1)
}

/// Breadth first, trying earlier files first.
fn brute_force(from: Coordinates, to: Coordinates) -> String {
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

#[test]
fn the_checker_takes_exactly_the_legal_paths() {
    let mut random = fastrand::Rng::with_seed(12);
    let is_move = |a: Coordinates, b: Coordinates| a != b && (a.0 - b.0).abs() == (a.1 - b.1).abs();
    for _ in 0..10_000 {
        let mut path = vec![(random.i32(0..8), random.i32(0..8))];
        for step in 0..random.usize(..6) {
            let moves: Vec<_> = squares().filter(|&next| is_move(path[step], next)).collect();
            path.push(random.choice(moves).unwrap());
        }
        let from = path[0];
        let to = path[path.len() - 1];
        let at = random.usize(..path.len());
        let input = format!("1\n{} {}\n", name(from), name(to));
        match random.usize(..6) {
            0 if path.len() > 1 => drop(path.remove(at)),
            1 => path.swap(at, 0),
            2 => path.insert(at, path[at]),
            3 => path[at] = (path[at].0 + 1, path[at].1 + 1),
            _ => {}
        }
        let moves = path.len() - 1 + usize::from(random.usize(..10) == 0);
        let is_right = (path[0], path[path.len() - 1], moves) == (from, to, path.len() - 1)
            && moves <= 4
            && path.iter().all(|square| square.0.max(square.1) < 8)
            && path.windows(2).all(|step| is_move(step[0], step[1]));
        let answer = format!("{moves} {}", path.iter().copied().map(name).collect::<Vec<_>>().join(" "));
        assert_eq!(fault("bishop", &input, &answer).is_none(), is_right, "{input}{answer}");
        assert!(fault("bishop", &input, "Impossible").is_some());
    }
}
