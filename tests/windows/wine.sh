# shellcheck shell=bash disable=SC2034,SC2154
# The MinGW build, and a Wine and a display of its own. Source this after tests/setup.sh.
. "$root/tests/cross/cmocka.sh"

windows_build=$build_root/windows
wine=$root/tests/cross/wine

# configure_windows DIR [MESON OPTION...]
configure_windows() {
    local packages
    install_packages "${library_packages[@]}" gcc-mingw-w64-x86-64 wine wine64 xvfb libgl1 libgl1-mesa-dri \
        fonts-dejavu-core
    packages=$(cross_packages x86_64-w64-mingw32) || exit 1
    configure "$1" --cross-file "$root/tests/cross/windows-x64.ini" -Dpkg_config_path="$packages" "${@:2}"
}

stop_wine() {
    wineserver -k || true
    wineserver -w || true
    kill "$xvfb" || true
}

# Starts both, and stops them when the script ends.
start_wine() {
    local number
    command -v wine >/dev/null || die "Wine is missing."
    export WINEPREFIX=$build_root/wine
    mkdir -p "$WINEPREFIX"
    # A server left over from another display would keep failing Direct2D.
    wineserver -k || true
    wineserver -w
    exec {number}< <(exec Xvfb -displayfd 1 -screen 0 2048x1200x24 -nolisten tcp -noreset 2>/dev/null)
    xvfb=$!
    trap stop_wine EXIT
    read -r -u "$number" DISPLAY || die "Xvfb did not start."
    export DISPLAY=:$DISPLAY
    # Wine's own processes start here, and stay, so that none holds a test's output open.
    wineserver -p
    "$wine" wineboot >/dev/null 2>&1 </dev/null || die "Wine did not start."
    # So does the desktop, which would lock the redirected output of the first program to need it.
    # It lasts while any program runs, such as a shell that waits for input. rundll32 starts it.
    [[ -p $WINEPREFIX/idle ]] || mkfifo "$WINEPREFIX/idle"
    "$wine" cmd >/dev/null 2>&1 <>"$WINEPREFIX/idle" &
    "$wine" rundll32 >/dev/null 2>&1 </dev/null || true
}
