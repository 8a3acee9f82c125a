//! Answers a running program's requests for files, as the policy allows, and notes each of them.

use std::io;
use std::path::{Component, Path, PathBuf};

use super::mirror::is_systems;
use super::observation::{Content, Given, Missed, Reading};
use super::supply::Supply;
use super::{Policy, names};
use crate::base::names::{unicode, with_slashes};
use crate::base::paths::{folder_of, real};
use crate::model::{IoRule, is_same_on_windows};
use crate::os::{self, Access, Intent};
use crate::program::{Scratch, is_in_workspace, is_input_like};

/// A contestant's program may ask for names without end.
const MOST_NAMES: usize = 64;
const MOST_FILES: usize = 1000;

impl Supply<'_> {
    /// Returns a file to use in place of one outside the program's folder.
    pub fn serve(&mut self, scratch: &mut Scratch, access: &Access) -> io::Result<Option<PathBuf>> {
        self.seen.starts += usize::from(access.intent == Intent::Run);
        // The sandbox's limits on files and folders would not hold for those that are made here.
        let is_excessive = self.made.len() + self.seen.given.len()
            > MOST_FILES + self.runner.files.data.len()
            || access.path.iter().count() > MOST_NAMES;
        if is_excessive && self.runner.program.is_confined() {
            return Ok(None);
        }
        let relative = access.path.strip_prefix(scratch.folder()).ok();
        let name = relative.map_or_else(|| unicode(access.path), with_slashes);
        let inside = relative.filter(|path| path.components().all(|part| part != Component::ParentDir));
        let mut other = self.known_stand_in(scratch, access);
        if other.is_none() && access.intent != Intent::Manage {
            match (&self.runner.policy, inside) {
                (Policy::Contest { rules, .. }, _) => {
                    self.serve_by_rule(scratch, access, name.clone(), inside.is_some(), &rules.input)?
                }
                (Policy::AnyName, Some(place)) => self.serve_inside(scratch, &name, place, access.intent)?,
                (Policy::AnyName, None) => other = self.serve_outside(scratch, access, &name)?,
            }
        }
        let takes_any_name = matches!(self.runner.policy, Policy::AnyName);
        // The sandbox refuses a contestant's write by itself.
        if other.is_none() && (takes_any_name || !self.runner.program.is_confined()) {
            other = self.new_stand_in(scratch, access);
        }
        if takes_any_name
            && self.seen.stray_writes.len() < MOST_NAMES
            && is_lost_write(access, other.as_deref().unwrap_or(access.path))
        {
            self.seen.stray_writes.push(name);
        }
        self.follow(scratch, access, other.as_deref().unwrap_or(access.path));
        Ok(other)
    }

    /// Finds out whether the program goes on to read a given file that it opens.
    fn follow(&mut self, scratch: &Scratch, access: &Access, used: &Path) {
        if ["/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"].iter().any(|name| used == Path::new(name)) {
            self.seen.read_stdin |= access.intent == Intent::Read;
        }
        let Ok(place) = used.strip_prefix(scratch.folder()) else { return };
        if place.components().any(|part| part == Component::ParentDir) {
            return;
        }
        let key = names::key(&unicode(place));
        let Some(given) = self.seen.given.iter().find(|given| given.key == key) else { return };
        // A contestant's program only has to open the right file.
        let matters = matches!(self.runner.policy, Policy::AnyName) || given.content == Content::Guess;
        match access.intent {
            Intent::Read if matters && given.reading == Reading::Unknown => scratch.reads.follow(&given.path),
            Intent::Write | Intent::Manage if access.changes() => scratch.reads.release(&given.path),
            _ => {}
        }
    }

    fn serve_by_rule(
        &mut self,
        scratch: &mut Scratch,
        access: &Access,
        name: String,
        is_inside: bool,
        rule: &IoRule,
    ) -> io::Result<()> {
        // A program that lists its folder finds the input there.
        if name.is_empty()
            && access.intent == Intent::Read
            && let Some(input) = rule.names.first()
        {
            return self.offer_by_rule(scratch, input, rule);
        }
        let mut is_authors = access.is_relative || names::is_authors(access.path);
        if is_inside {
            self.offer_by_rule(scratch, &name, rule)?;
            is_authors = is_input_like(&name) || !names::is_for_runtime(&name);
        }
        let exists = is_inside && access.path.exists();
        if exists && matches!(access.intent, Intent::Read | Intent::Write) {
            let key = names::key(&name);
            for file in &mut self.seen.given {
                file.was_opened |= file.key == key;
            }
        }
        let was_opened = access.intent == Intent::Read;
        let is_missed = !exists && (was_opened || access.intent == Intent::Probe && is_input_like(&name));
        let is_stray_write = access.intent == Intent::Write && !(is_inside && rule.allows(&name));
        if is_authors && is_missed && self.seen.missed.len() < MOST_NAMES {
            self.seen.missed.push(Missed { name, was_opened });
        } else if is_authors && is_stray_write && self.seen.stray_writes.len() < MOST_NAMES {
            self.seen.stray_writes.push(name);
        }
        Ok(())
    }

    /// Puts the file that `name` stands for in the folder, if the rule or the problem knows that name.
    pub fn offer_by_rule(&mut self, scratch: &mut Scratch, name: &str, rule: &IoRule) -> io::Result<()> {
        let mut others = self.seen.given.iter().filter(|file| !file.is_copy_of_input());
        let content = match others.find(|file| is_same_on_windows(&file.name, name)) {
            Some(file) => file.content.clone(),
            None if self.setup.input.is_some() && rule.allows(name) => Content::Input,
            None => return Ok(()),
        };
        let declared = self.runner.files.data.len() + self.runner.files.declared.input.len();
        let has_room = self.seen.given.len() < MOST_NAMES + 3 * declared;
        if has_room && scratch.folder().join(name).symlink_metadata().is_err() {
            self.give(scratch, name, name.as_ref(), content)?;
        }
        Ok(())
    }

    /// Leads a read to the file that it stands for in the program's folder.
    fn serve_outside(
        &mut self,
        scratch: &mut Scratch,
        access: &Access,
        name: &str,
    ) -> io::Result<Option<PathBuf>> {
        let &Access { path, intent, .. } = access;
        let Some(file_name) = path.file_name() else { return Ok(None) };
        if !matches!(intent, Intent::Read | Intent::Probe) || access.is_hidden && self.runner.is_secret(path)
        {
            return Ok(None);
        }
        let key = names::key(name);
        if let Some(input) = self.setup.input
            && !is_input_like(&key)
            && self.runner.stored_names.contains(&key)
            && path.is_file()
            && real(path).starts_with(&*self.runner.stored_in)
            && !is_in_workspace(path)
        {
            // A stored input such as `01` must not stand in for every test.
            self.serve_inside(scratch, &unicode(input.name), input.name.as_ref(), intent)?;
            return Ok(Some(scratch.folder().join(input.name)));
        }
        let climbs_out = path.starts_with(scratch.folder());
        let is_in_source = self.runner.program.file_names.elsewhere.input.contains(name) && !is_systems(path);
        if !((climbs_out || is_in_source) && (access.is_hidden || !path.is_dir()) || names::is_authors(path))
        {
            return Ok(None);
        }
        if !(climbs_out
            || is_in_workspace(path) && !access.exists()
            || self.stands_for_file_inside(access, &key))
        {
            if intent == Intent::Read {
                self.seen.stray_reads.push(path.to_owned());
            }
            return Ok(None);
        }
        // A template asks for a path on its author's machine, and does without it on any other.
        if intent == Intent::Probe && !access.exists() && self.setup.input.is_some() {
            self.seen.missed.push(Missed { name: name.to_owned(), was_opened: false });
            return Ok(None);
        }
        self.serve_inside(scratch, name, file_name.as_ref(), intent)?;
        let inside = scratch.folder().join(file_name);
        Ok((inside.is_file() || self.setup.absent.contains(&key)).then_some(inside))
    }

    fn stands_for_file_inside(&self, access: &Access, key: &str) -> bool {
        // A sample that the author keeps there must not stand in for every test.
        let is_sample = self.setup.input.is_some() && (is_input_like(key) || self.is_inputs_name(key));
        !access.exists() || is_sample && !self.setup.not_inputs.contains(key)
    }

    fn serve_inside(
        &mut self,
        scratch: &mut Scratch,
        name: &str,
        place: &Path,
        intent: Intent,
    ) -> io::Result<()> {
        let path = scratch.folder().join(place);
        if self.setup.input.is_none()
            && intent == Intent::Read
            && !names::is_for_runtime(&with_slashes(place))
        {
            self.give_listed(scratch, place)?;
        }
        if place.as_os_str().is_empty() {
            self.seen.has_listed_folder |= intent == Intent::Read;
            if let Some(input) = self.setup.input
                && intent == Intent::Read
            {
                let listed = self.runner.files.listed_name(input.name);
                self.offer(scratch, &listed, listed.as_ref(), Intent::Probe)?;
            }
        } else if intent == Intent::Write {
            self.note_write(scratch, name, place);
        } else if self.made.contains(&path) {
            if intent == Intent::Read {
                self.read_back.insert(path);
            }
        } else if intent != Intent::Run {
            self.offer(scratch, name, place, intent)?;
        }
        Ok(())
    }

    pub fn note_write(&mut self, scratch: &Scratch, name: &str, place: &Path) {
        let path = scratch.folder().join(place);
        let key = names::key(name);
        if is_input_like(&key) || self.is_inputs_name(&key) {
            self.seen.overwritten = Some(name.to_owned());
        }
        // Whatever the program reads from this file later is no longer what it was given.
        if let Some(given) = self.seen.given.iter_mut().find(|given| given.key == key)
            && !scratch.reads.was_read(&given.path)
        {
            given.reading = Reading::No;
        }
        if !self.made.contains(&path) {
            let _ = scratch.make_way_for(place); // The program learns of a name that cannot be.
            self.made.push(path);
        }
    }

    /// Puts the file that `name` most likely stands for at `place` in the folder.
    pub fn offer(
        &mut self,
        scratch: &mut Scratch,
        name: &str,
        place: &Path,
        intent: Intent,
    ) -> io::Result<()> {
        let key = names::key(name);
        let was_opened = intent == Intent::Read;
        let metadata = scratch.folder().join(place).symlink_metadata();
        let is_missing = metadata.is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
        // On Windows, a name from a source in UTF-8 may arrive in another code page.
        let is_meant = |given: &Given| {
            given.key == key
                || !key.is_ascii()
                    && os::name_as_opened(&given.name).is_some_and(|opened| names::key(&opened) == key)
        };
        if let Some(given) = self.seen.given.iter_mut().find(|given| is_meant(given)) {
            if was_opened
                && given.was_opened
                && given.is_copy_of_input()
                && names::are_in_series(&given.name, name)
            {
                self.seen.next_in_series.get_or_insert_with(|| (given.name.clone(), name.to_owned()));
            }
            given.was_opened |= was_opened;
            return if is_missing { scratch.provide_again(&given.path, place) } else { Ok(()) };
        }
        if !is_missing {
            return Ok(());
        }
        if let Some(twin) = self.made.iter().find(|file| names::key(&unicode(file)) == key && file.is_file())
        {
            if was_opened {
                self.read_back.insert(twin.clone());
            }
            return scratch.provide_again(twin, place);
        }
        let content = if self.is_inputs_name(&key) {
            Content::Input
        } else if names::is_for_runtime(&with_slashes(place))
            || !was_opened && self.runner.files.is_answers_name(&key)
        {
            return Ok(());
        } else if let Some(content) = self.guess_content(name, &key) {
            content
        } else {
            self.seen.missed.push(Missed { name: name.to_owned(), was_opened });
            return Ok(());
        };
        self.give(scratch, name, place, content)?;
        if let Some(given) = self.seen.given.last_mut() {
            given.was_opened = was_opened;
        }
        Ok(())
    }

    fn guess_content(&self, name: &str, key: &str) -> Option<Content> {
        let Some(input) = self.setup.input else {
            return if self.setup.absent.contains(key) {
                None
            } else {
                self.runner.for_generating(name).map(Content::Beside)
            };
        };
        // A program may have been left opening one of the tests, such as `add.in.4`.
        let is_named_so = is_input_like(key) || self.runner.stored_names.contains(key);
        let suits_input = is_named_so && !self.setup.not_inputs.contains(key);
        if !suits_input
            && !self.runner.files.is_answers_name(key)
            && let Some(file) = self.runner.beside(input, name)
        {
            return Some(Content::Beside(file));
        }
        let is_untried = !self.seen.is_watched && !self.setup.guesses.contains(key);
        if self.setup.is_strict || self.setup.absent.contains(key) || is_untried {
            return None;
        }
        Some(Content::Guess)
    }

    fn is_inputs_name(&self, key: &str) -> bool {
        self.setup.input.is_some_and(|input| self.runner.files.is_inputs_name(key, input.name))
    }
}

/// Tells whether the program is about to fail to open `file` for writing.
fn is_lost_write(access: &Access, file: &Path) -> bool {
    let opens_to_write = match access.intent {
        Intent::Write => access.changes(),
        // `fstream` opens an input for writing too.
        Intent::Read => access.changes() && !is_input_like(&unicode(access.path)),
        Intent::Probe | Intent::Run | Intent::Manage => false,
    };
    if !opens_to_write || is_systems(file) {
        return false;
    }
    match file.metadata() {
        Ok(found) => found.is_dir(),
        Err(error) => !access.creates || error.kind() != io::ErrorKind::NotFound || !folder_of(file).is_dir(),
    }
}
