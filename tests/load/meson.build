load_dep = declare_dependency(
  link_with: static_library('load_support', 'meshes.c', 'packages.c', 'zip.c', '../tools/scratch.c', c_args: library_args, dependencies: [test_dep, stb]),
  compile_args: library_args,
  dependencies: test_dep,
)
here = meson.current_build_dir()

# Few machines have a locale with a decimal comma installed, so one is compiled here.
locale = []
localedef = find_program('localedef', required: false)
if not windows and localedef.found() and import('fs').is_file('/usr/share/i18n/locales/de_DE')
  locale = custom_target(output: 'de_DE', command: [localedef, '-i', 'de_DE', '-f', 'ISO-8859-1', '@OUTPUT@'], build_by_default: true)
endif

foreach name : [
  '3mf',
  '3mf_looks',
  'cases',
  'cloud',
  'files',
  'finding',
  'format_table',
  'formats',
  'gltf',
  'hdr',
  'images',
  'limits',
  'masks',
  'materials',
  'mesh',
  'obj',
  'ply',
  'polygons',
  'reduction',
  'specks',
  'textures',
  'twins',
]
  program = executable('test_' + name, 'test_' + name + '.c', dependencies: [load_dep, stb])
  test('load_' + name, program, workdir: here, env: {'LOCPATH': here}, depends: locale, timeout: 60)
endforeach

# The last of those calls r3d_load.
if not meson.is_cross_build() and find_program('nm', required: false).found()
  hello = executable('hello', meson.project_source_root() / 'examples/hello.c', dependencies: r3d_dep)
  test('links_only_obj', find_program('links-only-obj'), args: [hello, program], suite: 'script')
endif
