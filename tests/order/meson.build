painter_dep = declare_dependency(
  link_with: static_library('painter', 'painter.c', dependencies: conformance_dep),
  dependencies: conformance_dep,
)
foreach name : ['adapt', 'drawing', 'lines', 'order', 'svg', 'translucency']
  program = executable(name + '_test', name + '_test.c', dependencies: painter_dep)
  test(name, program, suite: ['order'] + (name in ['adapt', 'order'] ? ['slow'] : []), timeout: 300)
endforeach

conformance_test = executable('conformance_test', 'conformance_test.c', dependencies: painter_dep)
foreach subjects : ['aliased', 'anti-aliased', 'lowered']
  slow = subjects == 'aliased' ? [] : ['slow']
  test('conformance-' + subjects, conformance_test, args: subjects, suite: ['order'] + slow, timeout: 300)
endforeach

rsvg = find_program('rsvg-convert', required: false, native: true)
if rsvg.found() and not meson.is_cross_build()
  rsvg_test = executable('rsvg_test', 'rsvg_test.c', dependencies: [conformance_dep, stb])
  # As a script it stays out of qemu, which can hang when a program with threads forks.
  test('svg-viewer', rsvg_test, args: rsvg.full_path(), suite: ['order', 'script', 'slow'], timeout: 300)
endif

# A triangle that faces the eye comes out as rows of one character.
if examples and not windows and not meson.is_cross_build()
  script = 'printf "v -1 0 1\\nv 1 0 -1\\nv 0 2 0\\nf 1 2 3\\n" >terminal.obj && "$0" terminal.obj | grep -E "^ +([^ ])\\1{20,} +$"'
  test('terminal', find_program('sh'), args: ['-c', script, terminal], suite: ['order', 'script'])
endif
