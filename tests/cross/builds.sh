# shellcheck shell=bash disable=SC2034,SC2154
# The build folders that more than one script uses. Source this after tests/setup.sh.
. "$root/tests/testing.sh"
. "$root/tests/cross/cmocka.sh"

gcc_build=$build_root/tests
clang_build=$build_root/clang
arm_build=$build_root/arm

configure_gcc() {
    install_packages "${test_packages[@]}"
    configure "$gcc_build" -Dtests=enabled
}

configure_clang() {
    install_packages "${test_packages[@]}" clang
    CC=clang configure "$clang_build" -Dtests=enabled
}

configure_arm() {
    local packages
    install_packages "${test_packages[@]}" gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    packages=$(cross_packages aarch64-linux-gnu) || exit 1
    configure "$arm_build" --cross-file "$root/tests/cross/linux-arm64.ini" -Dtests=enabled \
        -Dpkg_config_path="$packages"
}

# With GLib's slice allocator, the child of a fork under qemu may wait for a lock for ever.
export G_SLICE=always-malloc
arm_qemu=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
# The first x86-64 processor: SSE2 and nothing later.
sse2_qemu=(qemu-x86_64 -cpu 'Opteron_G1,-pni')
