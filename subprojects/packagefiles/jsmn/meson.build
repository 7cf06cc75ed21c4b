# jsmn is one header, and has no meson build of its own.
project('jsmn', 'c')
jsmn_dep = declare_dependency(include_directories: include_directories('.'))
