//! Runs the solution again, and then in a build that looks for undefined behaviour.

use std::ffi::OsString;
use std::sync::Arc;

use anyhow::Result;

use crate::base::resources::Limits;
use crate::base::say;
use crate::eval::roles::{Roles, Solution};
use crate::model::{Advice, Failure, Problem, ProgramSpec, Test, Verdict};
use crate::program::{Program, Programs};
use crate::store::PendingOutput;
use crate::text::{self, Readable};

const SANITIZERS: &str = "-O1 -g -fsanitize=address,undefined -D_GLIBCXX_SANITIZE_VECTOR";
/// The flags of each build, in the order in which they are tried. No sanitizer sees a variable that was never set, but
/// the first build fills such a variable with rubbish.
const STRICT_BUILDS: [&[&str]; 3] =
    [&[SANITIZERS, "-ftrivial-auto-var-init=pattern"], &[SANITIZERS], &["-O0"]];
/// A strict build may take this many times as much time and memory.
const SLOWER: u32 = 5;

pub struct Reruns {
    /// Only for C and C++.
    strict: Vec<StrictBuild>,
}

struct StrictBuild {
    solution: Solution,
    has_sanitizers: bool,
}

impl Reruns {
    pub fn load(spec: &ProgramSpec, problem: &Arc<Problem>, programs: &mut Programs) -> Result<Self> {
        let mut strict = Vec::new();
        if programs.load_solution(spec, problem)?.is_c_family() {
            for added in STRICT_BUILDS {
                let mut flags = spec.flags.clone().unwrap_or_else(|| vec!["-w".into()]);
                flags.extend(added.iter().flat_map(|flags| flags.split(' ')).map(OsString::from));
                let spec = ProgramSpec { flags: Some(flags), ..spec.clone() };
                let solution = Solution::of_jury(programs.load_solution(&spec, problem)?, problem)?;
                strict.push(StrictBuild { solution, has_sanitizers: added.contains(&SANITIZERS) });
            }
        }
        Ok(Self { strict })
    }

    pub fn strict_program(&self) -> Option<&Arc<Program>> {
        self.strict.first().map(|build| build.solution.program())
    }

    /// The strict build goes first: where it finds a fault, it knows the line.
    pub fn examine(
        &self,
        roles: &Roles,
        problem: &Problem,
        test: &Test,
        first: Option<&dyn Readable>,
        advice: &mut Vec<Advice>,
    ) -> Result<(), Failure> {
        let Some(solution) = &roles.solution else { return Ok(()) };
        let file = solution.program().file();
        let usual = problem.solution_limits(Some(test));
        let answer_of = |solution: &Solution, limits| {
            let mut answer = PendingOutput::temporary();
            solution.solve(test.into(), &mut answer, limits).map(|_| answer)
        };
        // Each other answer comes with what to say if the checker rejects it.
        let mut others = Vec::new();
        if let Some(strict) = self.strict.iter().find(|build| build.solution.program().build().is_ok()) {
            let (program, finding) = if strict.has_sanitizers {
                (
                    say!("{file} (built with sanitizers)", file),
                    say!(
                        "{file} gives another answer when built with sanitizers\n\
                         This means that its behaviour is undefined.",
                        file
                    ),
                )
            } else {
                (
                    say!("{file} (built at -O0)", file),
                    say!(
                        "{file} gives another answer when built at -O0\n\
                         This means that its behaviour is undefined.",
                        file
                    ),
                )
            };
            let memory = usual.memory * u64::from(SLOWER) + (1 << 28);
            match answer_of(&strict.solution, Limits { wall: usual.wall * SLOWER, memory, ..usual }) {
                Ok(answer) => others.push((answer, finding)),
                Err(failure) if matches!(failure.verdict, Verdict::Crashed | Verdict::IoError) => {
                    return Err(failure.of_program(program));
                }
                Err(failure) => advice.push(Advice::from(say!(
                    "{program} gets {verdict} on some tests\n\
                     Those tests are not examined for undefined behaviour.",
                    program,
                    verdict = failure.verdict
                ))),
            }
        }
        let first = match first {
            Some(first) => first,
            None => &answer_of(solution, usual)?,
        };
        let finding = say!("{file} gives another answer when it is run again", file);
        others.insert(0, (answer_of(solution, usual)?, finding));
        for (other, finding) in &others {
            if text::same_text(first, other)? {
                continue;
            }
            if let Some(rejection) = roles.checker.rejection(test.into(), other, first)? {
                let difference = say!("The difference: {reason}", reason = rejection.reason);
                return Err(Failure::new(Verdict::WrongAnswer, finding.clone()).noting(difference));
            }
            advice.push(
                say!(
                    "{file} does not always give the same answer\n\
                     The checker accepts each of its answers.",
                    file
                )
                .into(),
            );
        }
        Ok(())
    }
}
