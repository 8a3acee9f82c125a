# Installers shared by the scripts in this folder. Each does nothing if its tool is there.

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
