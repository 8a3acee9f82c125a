//! Answers a running program's requests for files, as the policy allows, and notes each of them.

use std::io;
use std::path::{Component, Path, PathBuf};

use super::observation::{Content, Missed, Reading};
use super::supply::Supply;
use super::{Policy, names};
use crate::base::names::{unicode, with_slashes};
use crate::base::paths::folder_of;
use crate::model::{IoRule, is_same_on_windows};
use crate::os::{Access, Intent};
use crate::program::{Scratch, is_answer_like, is_in_workspace, is_input_like};

/// A contestant's program may ask for names without end.
const MOST_NAMES: usize = 64;

impl Supply<'_> {
    /// Returns a file to open in place of one outside the program's folder.
    pub fn serve(&mut self, scratch: &mut Scratch, access: &Access) -> io::Result<Option<PathBuf>> {
        self.seen.starts += usize::from(access.intent == Intent::Run);
        let relative = access.path.strip_prefix(scratch.folder()).ok();
        let name = relative.map_or_else(|| unicode(access.path), with_slashes);
        let inside = relative.filter(|path| path.components().all(|part| part != Component::ParentDir));
        match (&self.runner.policy, inside) {
            (Policy::Contest { rules, .. }, _) => {
                self.serve_by_rule(scratch, access, name, inside.is_some(), &rules.input)?
            }
            (Policy::AnyName, Some(place)) => self.serve_inside(scratch, &name, place, access.intent)?,
            (Policy::AnyName, None) => return self.serve_outside(scratch, access, name),
        }
        Ok(None)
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

    fn serve_outside(
        &mut self,
        scratch: &mut Scratch,
        access: &Access,
        name: String,
    ) -> io::Result<Option<PathBuf>> {
        let &Access { path, intent, .. } = access;
        let Some(file_name) = path.file_name() else { return Ok(None) };
        let climbs_out = path.starts_with(scratch.folder());
        if intent == Intent::Run || !(climbs_out && !path.is_dir() || names::is_authors(path)) {
            return Ok(None);
        }
        let inside = scratch.folder().join(file_name);
        let is_stray = self.seen.stray_writes.contains(&name);
        let is_redirected = climbs_out
            || is_in_workspace(path) && !path.exists()
            || self.made.contains(&inside)
            || !is_stray && self.stands_for_file_inside(access, &names::key(&unicode(file_name)));
        match intent {
            // Only an opening can be led elsewhere.
            Intent::Probe if is_redirected && !path.exists() => {
                self.seen.missed.push(Missed { name, was_opened: false })
            }
            Intent::Read | Intent::Write if is_redirected => {
                self.serve_inside(scratch, &name, file_name.as_ref(), intent)?;
                if intent == Intent::Write || inside.is_file() {
                    return Ok(Some(inside));
                }
            }
            Intent::Write => self.seen.stray_writes.push(name),
            Intent::Read if !is_stray => self.seen.stray_reads.push(path.to_owned()),
            _ => {}
        }
        Ok(None)
    }

    fn stands_for_file_inside(&self, access: &Access, key: &str) -> bool {
        if access.intent == Intent::Write {
            // A script may move its own files about, and `a.out` is what its compiler writes.
            let is_scripts_own = self.runner.program.is_executable()
                && (!access.is_relative || access.path.ends_with("a.out"));
            return !folder_of(access.path).is_dir() || is_answer_like(key) && !is_scripts_own;
        }
        // A sample that the author keeps there must not stand in for every test.
        if is_input_like(key) || self.is_inputs_name(key) {
            return self.setup.input.is_some()
                && !(self.setup.not_inputs.contains(key) && access.path.exists());
        }
        !access.path.exists()
    }

    fn serve_inside(
        &mut self,
        scratch: &mut Scratch,
        name: &str,
        place: &Path,
        intent: Intent,
    ) -> io::Result<()> {
        let path = scratch.folder().join(place);
        if place.as_os_str().is_empty() {
            self.seen.has_listed_folder |= intent == Intent::Read;
            if let Some(input) = self.setup.input
                && intent == Intent::Read
            {
                let listed = self.runner.files.listed_name(input.name);
                self.offer(scratch, &listed, listed.as_ref(), Intent::Probe)?;
            }
        } else if intent == Intent::Write {
            let key = names::key(name);
            if is_input_like(&key) || self.is_inputs_name(&key) {
                self.seen.overwritten = Some(name.to_owned());
            }
            // Whatever the program reads from this file later is no longer what it was given.
            if let Some(given) = self.seen.given.iter_mut().find(|given| given.key == key)
                && scratch.keeps_access_times()
                && !scratch.was_read(&given.path)
            {
                given.reading = Reading::No;
            }
            if !self.made.contains(&path) {
                let _ = scratch.make_way_for(place); // The program learns of a name that cannot be.
                self.made.push(path);
            }
        } else if self.made.contains(&path) {
            if intent == Intent::Read {
                self.read_back.insert(path);
            }
        } else if intent != Intent::Run {
            self.offer(scratch, name, place, intent)?;
        }
        Ok(())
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
        if let Some(given) = self.seen.given.iter_mut().find(|given| given.key == key) {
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
        let input = self.setup.input?;
        let suits_input = is_input_like(key) && !self.setup.not_inputs.contains(key);
        if !suits_input
            && !self.runner.files.is_answers_name(key)
            && let Some(file) = self.runner.beside(input, name)
        {
            return Some(Content::Beside(file));
        }
        if self.setup.is_strict || self.setup.absent.contains(key) { None } else { Some(Content::Guess) }
    }

    fn is_inputs_name(&self, key: &str) -> bool {
        self.setup.input.is_some_and(|input| self.runner.files.is_inputs_name(key, input.name))
    }
}
