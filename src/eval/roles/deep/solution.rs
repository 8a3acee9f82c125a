//! Runs the solution again, and then in a build that looks for undefined behaviour.

use std::ffi::OsString;
use std::sync::Arc;

use anyhow::Result;

use crate::base::resources::Limits;
use crate::base::wording::printable;
use crate::eval::roles::{Roles, Solution};
use crate::model::Advice;
use crate::model::{Failure, Problem, ProgramSpec, Test, Verdict};
use crate::program::{Program, Programs};
use crate::store::PendingOutput;
use crate::text::{self, Readable};

const SANITIZERS: &str = "-O1 -g -fsanitize=address,undefined -D_GLIBCXX_SANITIZE_VECTOR";
/// With the words for each, in the order in which they are tried. No sanitizer sees a variable that was never set, but
/// the first fills it with rubbish.
const STRICT_BUILDS: [(&str, &[&str]); 3] = [
    ("with sanitizers", &[SANITIZERS, "-ftrivial-auto-var-init=pattern"]),
    ("with sanitizers", &[SANITIZERS]),
    ("at -O0", &["-O0"]),
];
/// Such a build may take this many times as much time and memory.
const SLOWER: u32 = 5;

pub struct Reruns {
    /// Only for C and C++.
    strict: Vec<(&'static str, Solution)>,
}

impl Reruns {
    pub fn load(spec: &ProgramSpec, problem: &Arc<Problem>, programs: &mut Programs) -> Result<Self> {
        let mut strict = Vec::new();
        if programs.load_solution(spec, problem)?.is_c_family() {
            for (name, added) in STRICT_BUILDS {
                let own = spec.flags.clone().unwrap_or_else(|| vec!["-w".into()]);
                let added = added.iter().flat_map(|flags| flags.split(' ')).map(OsString::from);
                let spec = ProgramSpec {
                    file: spec.file.clone(),
                    flags: Some(own.into_iter().chain(added).collect()),
                };
                strict.push((name, Solution::of_jury(programs.load_solution(&spec, problem)?, problem)?));
            }
        }
        Ok(Self { strict })
    }

    pub fn strict_program(&self) -> Option<&Arc<Program>> {
        self.strict.first().map(|(_, solution)| solution.program())
    }

    /// The strict build goes first: where it finds a fault, it knows the line.
    pub fn examine(
        &self,
        roles: &Roles,
        problem: &Problem,
        test: &Test,
        first: Option<&dyn Readable>,
        warnings: &mut Vec<Advice>,
    ) -> Result<(), Failure> {
        let Some(solution) = &roles.solution else { return Ok(()) };
        let (name, usual) = (printable(solution.program().file()), problem.solution_limits(Some(test)));
        let answer_of = |solution: &Solution, limits| {
            let mut answer = PendingOutput::temporary();
            solution.solve(test.into(), &mut answer, limits).map(|_| answer)
        };
        let mut others = Vec::new();
        if let Some((how, strict)) = self.strict.iter().find(|(_, strict)| strict.program().build().is_ok()) {
            let limits = Limits {
                wall: usual.wall * SLOWER,
                memory: usual.memory * u64::from(SLOWER) + (1 << 28),
                ..usual
            };
            match answer_of(strict, limits) {
                Ok(answer) => {
                    others.push((format!("when built {how}, so its behaviour is undefined"), answer))
                }
                Err(failure) if failure.verdict == Verdict::Crashed => {
                    return Err(failure.blaming(&format!("{name}, built {how},")));
                }
                Err(failure) => warnings.push(
                    format!(
                        "{name}, built {how}, gets {} on some tests, so those are not examined",
                        failure.verdict
                    )
                    .into(),
                ),
            }
        }
        let own;
        let first = match first {
            Some(first) => first,
            None => {
                own = answer_of(solution, usual)?;
                &own
            }
        };
        others.insert(0, ("when it is run again".into(), answer_of(solution, usual)?));
        for (when, other) in &others {
            if text::same_but_for_line_ends(first.reader()?, other.reader()?)? {
                continue;
            }
            if let Some(rejection) = roles.checker.rejection(test.into(), other, first)? {
                return Err(Failure::new(
                    Verdict::WrongAnswer,
                    format!("{name} gives another answer {when}: {}", rejection.reason),
                ));
            }
            warnings.push(
                format!("{name} does not always give the same answer, though the checker takes each").into(),
            );
        }
        Ok(())
    }
}
