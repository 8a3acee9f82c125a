//! Reads `init.yml`.

mod cases;
mod checker;
mod init_yml;

use anyhow::Result;

use self::init_yml::{InitKeys, ProgramKeys, UNSUPPORTED, with_plain_keys};
use crate::base::{fail, say};
use crate::formats::read::Reader;
use crate::formats::read::draft::Draft;
use crate::formats::read::numbers::{MEBIBYTE, mebibytes, number, seconds};
use crate::formats::read::root::{Root, file_name, shown};
use crate::formats::yaml::{Table, Value};
use crate::model::{InteractorSpec, Protocol};
use crate::store::archive;

pub static READER: Reader = Reader { files: &[FILE], is_package, read };
const FILE: &str = "init.yml";

fn is_package(root: &Root) -> bool {
    let has_archive = |init: Value| init["archive"].as_str().is_some_and(|name| name.ends_with(".zip"));
    root.may_mention(FILE, &["test_cases", "test-cases"]) || root.yaml(FILE).is_ok_and(has_archive)
}

fn read(root: &Root, draft: &mut Draft) -> Result<()> {
    let table = with_plain_keys(root.yaml(FILE)?)?;
    let init = Table::<InitKeys>::try_from(table.clone())?;
    init.refuse(&UNSUPPORTED)?;
    draft.set_files(&init.file_io.input, &init.file_io.output)?;
    draft.settings.output_limit =
        mebibytes(number(&init.output_limit_length, "output_limit_length")?.map(|bytes| bytes / MEBIBYTE))?;
    limits_in_comment(&root.text(FILE)?, draft)?;
    let archive = match &init.archive {
        Some(name) => Some(Root::new(&archive::open(&root.existing(name)?)?)),
        None => None,
    };
    cases::read(root, archive.as_ref(), &init, &table.try_into()?, draft)?;
    if let Some(interactive) = &init.interactive {
        draft.settings.interactor = Some(interactor(root, interactive)?);
        draft.settings.point_scale = interactive.point_scale();
        if init.unbuffered {
            draft.warn(say!("`unbuffered` has no effect here, so a solution must flush its output"));
        }
    } else {
        draft.settings.checker = Some(checker::read(root, &init, draft)?);
        draft.settings.point_scale = init.checker.args.point_scale();
    }
    let has_program = init.interactive.is_some() || init.checker.name == "bridged";
    if has_program && draft.groups.iter().any(|group| !group.needs.is_empty()) {
        draft.warn(say!("a partial score does not meet a batch's dependency here, though on DMOJ it does"));
    }
    let signature = &init.signature_grader;
    if signature.is_present {
        signature.refuse(&["flags"])?;
        let grader = &mut draft.settings.grader;
        grader.files = vec![root.existing(&signature.entry)?, root.existing(&signature.header)?];
        grader.preamble =
            format!("#define SIGNATURE_GRADER\n#include \"{}\"\n", file_name(&signature.header));
        if !signature.allow_main {
            grader.preamble += "#define main main_of_the_submission\n";
        }
    }
    Ok(())
}

fn interactor(root: &Root, keys: &Table<ProgramKeys>) -> Result<InteractorSpec> {
    keys.refuse(&["args_format_string"])?;
    let kind = if keys.kind.is_empty() { "default" } else { &keys.kind };
    // Our adapter takes testlib's arguments as well as the arguments of `coci`.
    let is_adapter = |main: &String| root.text(main).is_ok_and(|text| text.contains("i2o_to = I2O_COCI"));
    if !(kind == "testlib" || kind == "coci" && keys.files.0.first().is_some_and(is_adapter)) {
        fail!("an interactor of the `type` `{kind}` is not supported", kind = shown(kind));
    }
    let program = keys.program(root, &keys.files, "files")?;
    Ok(InteractorSpec { program, protocol: Some(Protocol::Testlib), names_pipes: false })
}

/// The site keeps the limits. `pack` notes them in a comment: `# Limits: 1 s and 256 MiB`.
fn limits_in_comment(text: &str, draft: &mut Draft) -> Result<()> {
    let line = text.lines().find_map(|line| line.strip_prefix("# Limits: ")).unwrap_or_default();
    let words: Vec<_> = line.split([' ', ',']).collect();
    let before = |unit| words.windows(2).find(|pair| pair[1] == unit).and_then(|pair| pair[0].parse().ok());
    draft.settings.common.time_limit = seconds(before("s"))?;
    draft.settings.common.memory_limit = mebibytes(before("MiB"))?;
    Ok(())
}
