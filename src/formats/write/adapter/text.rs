//! The adapter's source: its settings, and the C that goes around the program.

use crate::description::cpp_literal;
use crate::formats::Format;
use crate::model::{InOut, Protocol};
use crate::program::ExportedSource;

pub struct Adapter<'a> {
    pub protocol: Protocol,
    pub format: Format,
    pub is_interactor: bool,
    pub gives_part: bool,
    pub flags: &'a [String],
    /// The names of the files, where the program or the judge is of Themis.
    pub names: InOut<Vec<String>>,
    pub scales: String,
}

impl Adapter<'_> {
    fn settings(&self) -> String {
        let Self { protocol, format, is_interactor, gives_part, flags, ref names, ref scales } = *self;
        let from = protocol.to_string().to_uppercase().replace('-', "_");
        let to = match format {
            Format::Themis => "THEMIS",
            Format::Cms => "CMS",
            Format::Kattis => "KATTIS",
            // Only the type `coci` takes a part of a case's points from checkers and interactors alike.
            Format::Dmoj | Format::Vnoj => "COCI",
            Format::Polygon if gives_part && !is_interactor => "PERCENT",
            Format::Polygon => "TESTLIB",
        };
        let is_sandboxed = match format {
            Format::Dmoj | Format::Vnoj | Format::Polygon => true,
            Format::Themis | Format::Cms | Format::Kattis => false,
        };
        let opens_by_name = matches!(protocol, Protocol::Kattis | Protocol::Themis)
            || protocol == Protocol::Cms && is_interactor;
        let mut lines = String::new();
        for (name, is_on) in [
            ("GIVES_PART", gives_part),
            ("IS_INTERACTOR", is_interactor),
            ("IS_SANDBOXED", is_sandboxed),
            ("IS_SCORED", gives_part && format == Format::Kattis),
            ("MAY_BE_CONVERTED", format == Format::Polygon),
            ("OPENS_BY_NAME", opens_by_name),
        ] {
            lines += &format!("#define I2O_{name} {}\n", u8::from(is_on));
        }
        for (name, words) in
            [("flags", flags), ("input_names", &names.input), ("output_names", &names.output)]
        {
            let words: String = words.iter().map(|word| cpp_literal(word) + ", ").collect();
            lines += &format!("static const char *const i2o_{name}[] = {{{words}0}};\n");
        }
        format!(
            "// Written by inp2out: an adapter, and below it the jury's program, which speaks `{protocol}`.\n\
             enum {{ I2O_TESTLIB, I2O_CMS, I2O_CMS_SWAPPED, I2O_KATTIS, I2O_THEMIS, I2O_COCI, I2O_PERCENT }};\n\
             static int i2o_from = I2O_{from};\nstatic int i2o_to = I2O_{to};\n{lines}\
             // The points of a right answer, and the test's mark. 0 is unknown. The first row is for any other test.\n\
             static const struct i2o_scale {{ unsigned long long input; double best, worth; }} i2o_scales[] = {{\n{scales}}};\n"
        )
    }

    /// In an earlier adapter, changes the settings that depend on the judge.
    pub fn retarget(&self, source: &mut ExportedSource) {
        let mut starts = vec!["static int i2o_to ", "#define I2O_IS_S", "#define I2O_MAY_BE_"];
        if self.format == Format::Themis {
            starts.push("static const char *const i2o_input_names");
            starts.push("static const char *const i2o_output_names");
        }
        let is_of_judge = |line: &&[u8]| starts.iter().any(|start| line.starts_with(start.as_bytes()));
        let settings = self.settings();
        let mut new = settings.split_inclusive('\n').map(str::as_bytes).filter(is_of_judge);
        let lines = source.files[0].1.split_inclusive(|&byte| byte == b'\n');
        let lines = lines.map(|line| if is_of_judge(&line) { new.next().unwrap_or(line) } else { line });
        source.files[0].1 = lines.collect::<Vec<_>>().concat();
    }

    pub fn wrap(&self, source: &mut ExportedSource) {
        let parts = [include_str!("files.c"), include_str!("verdict.c"), include_str!("call.c")];
        let head = format!("{}\n{}\n", self.settings(), parts.join("\n"));
        let text = &mut source.files[0].1;
        text.splice(..0, head.into_bytes());
        text.extend(include_bytes!("start.c"));
    }
}
