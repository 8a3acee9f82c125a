//! Where there is no sandbox, code that the user did not choose runs only with the user's word.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Result;

use crate::base::{Message, fail, interrupt, say};
use crate::model::{Event, EventSink};
use crate::os;

static MAY_ASK: AtomicBool = AtomicBool::new(false);
static IS_GIVEN: AtomicBool = AtomicBool::new(false);
static WAS_NEEDED: AtomicBool = AtomicBool::new(false);

/// Call this unless the command line shows a script, which must never be kept waiting.
pub fn allow_asking() {
    MAY_ASK.store(true, Relaxed);
}

pub fn give() {
    IS_GIVEN.store(true, Relaxed);
}

pub fn is_given() -> bool {
    IS_GIVEN.load(Relaxed)
}

/// Tells whether the command has stopped for want of consent.
pub fn is_lacking() -> bool {
    WAS_NEEDED.load(Relaxed) && !is_given()
}

/// Asks once on a terminal. Call this before anything is built.
pub fn require(events: &dyn EventSink) -> Result<()> {
    if is_given() || os::can_confine() {
        return Ok(());
    }
    WAS_NEEDED.store(true, Relaxed);
    let cause = os::lack_of_sandbox();
    if !MAY_ASK.load(Relaxed) || !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        let remedy = say!(
            "Programs that you did not choose could read and change all your files.\n\
             If you trust them, add --no-sandbox."
        );
        return Err(Message::lines([say!("there is no sandbox here: {cause}", cause), remedy]).into());
    }
    events.emit(Event::Question(say!(
        "There is no sandbox here: {cause}\n\
         Contestants' work, candidates and a package's solutions would run freely.\n\
         They could read and change all your files.\n\
         Run them all the same? [y/N]",
        cause
    )));
    if !["y", "yes"].contains(&&answer()?.trim().to_lowercase()[..]) {
        fail!(
            "nothing was run\n\
             If you trust the programs with all your files, answer y, or add --no-sandbox."
        );
    }
    give();
    Ok(())
}

/// Another thread reads, since Ctrl-C does not end a read.
fn answer() -> io::Result<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(io::stdin().lines().next()))?;
    loop {
        interrupt::check()?;
        match receiver.recv_timeout(Duration::from_millis(20)) {
            Ok(Some(Ok(line))) => return Ok(line),
            Err(RecvTimeoutError::Timeout) => {}
            _ => return Ok(String::new()),
        }
    }
}
