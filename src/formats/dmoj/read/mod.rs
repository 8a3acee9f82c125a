//! Reads `init.yml`.

mod cases;
mod checker;
mod init_yml;

use anyhow::Result;

use self::init_yml::{InitKeys, ProgramKeys, with_plain_keys};
use crate::base::{fail, say};
use crate::formats::read::Reader;
use crate::formats::read::draft::Draft;
use crate::formats::read::numbers::{MEBIBYTE, mebibytes, number, seconds};
use crate::formats::read::root::{Root, file_name, shown};
use crate::formats::yaml::{self, Table, Value, is_set};
use crate::model::{Doubt, InteractorSpec, JudgeMacro, Language, Protocol};
use crate::store::archive;

pub static READER: Reader = Reader { files: &[FILE], is_package, read };
const FILE: &str = "init.yml";
const LIMITS: &str = "# Limits: ";
const MACRO: JudgeMacro = JudgeMacro { name: "ONLINE_JUDGE", languages: &[Language::Cpp, Language::C] };

fn is_package(root: &Root) -> bool {
    let has_archive = |init: Value| init["archive"].as_str().is_some_and(|name| name.ends_with(".zip"));
    root.may_mention(FILE, &["test_cases", "test-cases"]) || root.yaml(FILE).is_ok_and(has_archive)
}

fn read(root: &Root, draft: &mut Draft) -> Result<()> {
    let text = root.text(FILE)?;
    let document = yaml::parse(&text, FILE)?;
    let table = with_plain_keys(document.value)?;
    let init = Table::<InitKeys>::try_from(table.clone())?;
    init.require_known(&document.templates)?;
    draft.set_files(&init.file_io.input, &init.file_io.output)?;
    draft.settings.output_limit =
        mebibytes(number(&init.output_limit_length, "output_limit_length")?.map(|bytes| bytes / MEBIBYTE))?;
    limits_in_comment(&text, draft)?;
    let archive = match &init.archive {
        Some(name) => Some(Root::new(&archive::open(&root.existing(name)?)?)),
        None => None,
    };
    cases::read(root, archive.as_ref(), &init, &table.try_into()?, draft)?;
    draft.settings.point_scale = init.checker.args.point_scale();
    match &init.interactive {
        Some(interactive) => interactor(root, &init, interactive, draft)?,
        None => {
            // `pack` writes this comment, and `standard` only for DMOJ.
            let is_packed = text.lines().any(|line| line.starts_with(LIMITS));
            draft.settings.checker = Some(checker::read(root, &init, draft)?);
            draft.settings.rules.shared_checker = checker::shared(&init, is_packed);
        }
    }
    if is_set(&init.validator) {
        draft.cannot_run_validator("`validator`");
    }
    let rules = &mut draft.settings.rules;
    rules.solution_build.defined = Some(MACRO);
    rules.solution_build.is_unbuffered = init.unbuffered && init.interactive.is_some();
    rules.marking.part_meets_needs = true;
    if let Some(hint) = init.hints.0.iter().find(|hint| *hint != "unicode") {
        rules.score_doubt = Some(Doubt {
            finding: say!(
                "the hint `{hint}` is not supported\nIt changes what a program may do.",
                hint = shown(hint)
            ),
            remedy: say!("Remove it from `hints`."),
        });
    }
    let signature = &init.signature_grader;
    if signature.is_present {
        let grader = &mut draft.settings.grader;
        grader.files = vec![root.existing(&signature.entry)?, root.existing(&signature.header)?];
        if signature.java.is_present {
            grader.files.push(root.existing(&signature.java.entry)?);
        }
        grader.preamble =
            format!("#define SIGNATURE_GRADER\n#include \"{}\"\n", file_name(&signature.header));
        if !signature.allow_main {
            grader.preamble += "#define main main_of_the_submission\n";
        }
    }
    Ok(())
}

fn interactor(
    root: &Root,
    init: &Table<InitKeys>,
    keys: &Table<ProgramKeys>,
    draft: &mut Draft,
) -> Result<()> {
    if !keys.args_format_string.is_empty() {
        fail!("`{key}` is not supported", key = "args_format_string");
    }
    if init.signature_grader.is_present {
        fail!("`interactive` together with `signature_grader` is not supported");
    }
    let kind = if keys.kind.is_empty() { "default" } else { &keys.kind };
    // Our adapter takes testlib's arguments as well as the arguments of `coci`.
    let is_adapter = |main: &String| root.text(main).is_ok_and(|text| text.contains("i2o_to = I2O_COCI"));
    if !(kind == "testlib" || kind == "coci" && keys.files.0.first().is_some_and(is_adapter)) {
        fail!("an interactor of the `type` `{kind}` is not supported", kind = shown(kind));
    }
    let mut program = keys.program(root, &keys.files, "files")?;
    program.build.is_unbuffered = keys.unbuffered.as_ref().is_none_or(is_set);
    draft.settings.interactor =
        Some(InteractorSpec { program, protocol: Some(Protocol::Testlib), names_pipes: false });
    if ["", "standard"].contains(&&*checker::name(init)) {
        return Ok(());
    }
    draft.settings.checker = Some(checker::read(root, init, draft)?);
    if !init.is_for_vnoj() {
        draft.settings.rules.checker_doubt = Some(Doubt {
            finding: say!(
                "VNOJ and DMOJ treat a `checker` after an interactor differently\n\
                 VNOJ gives it the interactor's log, and DMOJ ignores it."
            ),
            remedy: say!("For VNOJ, name the checker with --checker.\nFor DMOJ, remove the key `checker`."),
        });
    }
    Ok(())
}

/// The site keeps the limits. `pack` notes them in a comment: `# Limits: 1 s and 256 MiB`.
fn limits_in_comment(text: &str, draft: &mut Draft) -> Result<()> {
    let line = text.lines().find_map(|line| line.strip_prefix(LIMITS)).unwrap_or_default();
    let words: Vec<_> = line.split([' ', ',']).collect();
    let before = |unit| words.windows(2).find(|pair| pair[1] == unit).and_then(|pair| pair[0].parse().ok());
    draft.settings.common.time_limit = seconds(before("s"))?;
    draft.settings.common.memory_limit = mebibytes(before("MiB"))?;
    Ok(())
}
