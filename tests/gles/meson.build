glesv2 = dependency('glesv2', required: false, include_type: 'system')
if not (tests_gles and glesv2.found())
  subdir_done()
endif

spy_dep = declare_dependency(
  link_with: [shapes, static_library('spy', 'spy.c', dependencies: [conformance_dep, common_dep, glesv2])],
  dependencies: [conformance_dep, common_dep, glesv2],
)
here = meson.current_build_dir()
# Mesa keeps memory until the process ends. A counting allocator finds the backend's own leaks.
env = gles_env + {'ASAN_OPTIONS': 'detect_leaks=0'}
test('gles', executable('test_gles', 'test_gles.c', dependencies: spy_dep), env: env, workdir: here, suite: 'script', timeout: 300)

program = executable('test_gles_render', 'test_render.c', dependencies: [common_dep, tools_dep])
test('render_gles', program, args: r3d_render, env: env, workdir: here, suite: 'script', timeout: 120)

program = executable('test_gles_conformance', 'test_conformance.c', dependencies: spy_dep)
foreach context : ['full', 'mediump', 'least']
  env += {'MESA_GLES_VERSION_OVERRIDE': '2.0'}
  test('conformance-gles-' + context, program, args: context, env: env, workdir: here, suite: 'script', timeout: 300)
endforeach
