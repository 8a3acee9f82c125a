//! Runs two programs at once, and passes on what each says to the other.
//!
//! Since all of it goes through here, neither meets a broken pipe, and neither sees its input end before the
//! other's end is noted. So it is known which ended first.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use super::Scratch;
use crate::base::wording::{characters, shortened};
use crate::os::{Line, NamedPipe};

/// A program that closes its pipe and has not ended after this long means to go on.
const PATIENCE: Duration = Duration::from_millis(250);
const LINES_SHOWN: usize = 8;
/// Of each turn, the end is kept.
const BYTES_KEPT: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Solution,
    Interactor,
}

/// What a side returns.
pub struct Ending<T> {
    pub result: T,
    /// The other side's result no longer matters.
    pub is_decisive: bool,
}

pub struct Dialogue<A, B> {
    pub solution: A,
    pub interactor: B,
    /// The first to end decisively. The other was stopped.
    pub decider: Option<Side>,
    /// A line for each, with its speaker.
    pub last_exchanges: String,
}

struct Party {
    side: Side,
    /// The one that it reads, and the one that it writes; each with whether the wait for it is over.
    pipes: [(NamedPipe, AtomicBool); 2],
    has_ended: (Mutex<bool>, Condvar),
}

struct Table {
    folder: Scratch,
    decider: OnceLock<Side>,
    turns: Mutex<VecDeque<(Side, Vec<u8>)>>,
}

/// Each side is to run its program on the line that it is given.
pub fn hold<A: Send, B>(
    solution: impl FnOnce(Line) -> Ending<A> + Send,
    interactor: impl FnOnce(Line) -> Ending<B>,
) -> io::Result<Dialogue<A, B>> {
    let table = Table { folder: Scratch::new(0)?, decider: OnceLock::new(), turns: Mutex::default() };
    let (ours, theirs) = (table.party(Side::Solution)?, table.party(Side::Interactor)?);
    let (interactor, solution) = thread::scope(|scope| {
        scope.spawn(|| table.relay(&ours, &theirs));
        scope.spawn(|| table.relay(&theirs, &ours));
        let other = scope.spawn(|| table.play(&ours, solution));
        (
            table.play(&theirs, interactor),
            other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        )
    });
    Ok(Dialogue {
        solution,
        interactor,
        decider: table.decider.get().copied(),
        last_exchanges: table.last_exchanges(),
    })
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Side {
    fn name(self) -> &'static str {
        match self {
            Self::Solution => "solution",
            Self::Interactor => "interactor",
        }
    }
}

impl Party {
    fn connect(&self, index: usize) -> Option<File> {
        let (pipe, is_connected) = &self.pipes[index];
        let end = pipe.connect().ok();
        is_connected.store(true, SeqCst);
        end
    }
}

impl Table {
    fn party(&self, side: Side) -> io::Result<Party> {
        let pipe = |end: &str, is_input| {
            let path = self.folder.folder().join(format!("{}-{end}", side.name()));
            NamedPipe::new(path, is_input).map(|pipe| (pipe, AtomicBool::new(false)))
        };
        Ok(Party {
            side,
            pipes: [pipe("input", true)?, pipe("output", false)?],
            has_ended: Default::default(),
        })
    }

    fn play<T>(&self, party: &Party, run: impl FnOnce(Line) -> Ending<T>) -> T {
        let (pipes, stop) =
            (party.pipes.each_ref().map(|(pipe, _)| pipe.name().into()), self.folder.folder().join("stop"));
        let Ending { result, is_decisive } = run(Line {
            pipes,
            is_on_streams: true,
            may_hang_up: party.side == Side::Interactor,
            stop: stop.clone().into(),
        });
        if is_decisive && self.decider.set(party.side).is_ok() {
            let _ = File::create(stop); // Without it, the other side ends at its own limits.
        }
        *locked(&party.has_ended.0) = true;
        party.has_ended.1.notify_all();
        // It may never have opened its pipes.
        let awaited = || party.pipes.iter().filter(|(_, is_connected)| !is_connected.load(SeqCst));
        while awaited().inspect(|(pipe, _)| pipe.knock()).count() > 0 {
            thread::sleep(Duration::from_millis(1));
        }
        result
    }

    fn relay(&self, speaker: &Party, listener: &Party) {
        // A program's input is opened before its output.
        let (mut sink, source) = (listener.connect(0), speaker.connect(1));
        let mut buffer = vec![0; 1 << 16];
        while let Some(Ok(count @ 1..)) = source.as_ref().map(|mut source| source.read(&mut buffer)) {
            self.note(speaker.side, &buffer[..count]);
            sink.take_if(|sink| sink.write_all(&buffer[..count]).is_err());
        }
        let (has_ended, changed) = &speaker.has_ended;
        drop(changed.wait_timeout_while(locked(has_ended), PATIENCE, |has_ended| !*has_ended));
    }

    fn note(&self, side: Side, said: &[u8]) {
        let mut turns = locked(&self.turns);
        if self.decider.get().is_some_and(|&decider| decider != side) {
            return; // Nobody heard it.
        }
        let goes_on = turns.back().is_some_and(|(last, _)| *last == side);
        let mut text = goes_on.then(|| turns.pop_back()).flatten().map_or(Vec::new(), |(_, text)| text);
        text.extend(&said[said.len().saturating_sub(BYTES_KEPT)..]);
        text.drain(..text.len().saturating_sub(BYTES_KEPT));
        turns.push_back((side, text));
        if turns.len() > LINES_SHOWN {
            turns.pop_front();
        }
    }

    fn last_exchanges(&self) -> String {
        let mut lines = Vec::new();
        for (side, text) in &*locked(&self.turns) {
            let text: String = characters(text).collect();
            let said: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
            let last = &said[said.len().saturating_sub(LINES_SHOWN / 2)..];
            lines.extend(last.iter().map(|line| format!("{:>10}: {}", side.name(), shortened(line, 100))));
        }
        lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n")
    }
}
