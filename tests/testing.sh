# shellcheck shell=bash disable=SC2034,SC2154
# Running a build folder's tests. Source this after tests/setup.sh.

test_packages=("${library_packages[@]}" "${window_packages[@]}" libcmocka-dev python3
    assimp-testmodels libegl1 libgles-dev libgl1-mesa-dri imagemagick librsvg2-bin locales x11-utils xauth xdotool xvfb)

# run_tests DIR [MESON TEST OPTION...]: builds and tests, and ends with the line
# "N passed, N failed, N skipped". The log is also copied to the folder $R3D_TEST_LOGS, if set.
run_tests() {
    local dir=$1 log status=0
    shift
    ninja -C "$dir" || return 1
    rm -f "$dir"/meson-logs/testlog*.json
    "${fixed_addresses[@]}" meson test -C "$dir" --no-rebuild --print-errorlogs "$@" || status=1
    # A wrapper's name becomes part of the log's.
    log=$(find "$dir/meson-logs" -name 'testlog*.json' | grep .) || return 1
    [[ -z ${R3D_TEST_LOGS:-} ]] || cp "$log" "$(mktemp "$R3D_TEST_LOGS/XXXXXX.json")"
    python3 "$root/tests/count.py" "$log" && return "$status"
}
