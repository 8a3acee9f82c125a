//! Keeps the origin of an answer when its test gets another form or another path.

use std::io;

use super::{AnswerEntry, DataEntry, Entry, Origins};
use crate::model::Test;
use crate::text::{self, Readable};

impl Origins {
    /// What is known of the answer of `test` will hold for `moved`, with these texts. Call before the change.
    pub fn carry_over(
        &self,
        test: &Test,
        moved: &Test,
        input: &dyn Readable,
        answer: &dyn Readable,
    ) -> io::Result<()> {
        let known = &self.manifest.known;
        if known.answers.is_empty() {
            return Ok(());
        }
        let old_answer = text::digest(test.answer(self.place))?;
        let new_answer = text::digest(answer)?;
        let old_input = self.with_other_inputs(test, text::digest(test)?);
        let new_input = self.with_other_inputs(test, text::digest(input)?);
        let path = self.path_digest(moved);
        let mut entries: Vec<_> = known.answers_at(self.path_digest(test)).cloned().collect();
        // An answer with no entry must not be taken for an equal answer that was made for its new path.
        if entries.is_empty() && known.answers_at(path).any(|entry| entry.answer == new_answer) {
            let input = self.data().with_input(old_input);
            entries.push(AnswerEntry { path, input, answer: old_answer, folder: self.folder.clone() });
        }
        for mut entry in entries {
            entry.path = path;
            let mut with_data = known.data.iter().copied().chain([self.data(), DataEntry::default()]);
            if let Some(data) = with_data.find(|data| data.with_input(old_input) == entry.input) {
                entry.input = data.with_input(new_input);
            }
            // The input is replaced first, and the command may be killed before the answer is.
            self.manifest.add(Entry::Answer(entry.clone()))?;
            if entry.answer == old_answer {
                self.manifest.add(Entry::Answer(AnswerEntry { answer: new_answer, ..entry }))?;
            }
        }
        Ok(())
    }

    /// As [`Self::finish`], but drops no entry.
    pub fn finish_keeping_all(&self) {
        self.manifest.finish();
    }
}
