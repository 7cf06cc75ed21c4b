project('libwebp', 'c', version: '1.6.0', license: 'BSD-3-Clause', default_options: ['warning_level=0'])

# Each library uses the one before it. Their vector code is what the compiler's default target has,
# such as SSE2 or NEON.
folders = {
  'sharpyuv': ['sharpyuv'],
  'webp': ['src/dec', 'src/dsp', 'src/enc', 'src/utils'],
  'webpmux': ['src/mux'],
}
below = meson.get_compiler('c').find_library('m', required: false)
foreach name : ['sharpyuv', 'webp', 'webpmux']
  sources = []
  foreach folder : folders[name]
    foreach word : import('fs').read(folder / 'Makefile.am').split()
      sources += word.endswith('.c') ? [folder / word] : []
    endforeach
  endforeach
  archive = static_library(name, sources, dependencies: below, install: true)
  import('pkgconfig').generate(archive, name: 'lib' + name, description: 'Part of the WebP codec')
  below = declare_dependency(link_with: archive, include_directories: 'src', dependencies: below)
  meson.override_dependency('lib' + name, below)
endforeach

foreach name : ['decode', 'encode', 'mux', 'mux_types', 'types']
  install_headers('src/webp' / name + '.h', subdir: 'webp')
endforeach
