//! `stress`: finds a small input on which a program is wrong.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Context, Exit, shared};
use crate::base::{fail, say};
use crate::eval::{AnswerSource, Inspection, OutputSource, Steps, StressTest, Validation};
use crate::model::{Conclusion, Counterexample, Event, Problem, Summary};
use crate::store::{NO_SUBJECT, Writer, privacy};
use crate::text;

const DEFAULT_SECONDS: Duration = Duration::from_secs(10);

pub struct StressOptions {
    pub count: Option<usize>,
    pub seconds: Option<Duration>,
    pub seed: u64,
    /// The generator's arguments, in place of the plan.
    pub args: Option<Vec<String>>,
    /// The command as it was typed, with its seed.
    pub command_line: String,
}

pub fn stress(context: &Context, options: StressOptions) -> Result<Exit> {
    let problems =
        shared(context.with_solutions(vec![context.request.one_problem(options.args, context.events)?])?);
    if !problems[0].has_solver() && problems[0].interactor.is_none() {
        fail!(
            "there is no solver to compare with\n\
             Name a program that you trust with --solution, or give a --type."
        );
    }
    let steps = Steps {
        seed: Some(options.seed),
        validation: Validation::Full,
        inspection: Inspection::None,
        answer: AnswerSource::Solver,
        output: Some(OutputSource::Submission),
        storage: None,
    };
    let pipeline = context.pipeline(&problems, &steps)?;
    pipeline.build();
    let test = StressTest::new(&pipeline);
    let started = Instant::now();
    let found = test.search(options.count, options.seconds.unwrap_or(DEFAULT_SECONDS));
    let failed = found.is_some().into();
    if let Some(found) = found {
        let problem = Arc::clone(&problems[0]);
        let saved_as =
            if found.input.is_empty() { None } else { Some(save(&context.writer, &problem, &found)?) };
        context.events.emit(Event::Counterexample {
            problem,
            found,
            saved_as,
            command_line: options.command_line,
        });
    }
    let is_in_vain = test.tried() == 0 && test.passed_over() > 0;
    if is_in_vain {
        context.events.emit(Event::FailingAdvice(say!(
            "every input was too large for the trusted solution\n\
             Ask for smaller inputs with --args or --subtask, or raise --timeout."
        )));
    }
    context.events.emit(Event::Finished(Summary {
        conclusion: Conclusion::Stress { searched_for: started.elapsed(), passed_over: test.passed_over() },
        results: Arc::default(),
        total: test.tried(),
        failed,
        not_run: 0,
        wall: context.started.elapsed(),
        backups: None,
    }));
    Ok(Exit::success_if(failed == 0 && !is_in_vain))
}

/// The name comes from the content, so that no other counterexample, and no test, is replaced.
fn save(writer: &Writer, problem: &Problem, found: &Counterexample) -> Result<PathBuf> {
    let path =
        problem.out.join("stress").join(format!("{:08x}.INP", text::content_hash(&&found.input[..])? as u32));
    let audience = privacy::of_problems([problem], &path);
    writer.write(&path, &found.input, NO_SUBJECT, audience)?;
    if let Some([answer, _]) = &found.answer_and_output {
        writer.write(&path.with_extension("OUT"), answer, NO_SUBJECT, audience)?;
    }
    Ok(path)
}
