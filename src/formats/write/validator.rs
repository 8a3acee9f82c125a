//! The validator that a package gets from the problem's description.

use super::PackageSpec;
use crate::base::say;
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
}
