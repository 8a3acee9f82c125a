//! C and C++: the observer that is linked in where the system cannot watch a program.

use std::collections::HashMap;
use std::fs;
use std::sync::{LazyLock, Mutex};

use crate::base::hash_of;
use crate::base::sync::lock;
use crate::os::CommandLine;
use crate::program::build::{Build, BuildError};

const SOURCE: &str = "inp2out-observer.c";
const OBJECT: &str = "inp2out-observer.o";

/// Adds the observer to a command that links. `wraps` asks for the form that suits a static link on Linux.
pub fn add_to(build: &Build, command: CommandLine, wraps: bool) -> Result<CommandLine, BuildError> {
    let Some(object) = object(build, wraps)? else { return Ok(command) };
    build.add(OBJECT, &object)?;
    // The command may have `-x c++` in it.
    let command = command.with(["-x", "none", OBJECT]);
    Ok(if wraps {
        command.with(["-Wl,--wrap=fopen,--wrap=fopen64,--wrap=freopen,--wrap=freopen64"])
    } else if cfg!(target_os = "linux") {
        command.with(["-ldl"])
    } else {
        command
    })
}

/// Compiles the observer once for each compiler. `None` if the compiler rejects it, and the program is then not seen.
fn object(build: &Build, wraps: bool) -> Result<Option<Vec<u8>>, BuildError> {
    static KNOWN: LazyLock<Mutex<HashMap<u128, Option<Vec<u8>>>>> = LazyLock::new(Mutex::default);
    let mut command = super::hook_compiler(build).with(["-O0", SOURCE, "-o", OBJECT]);
    if wraps {
        command = command.with(["-DINP2OUT_STATIC"]);
    }
    let key = hash_of(&command);
    let mut known = lock(&KNOWN);
    if let Some(object) = known.get(&key) {
        return Ok(object.clone());
    }
    let aside = build.aside()?;
    let text = if cfg!(windows) {
        include_str!("../hooks/observer_windows.c")
    } else {
        include_str!("../hooks/observer_unix.c")
    };
    aside.add(SOURCE, text.as_bytes())?;
    let object = match aside.compile(command) {
        Ok(_) => Some(fs::read(aside.folder().join(OBJECT))?),
        Err(BuildError::Rejected(_)) => None,
        Err(error) => return Err(error),
    };
    known.insert(key, object.clone());
    Ok(object)
}
