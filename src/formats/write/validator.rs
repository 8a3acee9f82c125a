//! The validator that a package gets from the problem's description, and those that it does not get.

use super::PackageSpec;
use crate::base::wording::listed;
use crate::base::{ToMessage, say};
use crate::description::{ExitCodes, NamedGroup};
use crate::formats::{Difference, Package};

impl PackageSpec<'_> {
    /// Its source in C++. It stands beside the validator program, which the package must then have too.
    pub fn described_validator(
        &self,
        package: &mut Package,
        groups: &[NamedGroup],
        codes: ExitCodes,
    ) -> Option<String> {
        let description = self.problem.description.as_ref()?;
        if let Some(program) = self.validator.filter(|program| program.export().is_none()) {
            package.lose(Difference(say!(
                "the validator {file} has no source, so it is left out\n\
                 The package checks inputs only by `input_format` and `constraints`.",
                file = program.file()
            )));
        }
        Some(description.cpp_validator(groups, codes))
    }

    /// Only the first validator is packed, and only as a source.
    pub fn note_left_out_validators(&self, package: &mut Package) {
        let rules = &self.problem.rules;
        let mut left_out: Vec<_> =
            rules.further_validators.iter().map(|validator| validator.program.file.to_message()).collect();
        left_out.extend(rules.unrun_validators.iter().map(ToMessage::to_message));
        if let Some(program) = self.validator
            && program.is_executable()
            && self.problem.description.is_none()
        {
            left_out.insert(0, program.file().to_message());
        }
        if !left_out.is_empty() {
            package.add_next_step(say!(
                "these validators are not in the package: {validators}\n\
                 Add them on the judge if you will add tests there.",
                validators = listed(&left_out)
            ));
        }
    }
}
