//! Runs two programs at once, and passes on what each says to the other.
//!
//! Since all of it goes through here, neither meets a broken pipe, and neither sees its input end before the
//! other's end is noted. So it is known which ended first.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use super::Scratch;
use crate::base::sync::lock;
use crate::base::wording::{characters, shortened};
use crate::base::{Message, say};
use crate::model::InOut;
use crate::os::{Line, NamedPipe};

/// A program that closes its pipe and has not ended after this long means to go on.
const PATIENCE: Duration = Duration::from_millis(250);
/// The patience is spent in this many waits, so that Ctrl-Z cannot use it up.
const WAITS: u32 = 10;
const LINES_SHOWN: usize = 8;
/// Only the end of each turn is kept.
const BYTES_KEPT: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Solution,
    Interactor,
}

/// What a side returns.
pub struct Exit<T> {
    pub result: T,
    /// The other side's result no longer matters.
    pub is_decisive: bool,
}

pub struct Dialogue<A, B> {
    pub solution: A,
    pub interactor: B,
    /// The first side to end decisively. The other side was stopped.
    pub decider: Option<Side>,
    /// Each line starts with its speaker.
    pub last_exchanges: Vec<Message>,
}

struct Party {
    side: Side,
    pipes: InOut<Pipe>,
    has_ended: Mutex<bool>,
    ended: Condvar,
}

struct Pipe {
    named: NamedPipe,
    /// The relay no longer waits for the program to open the pipe.
    is_connected: AtomicBool,
}

struct Relay {
    folder: Scratch,
    names_pipes: bool,
    decider: OnceLock<Side>,
    turns: Mutex<VecDeque<(Side, Vec<u8>)>>,
}

/// Each side is to run its program on the line that it is given. With `names_pipes`, the solution opens its pipes itself.
pub fn hold<A: Send, B>(
    names_pipes: bool,
    solution: impl FnOnce(Line) -> Exit<A> + Send,
    interactor: impl FnOnce(Line) -> Exit<B>,
) -> io::Result<Dialogue<A, B>> {
    let relay =
        Relay { folder: Scratch::new(0)?, names_pipes, decider: OnceLock::new(), turns: Mutex::default() };
    let solution_party = relay.party(Side::Solution, "solution")?;
    let interactor_party = relay.party(Side::Interactor, "interactor")?;
    // The system may refuse a thread, and then the others must not wait for it.
    let has_threads = OnceLock::<bool>::new();
    let (solution, interactor) = thread::scope(|scope| {
        let start = || {
            for (speaker, listener) in
                [(&solution_party, &interactor_party), (&interactor_party, &solution_party)]
            {
                let relay = &relay;
                let has_threads = &has_threads;
                let pass_on = move || has_threads.wait().then(|| relay.pass_on(speaker, listener));
                thread::Builder::new().spawn_scoped(scope, pass_on)?;
            }
            thread::Builder::new().spawn_scoped(scope, || relay.play(&solution_party, solution))
        };
        let started = start();
        has_threads.get_or_init(|| started.is_ok());
        let solution = started?;
        let interactor = relay.play(&interactor_party, interactor);
        io::Result::Ok((solution.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), interactor))
    })?;
    let decider = relay.decider.get().copied();
    Ok(Dialogue { solution, interactor, decider, last_exchanges: relay.last_exchanges() })
}

impl Pipe {
    fn connect(&self) -> Option<File> {
        let end = self.named.connect().ok();
        self.is_connected.store(true, SeqCst);
        end
    }
}

impl Relay {
    fn party(&self, side: Side, name: &str) -> io::Result<Party> {
        let pipe = |end: &str, is_input| {
            let path = self.folder.folder().join(format!("{name}-{end}"));
            NamedPipe::new(path, is_input).map(|named| Pipe { named, is_connected: false.into() })
        };
        let pipes = InOut { input: pipe("input", true)?, output: pipe("output", false)? };
        Ok(Party { side, pipes, has_ended: Mutex::new(false), ended: Condvar::new() })
    }

    fn play<T>(&self, party: &Party, run: impl FnOnce(Line) -> Exit<T>) -> T {
        let InOut { input, output } = &party.pipes;
        let stop = self.folder.folder().join("stop");
        let Exit { result, is_decisive } = run(Line {
            pipes: [input.named.name().into(), output.named.name().into()],
            is_on_streams: party.side == Side::Interactor || !self.names_pipes,
            may_hang_up: party.side == Side::Interactor,
            stop: stop.clone().into(),
        });
        if is_decisive && self.decider.set(party.side).is_ok() {
            let _ = File::create(stop); // Without it, the other side ends at its own limits.
        }
        *lock(&party.has_ended) = true;
        party.ended.notify_all();
        // The program may never have opened its pipes.
        while !input.is_connected.load(SeqCst) || !output.is_connected.load(SeqCst) {
            for pipe in [input, output] {
                if !pipe.is_connected.load(SeqCst) {
                    pipe.named.knock();
                }
            }
            thread::sleep(Duration::from_millis(1));
        }
        result
    }

    fn pass_on(&self, speaker: &Party, listener: &Party) {
        // A program's input is opened before its output.
        let mut sink = listener.pipes.input.connect();
        let source = speaker.pipes.output.connect();
        let mut buffer = vec![0; 1 << 16];
        while let Some(Ok(count @ 1..)) = source.as_ref().map(|mut source| source.read(&mut buffer)) {
            self.note(speaker.side, &buffer[..count]);
            if let Some(pipe) = &mut sink
                && pipe.write_all(&buffer[..count]).is_err()
            {
                sink = None;
            }
        }
        // A solution's standard output closes only when it has ended, however long a busy machine takes to say so.
        if cfg!(unix) && speaker.side == Side::Solution && !self.names_pipes {
            drop(speaker.ended.wait_while(lock(&speaker.has_ended), |has_ended| !*has_ended));
        }
        for _ in 0..WAITS {
            drop(
                speaker
                    .ended
                    .wait_timeout_while(lock(&speaker.has_ended), PATIENCE / WAITS, |has_ended| !*has_ended),
            );
        }
    }

    fn note(&self, side: Side, said: &[u8]) {
        let mut turns = lock(&self.turns);
        if self.decider.get().is_some_and(|&decider| decider != side) {
            return; // Nobody heard it.
        }
        if turns.back().is_none_or(|(last, _)| *last != side) {
            turns.push_back((side, Vec::new()));
        }
        if let Some((_, text)) = turns.back_mut() {
            text.extend(&said[said.len().saturating_sub(BYTES_KEPT)..]);
            text.drain(..text.len().saturating_sub(BYTES_KEPT));
        }
        if turns.len() > LINES_SHOWN {
            turns.pop_front();
        }
    }

    fn last_exchanges(&self) -> Vec<Message> {
        let mut lines = Vec::new();
        for (side, text) in &*lock(&self.turns) {
            let text: String = characters(text).collect();
            let said: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
            let last = &said[said.len().saturating_sub(LINES_SHOWN / 2)..];
            for line in last {
                let line = Message::verbatim(shortened(line, 100));
                lines.push(match side {
                    Side::Solution => say!("  solution: {line}", line),
                    Side::Interactor => say!("interactor: {line}", line),
                });
            }
        }
        lines.split_off(lines.len().saturating_sub(LINES_SHOWN))
    }
}
