# shellcheck shell=bash disable=SC2034,SC2154
# The build folders that more than one script uses. Source this after tests/setup.sh.
. "$root/tests/testing.sh"
. "$root/tests/cross/cmocka.sh"

gcc_build=$build_root/tests
clang_build=$build_root/clang
arm_build=$build_root/arm
i686_build=$build_root/i686
musl_build=$build_root/musl

i686_packages=(gcc-i686-linux-gnu libc6-dev-i386-cross libc6-i386)
# What .ci/ports needs.
port_packages=("${library_packages[@]}" "${i686_packages[@]}" musl-tools gcc-mingw-w64-x86-64 git python3
    clang-14 clang-tools-14 lld-14 llvm-14)

configure_gcc() {
    install_packages "${test_packages[@]}"
    configure "$gcc_build" -Dtests=enabled
}

configure_clang() {
    install_packages "${test_packages[@]}" clang
    CC=clang configure "$clang_build" -Dtests=enabled
}

# configure_cross DIR CROSS_FILE TRIPLET PACKAGE...
configure_cross() {
    local packages
    install_packages "${test_packages[@]}" "${@:4}"
    packages=$(cross_packages "$3") || exit 1
    configure "$1" --cross-file "$root/tests/cross/$2" -Dtests=enabled -Dpkg_config_path="$packages"
}

configure_arm() {
    configure_cross "$arm_build" linux-arm64.ini aarch64-linux-gnu gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
}

configure_i686() { configure_cross "$i686_build" linux-i686.ini i686-linux-gnu "${i686_packages[@]}"; }
configure_musl() { configure_cross "$musl_build" linux-musl.ini x86_64-linux-musl musl-tools; }

# With GLib's slice allocator, the child of a fork under qemu may wait for a lock for ever.
export G_SLICE=always-malloc
arm_qemu=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
# The first x86-64 processor: SSE2 and nothing later.
sse2_qemu=(qemu-x86_64 -cpu 'Opteron_G1,-pni')
