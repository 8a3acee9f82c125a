//! Lowers the whole numbers among a generator's arguments.

/// The text before the number of `100`, `n=100` or `--n=100`, and that number.
fn split(word: &str) -> Option<(&str, u64)> {
    let (name, digits) = word.split_at(word.rfind('=').map_or(0, |at| at + 1));
    let number: u64 = digits.parse().ok()?;
    // `007` is a name.
    (number.to_string() == digits).then_some((name, number))
}

/// From `least` to just below `number`: close together at both ends, and far apart between them.
fn steps_below(number: u64, least: u64) -> Vec<u64> {
    let rising = (0..63).flat_map(|shift| [1 << shift, 3 << shift]);
    let nearing = (2..64).map(|shift| number.saturating_sub((number >> shift).max(1)));
    let mut steps: Vec<_> =
        rising.chain(nearing).chain([least]).filter(|step| (least..number).contains(step)).collect();
    steps.sort_unstable();
    steps.dedup();
    steps
}

/// Smaller arguments, the boldest first. All numbers fall together before each falls alone, as one may bound another.
pub fn lowered(args: &[String], least: u64) -> Vec<Vec<String>> {
    let capped = |cap: u64, only: Option<usize>| {
        let lower = |(index, word): (usize, &String)| match split(word) {
            Some((name, number)) if only.is_none_or(|only| only == index) => {
                format!("{name}{}", number.min(cap))
            }
            _ => word.clone(),
        };
        args.iter().enumerate().map(lower).collect()
    };
    let numbers = || args.iter().enumerate().filter_map(|(index, word)| Some((Some(index), split(word)?.1)));
    // Above the second largest, only the largest would fall.
    let mut sorted: Vec<_> = numbers().map(|(_, number)| number).collect();
    sorted.sort_unstable();
    let together = sorted.iter().nth_back(1).map(|&number| (None, number));
    let caps = together.into_iter().chain(numbers());
    caps.flat_map(|(only, number)| steps_below(number, least).into_iter().map(move |cap| capped(cap, only)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_numbers_fall() {
        let args = ["-n", "3", "--m=4", "-5", "007", "1.5", "{seed}"].map(String::from);
        let lowered = lowered(&args, 1);
        assert!(lowered.iter().all(|words| words[0] == "-n" && words[3..] == args[3..]));
        let numbers: Vec<_> = lowered.iter().map(|words| words[1..3].join(" ")).collect();
        assert_eq!(numbers, ["1 --m=1", "2 --m=2", "1 --m=4", "2 --m=4", "3 --m=1", "3 --m=2", "3 --m=3"]);
    }

    #[test]
    fn any_threshold_is_reached_exactly() {
        for threshold in [0, 1, 37, 1000, 123_456_789, u64::MAX] {
            let mut number = u64::MAX;
            while let Some(step) = steps_below(number, 0).into_iter().find(|&step| step >= threshold) {
                number = step;
            }
            assert_eq!(number, threshold);
        }
    }
}
