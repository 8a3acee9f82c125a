//! Presses Enter for a program that waits for a key, as `getch()` does.
//!
//! Such a program gets a console of its own, with no window, and a helper types into that. With no console at all,
//! each program that it starts would open a window. The others share the user's console, which costs nothing.
#![allow(unsafe_code)]

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, SystemTime};
use std::{env, io};

use windows_sys::Win32::Foundation::WAIT_TIMEOUT;
use windows_sys::Win32::System::Console::{
    AttachConsole, GetNumberOfConsoleInputEvents, INPUT_RECORD, INPUT_RECORD_0, KEY_EVENT, KEY_EVENT_RECORD,
    KEY_EVENT_RECORD_0, WriteConsoleInputW,
};
use windows_sys::Win32::System::Threading::{
    DETACHED_PROCESS, OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject,
};

use crate::base::sync::lock;

const MARK: &str = "--press-keys-for";
/// The ends of the names by which an executable imports a call that reads keys.
const READERS: [&str; 6] = ["getch\0", "getche\0", "getwch\0", "getwche\0", "kbhit\0", "ReadConsoleInput"];
const ENTER: u16 = 0x0D;

/// Reads each version of an executable once.
pub fn may_be_awaited_by(program: &OsStr) -> bool {
    type Version = (OsString, u64, Option<SystemTime>);
    static KNOWN: LazyLock<Mutex<HashMap<Version, bool>>> = LazyLock::new(Mutex::default);
    let Ok(file) = fs::metadata(program) else { return false };
    *lock(&KNOWN).entry((program.to_owned(), file.len(), file.modified().ok())).or_insert_with(|| {
        let bytes = fs::read(program).unwrap_or_default();
        READERS.iter().any(|name| memchr::memmem::find(&bytes, name.as_bytes()).is_some())
    })
}

/// The helper. It ends with its program, or when it is dropped.
pub struct Typist(Child);

impl Typist {
    pub fn start(program: &Child) -> io::Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.args([MARK, &program.id().to_string()]).creation_flags(DETACHED_PROCESS);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }
}

impl Drop for Typist {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Does not return if this process was started as the helper.
pub fn serve() {
    if env::args_os().nth(1).is_some_and(|word| word == MARK)
        && let Some(id) = env::args_os().nth(2).and_then(|word| word.to_str()?.parse().ok())
    {
        std::process::exit(type_for(id).is_err().into());
    }
}

fn type_for(id: u32) -> io::Result<()> {
    const PAUSE: Duration = Duration::from_millis(2);
    // SAFETY: the call takes only numbers. The handle stays open until this process ends.
    let program = unsafe { OpenProcess(PROCESS_SYNCHRONIZE, 0, id) };
    // SAFETY: the handle is open or null, and a wait for null fails.
    let goes_on = || unsafe { WaitForSingleObject(program, PAUSE.as_millis() as u32) } == WAIT_TIMEOUT;
    // A program has its console only once it has started up.
    // SAFETY: the call takes only a number.
    while unsafe { AttachConsole(id) } == 0 {
        if !goes_on() {
            return Ok(());
        }
    }
    let console = File::options().read(true).write(true).open("CONIN$")?;
    // Other systems give `\n`, and a loop that was written for Windows waits for `\r`.
    let presses = [press(b'\n'), press(b'\r')].repeat(32);
    while goes_on() {
        let mut count = 0;
        // SAFETY: the handle is open, and `presses` has the length given.
        unsafe {
            if GetNumberOfConsoleInputEvents(console.as_raw_handle(), &mut count) != 0 && count == 0 {
                WriteConsoleInputW(
                    console.as_raw_handle(),
                    presses.as_ptr(),
                    presses.len() as u32,
                    &mut count,
                );
            }
        }
    }
    Ok(())
}

fn press(letter: u8) -> INPUT_RECORD {
    let key = KEY_EVENT_RECORD {
        bKeyDown: 1,
        wRepeatCount: 1,
        wVirtualKeyCode: ENTER,
        uChar: KEY_EVENT_RECORD_0 { UnicodeChar: letter.into() },
        ..Default::default()
    };
    INPUT_RECORD { EventType: KEY_EVENT as u16, Event: INPUT_RECORD_0 { KeyEvent: key } }
}
