//! The environment variables that a cached result depends on.

use std::ffi::OsString;
use std::sync::LazyLock;

use crate::base::hash_of;
use crate::base::names::matches_any;

/// Compilers, loaders and runtimes read these, whatever the program does. `*` stands for any text.
const SEARCHED: &str = "*PATH *_HOME *_OPTIONS *_PREFIX *FLAGS LD_* DYLD_* GCC_* CCACHE_* SDKROOT GLIBC_* MALLOC_* \
    FPC* PPC_* RUSTC* RUSTUP_* OMP_* LANG LC_* TZ HOME";

/// These variables differ between two terminals or two jobs of a cluster, and say nothing to a solution.
const INCIDENTAL: &str = "_ PWD OLDPWD SHLVL HOSTNAME TERM* COLUMNS LINES *DISPLAY WINDOWID TMUX* STY SSH_* XDG_* DBUS_* \
    WT_* VSCODE_* SLURM* SRUN_* SBATCH_* ENVIRONMENT HYPERFINE_* INP2OUT_* RUST_LOG NO_COLOR CLICOLOR* TMPDIR TMP TEMP";

/// With `reads_any`, every variable counts that is not incidental.
pub fn hash(reads_any: bool) -> u128 {
    let counts = |(name, _): &(OsString, OsString)| {
        let name = name.to_string_lossy().to_ascii_uppercase();
        !matches_any(&name, INCIDENTAL) && (reads_any || matches_any(&name, SEARCHED))
    };
    let mut variables: Vec<_> = std::env::vars_os().filter(counts).collect();
    variables.sort_unstable();
    hash_of(variables)
}

/// The variables that compilers, loaders and runtimes read.
pub fn of_toolchains() -> impl Iterator<Item = (OsString, OsString)> {
    static VARIABLES: LazyLock<Vec<(OsString, OsString)>> = LazyLock::new(|| {
        std::env::vars_os().filter(|(name, _)| matches_any(&name.to_string_lossy(), SEARCHED)).collect()
    });
    VARIABLES.iter().cloned()
}

/// Tells whether a compiler may find files in folders that the environment names.
pub fn has_search_paths() -> bool {
    const PATHS: &str = "CPATH *_INCLUDE_PATH LIBRARY_PATH CLASSPATH PPC_*";
    std::env::vars_os().any(|(name, _)| matches_any(&name.to_string_lossy().to_ascii_uppercase(), PATHS))
}
