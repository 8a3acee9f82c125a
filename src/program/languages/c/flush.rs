//! C and C++: output that a source would leave in a buffer is written out.
//!
//! `hooks/flush.h` sees to the standard streams, and `hooks/fstream.h` to file streams that are never destroyed.

use std::fs::File;
use std::io::{self, Write};

use crate::model::Language;
use crate::program::build::Build;
use crate::program::source::tokens::{calls, is_after};
use crate::program::source::{SourceFile, Sources};

const FILE_STREAMS: &str = "ofstream wofstream fstream wfstream filebuf basic_ofstream";
/// With any of these words, a stream may never be destroyed.
const LEAKS: &str = "exit _exit _Exit quick_exit quit quitf new release union";

#[derive(Default)]
pub struct Flushing {
    pub for_compiler: Vec<String>,
    pub for_linker: Vec<String>,
    /// The precompiled header has the library's own `<fstream>` in it, and cannot serve.
    pub replaces_fstream: bool,
}

impl Flushing {
    /// Puts the hooks that the source needs in the folder. They do nothing without the options.
    pub fn prepare(build: &Build) -> io::Result<Self> {
        let sources = build.sources;
        let mut flushing = Self::default();
        if build.spec.is_judged {
            return Ok(flushing);
        }
        // A `longjmp` past a stream would leave a dead one on the hook's list.
        if sources.language == Language::Cpp
            && sources.has_any(FILE_STREAMS)
            && sources.has_any(LEAKS)
            && !sources.has_any("longjmp siglongjmp")
        {
            build.add("compat/flush/fstream", include_bytes!("../hooks/fstream.h"))?;
            flushing.for_compiler.push("-Icompat/flush".into());
            flushing.replaces_fstream = true;
            if sources.has_any("seekp pubseekpos pubseekoff") {
                flushing.for_compiler.push("-DINP2OUT_SEEKS".into());
            }
        }
        let functions = losing_functions(sources);
        // Apple's linker has no `--wrap`.
        if functions.is_empty() || cfg!(target_vendor = "apple") {
            return Ok(flushing);
        }
        build.add("compat/flush.h", include_bytes!("../hooks/flush.h"))?;
        let user = sources.start(|file| file.tokens.iter().any(|token| token.is("sync_with_stdio")));
        let mut copy = File::options().append(true).open(build.folder().join(&user.name))?;
        copy.write_all(b"\n\n#ifdef INP2OUT_FLUSH\n#include \"compat/flush.h\"\n#endif\n")?;
        flushing.for_compiler.push("-DINP2OUT_FLUSH".into());
        for name in functions {
            flushing.for_compiler.push(format!("-DINP2OUT_WRAP_{name}"));
            // The hook for `quick_exit` is a handler.
            if name != "quick_exit" {
                flushing.for_linker.push(format!("-Wl,--wrap={name}"));
            }
        }
        Ok(flushing)
    }

    /// Tells whether the hooks may be the cause of these errors.
    pub fn may_cause(&self, reasons: &str) -> bool {
        let signs = ["inp2out_", "compat/flush", "__wrap_", "__real_", "--wrap"];
        !self.for_compiler.is_empty() && signs.iter().any(|sign| reasons.contains(sign))
    }
}

/// The functions by which this source may lose output.
fn losing_functions(sources: &Sources) -> Vec<&'static str> {
    let mut names = vec!["_exit", "_Exit", "quick_exit"];
    if sources.has_any("sync_with_stdio") {
        names.extend(["fclose", "freopen"]);
    }
    let closes_descriptor = |SourceFile { tokens, .. }: &SourceFile| {
        calls(tokens, &["close"])
            .any(|(index, items)| !items.is_empty() && !is_after(tokens, index, 1, &["void"]))
    };
    if sources.without_testlib().any(closes_descriptor) {
        names.push("close");
    }
    names.retain(|name| sources.has_any(name));
    names
}
