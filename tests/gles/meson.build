glesv2 = dependency('glesv2', required: false, include_type: 'system')
if not (tests_gles and glesv2.found())
  subdir_done()
endif

spy_dep = declare_dependency(
  link_with: [shapes, static_library('spy', 'spy.c', dependencies: [conformance_dep, common_dep, glesv2])],
  dependencies: [conformance_dep, common_dep, glesv2],
)
here = meson.current_build_dir()
test('gles', executable('test_gles', 'test_gles.c', dependencies: spy_dep), env: gles_env, workdir: here, suite: 'script', timeout: 300)

program = executable('test_gles_conformance', 'test_conformance.c', dependencies: spy_dep)
foreach context : ['full', 'mediump', 'least']
  env = gles_env + {'MESA_GLES_VERSION_OVERRIDE': '2.0'}
  test('conformance-gles-' + context, program, args: context, env: env, workdir: here, suite: 'script', timeout: 300)
endforeach
