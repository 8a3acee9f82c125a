//! What the built-in generators share: their arguments, and their default sets of tests.

use std::ops::RangeInclusive;

use super::Random;
use crate::base::wording::suggestion;
use crate::base::{Message, fail, say};

/// A name for `--shape`, and the function that makes an input of a given size.
pub type Shape = (&'static str, fn(usize, &mut Random) -> Vec<u8>);

/// Changing what a shape makes from a seed changes users' tests.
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
    fn shape(&self, name: &str) -> Result<&'static Shape, Message> {
        self.shapes.iter().find(|shape| shape.0 == name).ok_or_else(|| {
            let names: Vec<_> = self.shapes.iter().map(|shape| shape.0).collect();
            say!("unknown shape `{name}`\n{choices}", name, choices = suggestion(name, &names))
        })
    }

    pub fn parse_args(&self, arguments: &[String]) -> Result<GeneratorArgs, Message> {
        let mut args = GeneratorArgs::default();
        let least = self.sizes.start();
        let most = self.sizes.end();
        let mut words = arguments.iter().flat_map(|argument| argument.splitn(2, '='));
        while let Some(flag) = words.next() {
            match (flag, words.next()) {
                ("--shape", Some(name)) => args.shape = Some(self.shape(name)?),
                ("--size", Some(text)) => match text.parse() {
                    Ok(size) if self.sizes.contains(&size) => args.size = Some(size),
                    _ => fail!("expected a --size from {least} to {most}, found `{text}`", least, most, text),
                },
                _ => fail!("expected `--size N` or `--shape NAME`, found `{flag}`", flag),
            }
        }
        Ok(args)
    }

    /// Test `index` of a group of `count`, which goes from small to large. `args` overrule the contest set.
    pub fn test(&self, args: GeneratorArgs, index: usize, count: usize, random: &mut Random) -> Vec<u8> {
        let mut chosen = self.contest[..count.min(self.contest.len())].to_vec();
        chosen.sort_by_key(|&(_, size)| size);
        let most = *self.sizes.end();
        let (name, size) = match chosen.get(index) {
            Some(&test) => test,
            None => (self.shapes[index % self.shapes.len()].0, random.within(most / 20..=most)),
        };
        let (_, make) =
            args.shape.unwrap_or_else(|| self.shape(name).expect("the contest set names real shapes"));
        make(args.size.unwrap_or(size), random)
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
