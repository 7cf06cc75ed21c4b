# shellcheck shell=bash
# Stands in for dependencies that cannot be had without a network. Source it from bash.

# separate_iconv FOLDER: makes a libiconv.a there, with its header.
separate_iconv() {
    local sources=${BASH_SOURCE[0]%/*}/iconv
    mkdir "$1"
    cp "$sources/iconv.h" "$1"
    cc -c -fPIC -o "$1/iconv.o" "$sources/iconv.c"
    ar rc "$1/libiconv.a" "$1/iconv.o"
}

# unpacked_wrap SUBPROJECTS WRAP PACKAGE...: fills the folder into which the wrap would download.
# As the real one does, it builds and installs a static library for each pkg-config package; but of
# the objects in the system's archive. A package uses those before it.
unpacked_wrap() {
    local folder package name objects
    folder=$1/$(sed -n 's/^directory = //p' "$1/$2.wrap")
    mkdir "$folder"
    printf "project('%s', 'c')\nbelow = []\n" "$2" >"$folder/meson.build"
    for package in "${@:3}"; do
        # Before 1.3, libwebp has no libsharpyuv.
        if [[ $package == libsharpyuv ]] && ! pkg-config --exists "$package"; then continue; fi
        name=${package#lib}
        mkdir "$folder/$name"
        (cd "$folder/$name" && ar x "$(cc -print-file-name="lib$name.a")")
        objects=$(cd "$folder" && printf "'%s', " "$name"/*.o)
        cat >>"$folder/meson.build" <<END
archive = static_library('$name', objects: [$objects], dependencies: below, install: true)
import('pkgconfig').generate(archive, name: '$package', version: '1')
below = declare_dependency(link_with: archive, dependencies: below)
meson.override_dependency('$package', below)
END
    done
}
