# shellcheck shell=bash disable=SC2034
# What examples/run, tests/run and the benchmarks' scripts share. Source it from bash.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Every build folder goes under this one.
build_root=${R3D_BUILD_DIR:-$root/build}

# What any build of the library wants, with its optional features.
library_packages=(gcc libc6-dev meson ninja-build pkg-config libstb-dev libwebp-dev libtiff-dev
    libdeflate-dev libjpeg-dev libjsmn-dev libmeshoptimizer-dev libexpat1-dev libzip-dev)
# What the programs with a window want too.
window_packages=(libsdl2-dev libfontconfig-dev fonts-dejavu-core)

# Goes before a command. Under the wide address randomisation of newer kernels the sanitizers'
# run-times cannot start, and now and then nor can a process of Wine.
fixed_addresses=()
if setarch -R true 2>/dev/null; then fixed_addresses=(setarch -R); fi

say() { printf '%s\n' "$*" >&2; }

die() {
    say "$*"
    exit 1
}

# A package also counts when another provides it, as pkgconf does pkg-config.
installed_packages() {
    dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
        awk '$1 == "installed" { gsub(/,/, ""); for (i = 2; i <= NF; i++) print $i }'
}

# install_packages NAME...: installs the Debian or Ubuntu packages that are missing, saying so
# first. If it cannot, it names them and the command, and exits.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        say "This is not Debian or Ubuntu. Going on, in the hope that it has its own versions of: $*"
        return
    fi
    local installed package missing=() as_root=()
    installed=$(installed_packages)
    for package; do
        grep -qxF -- "$package" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "Installing the missing packages: ${missing[*]}"
    if ((EUID != 0)); then
        as_root=(sudo)
        [[ -t 0 ]] || as_root+=(-n)
    fi
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    # One unreachable source fails the update, though the others may have all that is needed.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null ||
        die "Could not install ${missing[*]}. Run this, then try again:
  sudo apt-get update && sudo apt-get install ${missing[*]}"
}

# configure DIR [MESON OPTION...]: sets up a build folder, or sets it up anew if it has other
# options. Meson's output is shown only if it fails.
configure() {
    local dir=$1 log wanted
    shift
    wanted="$root CC=${CC:-} $*"
    [[ -f $dir/build.ninja && -f $dir/.options && $(<"$dir/.options") == "$wanted" ]] && return
    # Only a folder that meson made is removed.
    [[ -d $dir/meson-private ]] && rm -rf "$dir"
    log=$(meson setup "$dir" "$root" "$@" 2>&1) || die "$log"
    printf '%s' "$wanted" >"$dir/.options"
}
