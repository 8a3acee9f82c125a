//! The adapter's source: its settings, and the C that goes around the program.

use super::Judge;
use crate::formats::cpp;
use crate::model::Protocol;
use crate::program::ExportedSource;

pub struct Adapter<'a> {
    pub protocol: Protocol,
    pub judge: Judge,
    pub is_interactor: bool,
    pub gives_part: bool,
    pub flags: &'a [String],
    /// Of the input and of the output, where one side is Themis.
    pub names: [Vec<String>; 2],
    pub scales: String,
}

impl Adapter<'_> {
    fn settings(&self) -> String {
        let Self { protocol, judge, is_interactor, gives_part, scales, .. } = self;
        let from = protocol.to_string().to_uppercase().replace('-', "_");
        let to = match judge {
            Judge::Themis => "THEMIS",
            Judge::Cms => "CMS",
            Judge::Kattis => "KATTIS",
            Judge::Dmoj => "COCI",
            Judge::Polygon if *gives_part && !is_interactor => "PERCENT",
            Judge::Polygon => "TESTLIB",
        };
        let switches = [
            ("GIVES_PART", *gives_part),
            ("IS_INTERACTOR", *is_interactor),
            ("IS_SANDBOXED", matches!(judge, Judge::Dmoj | Judge::Polygon)),
            ("IS_SCORED", *gives_part && *judge == Judge::Kattis),
            ("MAY_BE_CONVERTED", *judge == Judge::Polygon),
            (
                "OPENS_BY_NAME",
                matches!(
                    (protocol, is_interactor),
                    (Protocol::Kattis | Protocol::Themis, _) | (Protocol::Cms, true)
                ),
            ),
        ];
        let switches =
            switches.map(|(name, is_on)| format!("#define I2O_{name} {}\n", u8::from(is_on))).concat();
        let lists =
            [("flags", self.flags), ("input_names", &self.names[0]), ("output_names", &self.names[1])];
        let lists = lists.map(|(name, words)| {
            let words: String = words.iter().map(|word| cpp::literal(word) + ", ").collect();
            format!("static const char *const i2o_{name}[] = {{{words}0}};\n")
        });
        format!(
            "// Written by inp2out: an adapter, and below it the jury's program, which speaks `{protocol}`.\n\
             enum {{ I2O_TESTLIB, I2O_CMS, I2O_CMS_SWAPPED, I2O_KATTIS, I2O_THEMIS, I2O_COCI, I2O_PERCENT }};\n\
             static int i2o_from = I2O_{from};\nstatic int i2o_to = I2O_{to};\n{switches}{}\
             // The points of a right answer, and the test's mark. 0 is unknown. The first row is for any other test.\n\
             static const struct i2o_scale {{ unsigned long long input; double best, worth; }} i2o_scales[] = {{\n{scales}}};\n",
            lists.concat()
        )
    }

    /// Changes those settings of an earlier adapter that depend on the judge.
    pub fn retarget(&self, source: &mut ExportedSource) {
        let mut starts = vec!["static int i2o_to ", "#define I2O_IS_S", "#define I2O_MAY_BE_"];
        if self.judge == Judge::Themis {
            starts.extend([
                "static const char *const i2o_input_names",
                "static const char *const i2o_output_names",
            ]);
        }
        let is_of_judge = |line: &&[u8]| starts.iter().any(|start| line.starts_with(start.as_bytes()));
        let settings = self.settings();
        let mut new = settings.split_inclusive('\n').map(str::as_bytes).filter(is_of_judge);
        let lines = source.files[0].1.split_inclusive(|&byte| byte == b'\n');
        let lines = lines.map(|line| if is_of_judge(&line) { new.next().unwrap_or(line) } else { line });
        source.files[0].1 = lines.collect::<Vec<_>>().concat();
    }

    pub fn wrap(&self, source: &mut ExportedSource) {
        let head = [
            &self.settings()[..],
            include_str!("files.c"),
            include_str!("verdict.c"),
            include_str!("call.c"),
            "",
        ]
        .join("\n");
        let text = &mut source.files[0].1;
        text.splice(..0, head.into_bytes());
        text.extend(include_bytes!("start.c"));
    }
}
