//! What the built-in generators share: their arguments, and the sets that they make unasked.

use std::ops::RangeInclusive;

use super::Random;
use crate::base::wording::{printable, suggestion};

/// Makes an input of a given size.
pub type Shape = (&'static str, fn(usize, &mut Random) -> Vec<u8>);

/// Changing what a shape makes from a seed changes the tests of those who use it.
pub struct BuiltinGenerator {
    pub shapes: &'static [Shape],
    pub sizes: RangeInclusive<usize>,
    /// A good contest set as shapes and sizes, the most telling first.
    pub contest: &'static [(&'static str, usize)],
}

/// What `--size` and `--shape` ask for.
#[derive(Clone, Copy, Default)]
pub struct GeneratorArgs {
    size: Option<usize>,
    shape: Option<&'static Shape>,
}

impl BuiltinGenerator {
    fn shape(&self, name: &str) -> Result<&'static Shape, String> {
        self.shapes.iter().find(|shape| shape.0 == name).ok_or_else(|| {
            let names: Vec<_> = self.shapes.iter().map(|shape| shape.0).collect();
            format!("unknown shape `{}`; {}", printable(name), suggestion(name, &names))
        })
    }

    pub fn parse_args(&self, arguments: &[String]) -> Result<GeneratorArgs, String> {
        let mut args = GeneratorArgs::default();
        let mut words = arguments.iter().flat_map(|argument| argument.splitn(2, '='));
        while let Some(flag) = words.next() {
            match (flag, words.next()) {
                ("--shape", Some(name)) => args.shape = Some(self.shape(name)?),
                ("--size", Some(size)) => {
                    let (least, most) = (self.sizes.start(), self.sizes.end());
                    let fault =
                        || format!("expected a --size from {least} to {most}, found `{}`", printable(size));
                    args.size =
                        Some(size.parse().ok().filter(|size| self.sizes.contains(size)).ok_or_else(fault)?);
                }
                _ => {
                    return Err(format!(
                        "expected `--size N` or `--shape NAME`, found `{}`",
                        printable(flag)
                    ));
                }
            }
        }
        Ok(args)
    }

    /// Test `index` of a group of `count`, which goes from small to large. `args` overrule the contest set.
    pub fn test(&self, args: GeneratorArgs, index: usize, count: usize, random: &mut Random) -> Vec<u8> {
        let mut chosen = self.contest[..count.min(self.contest.len())].to_vec();
        chosen.sort_by_key(|&(_, size)| size);
        let (name, size) = chosen.get(index).copied().unwrap_or_else(|| {
            (
                self.shapes[index % self.shapes.len()].0,
                random.within(self.sizes.end() / 20..=*self.sizes.end()),
            )
        });
        let shape =
            args.shape.unwrap_or_else(|| self.shape(name).expect("the contest set names real shapes"));
        shape.1(args.size.unwrap_or(size), random)
    }

    /// Input `index` of a stress test: hundreds of tiny ones, and then ever larger ones among them.
    pub fn stress_input(&self, index: usize, random: &mut Random) -> Vec<u8> {
        let least = *self.sizes.start();
        let most = ((least + 1 + index.min(400) / 40) << (index.saturating_sub(400) / 100).min(20))
            .min(*self.sizes.end());
        let size =
            if index < 400 { random.within(least..=most) } else { random.of_any_magnitude(least..=most) };
        let (_, make) = if random.percent(30) { self.shapes[0] } else { random.pick(self.shapes) };
        make(size, random)
    }
}
