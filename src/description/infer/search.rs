//! Looks for the plainest format that most of the tests fit.
//!
//! Each piece has a cost, and so has each test that is left out. Formats grow piece by piece, the cheapest first, until
//! none can beat the best one that reaches the end of the tests.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::lines::{Form, Lines, Misfit, Piece, Reading, Size, Tail, words_of};
use crate::base::interrupt;

/// What fits almost anything costs more than leaving tests out, so that it hides no broken test.
const LOOSE: u32 = 1100;
const ENDLESS: u32 = 1800;
const MOST_COST: u32 = 3600;
/// In lines looked at. It comes to about a second.
const MOST_WORK: u64 = 15_000_000;
const MOST_SINGLES: usize = 12;
/// Only so many of the whole numbers are tried as counts.
const MOST_COUNTS: usize = 8;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Draft {
    /// Of its pieces alone.
    cost: u32,
    pieces: Vec<Piece>,
    /// The start of a `times` block whose end is not known yet, and its count. Its first pass has been read.
    open: Option<(usize, Size)>,
    is_complete: bool,
}

type Readings<'a> = Vec<Result<Reading<'a>, Misfit>>;

struct Search<'a> {
    tests: &'a [&'a Lines],
    queue: BinaryHeap<Reverse<(u32, Draft)>>,
    work: u64,
    best: Option<Vec<Piece>>,
    /// A format must cost less than this to be of interest.
    limit: u32,
}

/// So many of the tests may be broken.
pub fn most_misfits(tests: usize) -> usize {
    tests / 3
}

pub fn format_of(tests: &[&Lines]) -> Option<Vec<Piece>> {
    let mut search = Search {
        tests,
        queue: [Reverse((0, Draft::default()))].into(),
        work: 0,
        best: None,
        limit: MOST_COST,
    };
    while let Some(Reverse((rank, draft))) = search.queue.pop() {
        if rank >= search.limit || search.work > MOST_WORK || interrupt::requested() {
            break;
        }
        search.extend(&draft);
    }
    search.best
}

fn size_cost(size: Size, used: &BTreeSet<usize>, counts: &[usize]) -> u32 {
    let plainness = match size {
        Size::Plus(_, 0) => 50,
        Size::Plus(_, -1) => 100,
        Size::Times(..) => 220,
        Size::Plus(..) => 300,
        Size::Constant(_) | Size::Product(..) | Size::PowerOfTwo(_) => 350,
        Size::Sum(..) => 450,
    };
    // Counts tend to be used once each, and in their order.
    let variables = size.variables();
    let passed =
        counts.iter().filter(|&count| Some(count) < variables.first() && !used.contains(count)).count();
    plainness + passed as u32 + if variables.iter().any(|variable| used.contains(variable)) { 10 } else { 0 }
}

/// The variables that serve as counts.
pub fn counts_in(pieces: &[Piece]) -> BTreeSet<usize> {
    let mut counts = BTreeSet::new();
    for piece in pieces {
        if let Piece::Rows(Some(size), _) | Piece::Times(size, _) = piece {
            counts.extend(size.variables());
        }
        match piece {
            Piece::Line(Form { tail: Tail::Array(size), .. })
            | Piece::Rows(_, Form { tail: Tail::Array(size), .. }) => counts.extend(size.variables()),
            Piece::Times(_, body) => counts.extend(counts_in(body)),
            Piece::Line(_) | Piece::Rows(..) => {}
        }
    }
    counts
}

fn sizes_from(counts: &[usize]) -> Vec<Size> {
    let mut sizes = Vec::new();
    for (index, &count) in counts.iter().enumerate() {
        sizes.extend([0, -1, 1, -2, -3].map(|more| Size::Plus(count, more)));
        sizes.extend([
            Size::Times(count, 2),
            Size::Times(count, 3),
            Size::PowerOfTwo(count),
            Size::Product(count, count),
        ]);
        for &earlier in counts[..index].iter().take(3) {
            sizes.extend([Size::Product(earlier, count), Size::Sum(earlier, count)]);
        }
    }
    sizes
}

fn is_most<T>(items: &[T], has: impl Fn(&T) -> bool) -> bool {
    2 * items.iter().filter(|item| has(item)).count() > items.len()
}

impl<'a> Search<'a> {
    fn after(&mut self, readings: &Readings<'a>, piece: &Piece) -> Readings<'a> {
        let mut next = Vec::new();
        let mut misfits = 0;
        for mut reading in readings.iter().cloned() {
            self.work += 2;
            if let Ok(own) = &mut reading
                && let Err(misfit) = own.take(piece, &mut None, &mut self.work)
            {
                reading = Err(misfit);
            }
            misfits += usize::from(reading.is_err());
            next.push(reading);
            if misfits > most_misfits(self.tests.len()) {
                break;
            }
        }
        next
    }

    fn readings(&mut self, pieces: &[Piece]) -> Readings<'a> {
        let start = self.tests.iter().map(|test| Ok(Reading::of(test))).collect();
        pieces.iter().fold(start, |readings, piece| self.after(&readings, piece))
    }

    /// Queues the draft or takes it as the best, unless it is hopeless.
    fn offer(&mut self, draft: Draft, readings: &Readings) {
        let tests = self.tests.len();
        let fits = |reading: &Result<Reading, _>| {
            reading.as_ref().is_ok_and(|own| own.is_done() || !draft.is_complete)
        };
        let misfits = tests - readings.iter().filter(|reading| fits(reading)).count();
        let rough = readings.iter().filter(|reading| matches!(reading, Err(Misfit::Rough))).count();
        let penalty = if misfits > 0 { 400 + (1500 * misfits / tests) as u32 } else { 0 };
        if misfits > most_misfits(tests) || rough > (tests / 10).max(1) || draft.cost + penalty >= self.limit
        {
            return;
        }
        if draft.is_complete {
            self.limit = draft.cost + penalty;
            self.best = Some(draft.pieces);
        } else {
            // With its whole penalty, the right format might not get its turn before the work runs out.
            self.work += 20;
            self.queue.push(Reverse((draft.cost + penalty / 8, draft)));
        }
    }

    fn extend(&mut self, draft: &Draft) {
        let readings = self.readings(&draft.pieces);
        let alive: Vec<_> = readings.iter().flatten().collect();
        match draft.open {
            Some((start, size)) if draft.pieces.len() >= start + 2 => {
                let mut pieces = draft.pieces.clone();
                let body = pieces.split_off(start);
                pieces.push(Piece::Times(size, body));
                let closed = self.readings(&pieces);
                self.offer(Draft { pieces, open: None, ..draft.clone() }, &closed);
            }
            None if !draft.pieces.is_empty() => {
                self.offer(Draft { is_complete: true, ..draft.clone() }, &readings)
            }
            _ => {}
        }
        let unfinished: Vec<_> = alive.iter().copied().filter(|reading| !reading.is_done()).collect();
        // What only a few tests have is their fault, and no part of the format.
        if unfinished.is_empty() || 2 * unfinished.len() < alive.len() {
            return;
        }
        let known = unfinished[0].values.len();
        let is_count =
            |&variable: &usize| is_most(&alive, |own| own.values[variable].is_some_and(|value| value >= 0));
        let counts: Vec<_> = (0..known).filter(is_count).take(MOST_COUNTS).collect();
        let used = counts_in(&draft.pieces);
        let sizes: Vec<_> =
            sizes_from(&counts).into_iter().map(|size| (size, size_cost(size, &used, &counts))).collect();
        let forms = self.forms(&unfinished, &sizes);

        let mut pieces = Vec::new();
        for &(form, cost) in &forms {
            if form.tail != Tail::Text || is_most(&unfinished, |own| has_letters(own.test.text(own.line))) {
                pieces.push((Piece::Line(form), cost));
            }
            for &(size, more) in &sizes {
                // `2*t lines: x` is more likely `t` cases of two lines.
                let is_doubled = matches!(size, Size::Times(..)) && form.singles == 1;
                pieces
                    .push((Piece::Rows(Some(size), form), cost + more + if is_doubled { 350 } else { 100 }));
            }
            if draft.open.is_none() && form.tail != Tail::Text {
                let mut lengths: Vec<_> = unfinished.iter().map(|own| own.test.count() - own.line).collect();
                lengths.sort_unstable();
                let usual = lengths[lengths.len() / 2];
                if usual > 3 {
                    pieces.push((Piece::Rows(Some(Size::Constant(usual)), form), cost + 450));
                }
                pieces.push((Piece::Rows(None, form), cost + ENDLESS));
            }
        }
        for (piece, cost) in pieces {
            if draft.cost + cost >= self.limit {
                continue;
            }
            let next = self.after(&readings, &piece);
            let cost = draft.cost + cost + unseen_end_cost(&piece, draft, &next);
            let is_complete = matches!(piece, Piece::Rows(None, _));
            let pieces = [&draft.pieces[..], &[piece]].concat();
            self.offer(Draft { cost, pieces, open: draft.open, is_complete }, &next);
        }
        if draft.open.is_none() {
            for &count in counts.iter().filter(|&count| !used.contains(count)) {
                let size = Size::Plus(count, 0);
                let has_room = |own: &&Reading| {
                    size.of(&own.values).is_some_and(|passes| passes <= own.test.count() - own.line)
                };
                if is_most(&unfinished, has_room) && unfinished.iter().any(|own| own.values[count] > Some(1))
                {
                    let open = Some((draft.pieces.len(), size));
                    self.offer(Draft { cost: draft.cost + 200, open, ..draft.clone() }, &readings);
                }
            }
        }
    }

    /// The forms that the next line has in most of the tests, with their costs.
    fn forms(&mut self, readings: &[&Reading], sizes: &[(Size, u32)]) -> Vec<(Form, u32)> {
        let known = readings[0].values.len();
        let mut widths: Vec<_> = readings.iter().filter_map(|own| own.test.width(own.line)).collect();
        widths.sort_unstable();
        let usual = widths[widths.len() / 2];
        let array = |singles, size| Form { singles, tail: Tail::Array(size) };
        let mut forms = vec![(Form { singles: 0, tail: Tail::Text }, 130 + LOOSE)];
        if usual <= MOST_SINGLES {
            forms.push((Form { singles: usual, tail: Tail::None }, 100 + 30 * usual as u32));
        }
        if usual > 6 {
            forms.push((array(0, Size::Constant(usual)), 300));
        }
        for &(size, cost) in sizes {
            forms.push((array(0, size), 90 + cost));
            forms.push((array(1, size), 300 + cost));
        }
        for singles in 1..=3 {
            for own in known..known + singles {
                forms.push((array(singles, Size::Plus(own, 0)), 200 + 30 * singles as u32));
                forms.push((array(singles, Size::Times(own, 2)), 400 + 30 * singles as u32));
            }
        }
        self.work += (forms.len() * readings.len()) as u64;
        forms.retain(|&(form, _)| {
            is_most(readings, |&own| {
                let mut next = own.clone();
                next.take(&Piece::Line(form), &mut None, &mut 0).is_ok() && next.line > own.line
            })
        });
        forms
    }
}

fn has_letters(line: &[u8]) -> bool {
    words_of(line).take(100).any(|word| word.iter().any(|byte| !b"0123456789-.".contains(byte)))
}

/// A piece is doubtful if the line after it looks like its own last one. Then it could as well end anywhere else.
fn unseen_end_cost(piece: &Piece, draft: &Draft, readings: &Readings) -> u32 {
    let alive: Vec<_> = readings.iter().flatten().filter(|own| own.line > 0).collect();
    if !is_most(&alive, |own| own.test.width(own.line) == own.test.width(own.line - 1)) {
        return 0;
    }
    let start = draft.open.map_or(0, |(start, _)| start);
    let head: usize = draft.pieces.iter().take(start + 1).map(Piece::variables).sum();
    match piece {
        Piece::Rows(Some(Size::Plus(count, 0 | -1)), _) if *count < head => 30,
        Piece::Rows(..) => 400,
        Piece::Line(Form { tail: Tail::None, .. }) if draft.pieces.len() > start => 60,
        Piece::Line(_) | Piece::Times(..) => 0,
    }
}
