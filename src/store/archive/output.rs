//! Writes the files of a plan, and not a byte more than the archive declared.

use std::cell::{Cell, RefCell};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::rc::Rc;
use std::time::SystemTime;

use super::fault::{Fault, MOST_ENTRIES};
use super::formats;
use super::plan::Plan;
use crate::base::{interrupt, say};
use crate::os;

fn wrong_size() -> Fault {
    Fault::Damaged(say!("a file in it has the wrong size"))
}

/// Takes the content of one entry.
struct Output {
    /// `None` for an entry that is left out.
    file: Option<File>,
    modified: SystemTime,
    shared: Rc<Shared>,
}

struct Shared {
    bytes_left: Cell<u64>,
    /// Decoders wrap a writer's error in their own, so the first fault is kept here.
    fault: RefCell<Option<Fault>>,
}

impl Shared {
    fn fail(&self, fault: Fault) -> io::Error {
        self.fault.borrow_mut().get_or_insert(fault);
        io::ErrorKind::Other.into()
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let shared = &self.shared;
        interrupt::check()?;
        let left = shared.bytes_left.get().checked_sub(bytes.len() as u64);
        shared.bytes_left.set(left.ok_or_else(|| shared.fail(wrong_size()))?);
        if let Some(file) = &mut self.file {
            file.write_all(bytes).map_err(|error| shared.fail(Fault::Unwritable(error)))?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Output {
    /// An input must not seem newer than its answer for having been unpacked again.
    fn drop(&mut self) {
        if let Some(file) = &self.file {
            let _ = file.set_modified(self.modified);
        }
    }
}

/// Unpacks `archive` into the new folder `root`.
pub fn write(archive: &Path, plan: &Plan, root: &Path) -> Result<(), Fault> {
    if plan.folders.len() + plan.files.len() > MOST_ENTRIES {
        return Err(Fault::TooMany);
    }
    fs::create_dir_all(root).map_err(Fault::Unwritable)?;
    if os::free_space(root).is_some_and(|free| free < plan.bytes) {
        return Err(Fault::Unwritable(io::ErrorKind::StorageFull.into()));
    }
    for folder in &plan.folders {
        interrupt::check()?;
        fs::create_dir(root.join(folder)).map_err(Fault::Unwritable)?;
    }
    let modified = archive.metadata()?.modified()?;
    let shared = Rc::new(Shared { bytes_left: plan.bytes.into(), fault: None.into() });
    let extracted = formats::read(archive)?.extract(&mut |name| {
        interrupt::check()?;
        let file = plan.files.get(name).map(|planned| {
            let file = File::create_new(root.join(&planned.relative))?;
            if planned.is_executable { os::make_executable(&file).map(|()| file) } else { Ok(file) }
        });
        let file = file.transpose().map_err(|error| shared.fail(Fault::Unwritable(error)))?;
        Ok(Box::new(Output { file, modified, shared: Rc::clone(&shared) }))
    });
    interrupt::check()?;
    shared.fault.take().map_or(extracted, Err)?;
    let is_whole = (plan.files.values())
        .all(|planned| root.join(&planned.relative).metadata().is_ok_and(|file| file.len() == planned.size));
    if !is_whole {
        return Err(wrong_size());
    }
    for (copy, original) in &plan.copies {
        interrupt::check()?;
        let copy = root.join(copy);
        let original = root.join(original);
        fs::hard_link(&original, &copy)
            .or_else(|_| fs::copy(&original, &copy).map(drop))
            .map_err(Fault::Unwritable)?;
    }
    Ok(())
}
