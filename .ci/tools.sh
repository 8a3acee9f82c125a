# Installers shared by the scripts in this folder. Each does nothing if its tool is there.

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/inp2out-ci
mkdir -p "$CACHE"

debian_packages() {
    local missing=() package as_root=()
    command -v dpkg >/dev/null || { echo "Not a Debian system; install these yourself: $*" >&2; return; }
    for package in "$@"; do
        dpkg -s "$package" >/dev/null 2>&1 || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs packages into the environment of the given name, and adds it to the end of PATH.
python_packages() {
    local environment=$CACHE/python-$1
    [[ -x $environment/bin/pip ]] || python3 -m venv "$environment" || {
        debian_packages python3-venv
        python3 -m venv "$environment"
    }
    "$environment/bin/pip" install -q --disable-pip-version-check "${@:2}"
    PATH=$PATH:$environment/bin
}

# The same for conda-forge's packages.
conda_packages() {
    local environment=$CACHE/conda-$1
    [[ -d $environment/bin ]] || micromamba create -q -y -p "$environment" -c conda-forge "${@:2}"
    PATH=$PATH:$environment/bin
}

# Makes `cross_cargo` work: cargo for other targets, building the standard library from source.
# The source comes from rustup, or else from conda-forge into a private copy of the toolchain.
cross_toolchain() {
    CROSS_SYSROOT=$(rustc --print sysroot)
    [[ -d $CROSS_SYSROOT/lib/rustlib/src ]] || rustup component add rust-src 2>/dev/null || {
        local version installed=$CROSS_SYSROOT
        version=$(rustc --version | cut -d' ' -f2)
        CROSS_SYSROOT=$CACHE/rust-$version
        [[ -d $CROSS_SYSROOT/lib/rustlib/src ]] && return
        rm -rf "$CROSS_SYSROOT" && mkdir -p "$CROSS_SYSROOT"
        micromamba create -q -y --no-deps -p "$CROSS_SYSROOT/conda" -c conda-forge "rust-src=$version"
        cp -a "$installed/bin" "$installed/lib" "$CROSS_SYSROOT"
        cp -a "$CROSS_SYSROOT/conda/lib/rustlib/src" "$CROSS_SYSROOT/lib/rustlib"
    }
}

cross_cargo() {
    PATH=$CROSS_SYSROOT/bin:$PATH RUSTC_BOOTSTRAP=1 cargo "$1" -Zbuild-std --locked "${@:2}"
}

# Makes `wine` work, with MinGW and Python for Windows.
wine_tools() {
    debian_packages wine wine64 gcc-mingw-w64-x86-64-win32
    export WINEPREFIX=$CACHE/wine WINEDEBUG=-all LC_ALL=C.UTF-8
    # Starting the debugger would cost seconds for each program that crashes.
    export WINEDLLOVERRIDES=winedbg.exe=d
    [[ -d $WINEPREFIX ]] || wine wineboot --init

    # Rust's library needs one function of this DLL, which Wine has only from version 9.
    local random_library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    if [[ ! -e $random_library ]]; then
        printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$WINEPREFIX/forward.def"
        x86_64-w64-mingw32-gcc -shared "$WINEPREFIX/forward.def" -o "$random_library"
    fi

    # GCC 5 is about as old as the compilers that come with Themis and Dev-C++.
    [[ -e $WINEPREFIX/drive_c/tools/python.exe ]] ||
        micromamba create -q -y --platform win-64 -p "$WINEPREFIX/drive_c/tools" -c conda-forge m2w64-gcc python=3.11
    export WINEPATH='C:\tools;C:\tools\Library\bin;C:\tools\Library\mingw-w64\bin'
}
