# shellcheck shell=bash disable=SC2154
# Debian has no cmocka for the cross compilers, so it is built from Debian's source package.
# Source this after tests/setup.sh.

# fetch_source PACKAGE: prints the folder of a source package, which it fetches once. The machine's
# own apt sources are used, through a private copy that asks them for sources.
fetch_source() {
    local package=$1 dir=$build_root/sources/$1 apt=$build_root/sources/apt file
    if [[ ! -d $dir ]]; then
        install_packages dpkg-dev xz-utils
        say "Fetching the source of $package"
        mkdir -p "$apt"/{parts,lists/partial,cache/archives/partial,download}
        for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
            [[ -f $file ]] || continue
            sed -E '/^deb-src/d; s/^deb([[:space:]])/deb-src\1/; s/^Types:.*/Types: deb-src/' \
                "$file" >"$apt/parts/${file##*/}"
        done
        local options=(-qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$apt/parts"
            -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt/cache")
        # Sources that carry no source packages fail the update, and do no harm.
        apt-get "${options[@]}" update >"$apt/log" 2>&1 || true
        (cd "$apt/download" && apt-get "${options[@]}" source "$package" && mv "$package"-*/ "$dir") \
            >>"$apt/log" 2>&1 || die "$(<"$apt/log")
Could not fetch the source of $package."
    fi
    printf '%s\n' "$dir"
}

# header_packages NAME: prints a folder of pkg-config files for stb and jsmn, which need no compiler.
header_packages() {
    local dir=$build_root/sources/$1
    # Its header lies among this machine's own, which a cross compiler must not see.
    mkdir -p "$dir/jsmn"
    ln -sf /usr/include/jsmn.h "$dir/jsmn"
    printf 'Name: jsmn\nDescription: jsmn\nVersion: 1.1\nCflags: -I"%s"\n' "$dir/jsmn" >"$dir/jsmn.pc"
    printf 'Name: stb\nDescription: stb\nVersion: 0\nCflags: -I/usr/include/stb\n' >"$dir/stb.pc"
    printf '%s\n' "$dir"
}

# cross_packages TRIPLET: builds cmocka with TRIPLET-gcc, and prints a folder of pkg-config files
# for it, stb and jsmn. Give meson the folder as -Dpkg_config_path.
cross_packages() {
    local triplet=$1 dir=$build_root/sources/$1 source
    if [[ ! -f $dir/cmocka.pc ]]; then
        source=$(fetch_source cmocka) || exit 1
        mkdir -p "$dir"
        "$triplet-gcc" -O1 -w -c -o "$dir/cmocka.o" -I"$source/include" "$source/src/cmocka.c" \
            -DHAVE_MALLOC_H -DHAVE_INTTYPES_H -DHAVE_SIGNAL_H -DHAVE_STRINGS_H || exit 1
        "$("$triplet-gcc" -print-prog-name=ar)" rcs "$dir/libcmocka.a" "$dir/cmocka.o" || exit 1
        printf 'Name: cmocka\nDescription: cmocka\nVersion: 1.1\nCflags: -isystem "%s"\nLibs: "%s"\n' \
            "$source/include" "$dir/libcmocka.a" >"$dir/cmocka.pc"
    fi
    header_packages "$triplet"
}
