//! DMOJ and VNOJ: `init.yml`.

mod cases;
mod checker;

use anyhow::{Context, Result, bail, ensure};

use super::draft::Draft;
use super::root::{Root, shown};
use super::yaml::{self, MEBIBYTE, Value, mebibytes, number, seconds};
use crate::model::{InteractorSpec, ProgramSpec, Protocol};
use crate::store::archive;

pub const FILE: &str = "init.yml";
const UNSUPPORTED: [&str; 4] = ["custom_judge", "communication", "output_only", "symlinks"];

pub fn is_package(root: &Root) -> bool {
    let has_archive = |init: Value| init["archive"].as_str().is_some_and(|name| name.ends_with(".zip"));
    root.may_mention(FILE, &["test_cases", "test-cases"]) || yaml::table(root, FILE).is_ok_and(has_archive)
}

pub fn read(root: &Root, draft: &mut Draft) -> Result<()> {
    let init = with_plain_keys(yaml::table(root, FILE)?)?;
    yaml::refuse_any(&init, &UNSUPPORTED)?;
    draft.set_files(&yaml::text(&init["file_io"]["input"]), &yaml::text(&init["file_io"]["output"]))?;
    draft.settings.output_limit =
        mebibytes(number(&init, "output_limit_length")?.map(|bytes| bytes / MEBIBYTE))?;
    limits_in_comment(&root.text(FILE)?, draft)?;
    let archive = match init["archive"].as_str() {
        Some(name) => Some(Root::new(&archive::open(&root.existing(name)?)?)),
        None => None,
    };
    cases::read(root, archive.as_ref(), &init, draft)?;
    match &init["interactive"] {
        Value::Null => checker::read(root, &init, draft)?,
        interactive => {
            yaml::refuse_any(interactive, &["args_format_string"])?;
            let kind = yaml::text(&interactive["type"]);
            // Our adapter takes testlib's arguments as well as those of `coci`.
            let main = yaml::words(&interactive["files"]).into_iter().next().unwrap_or_default();
            let is_adapter = || root.text(&main).is_ok_and(|text| text.contains("i2o_to = I2O_COCI"));
            ensure!(
                kind == "testlib" || kind == "coci" && is_adapter(),
                "an interactor of the `type` `{}` is not supported",
                shown(if kind.is_empty() { "default" } else { &kind })
            );
            if yaml::is_set(&init["unbuffered"]) {
                draft.warn("`unbuffered` has no effect here, so a solution must flush its output".into());
            }
            let (program, protocol) = (program(root, interactive, "files")?, Some(Protocol::Testlib));
            draft.settings.interactor = Some(InteractorSpec { program, protocol, names_pipes: false });
            draft.settings.point_scale = checker::point_scale(interactive);
        }
    }
    let has_program = draft.settings.interactor.is_some() || init["checker"]["name"] == "bridged";
    if has_program && draft.groups.iter().any(|group| !group.needs.is_empty()) {
        draft.warn("a partial score does not meet a batch's dependency here, though on DMOJ it does".into());
    }
    if let signature @ Value::Object(_) = &init["signature_grader"] {
        yaml::refuse_any(signature, &["flags"])?;
        let ([entry, header], grader) =
            (["entry", "header"].map(|key| yaml::text(&signature[key])), &mut draft.settings.grader);
        grader.files = vec![root.existing(&entry)?, root.existing(&header)?];
        grader.preamble =
            format!("#define SIGNATURE_GRADER\n#include \"{}\"\n", super::root::file_name(&header));
        if !yaml::is_set(&signature["allow_main"]) {
            grader.preamble += "#define main main_of_the_submission\n";
        }
    }
    Ok(())
}

/// The judge takes `-` for `_` in a key, and runs the value of one that ends in `+` as Python.
fn with_plain_keys(value: Value) -> Result<Value> {
    let entry = |(key, value): (String, Value)| {
        ensure!(!key.ends_with('+'), "the Python code in `{}` is not supported", shown(&key));
        Ok((key.replace('-', "_"), with_plain_keys(value)?))
    };
    Ok(match value {
        Value::Object(table) => Value::Object(table.into_iter().map(entry).collect::<Result<_>>()?),
        Value::Array(items) => Value::Array(items.into_iter().map(with_plain_keys).collect::<Result<_>>()?),
        plain => plain,
    })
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

fn program(root: &Root, table: &Value, key: &str) -> Result<ProgramSpec> {
    let files = yaml::list(if table.is_object() { &table[key] } else { table });
    let main = files.iter().find(|file| crate::program::is_source(file.as_ref())).or(files.first());
    // A compiler takes any file as a plugin, or writes to any, if a flag says so.
    let flags = yaml::list(&table["flags"]);
    if let Some(flag) = flags.iter().find(|flag| !super::draft::is_harmless_flag(flag)) {
        bail!("the compiler flag `{}` is not supported", shown(flag));
    }
    let flags = (!flags.is_empty()).then(|| flags.into_iter().map(Into::into).collect());
    Ok(ProgramSpec { flags, ..root.program(main.with_context(|| format!("a program needs `{key}`"))?)? })
}
