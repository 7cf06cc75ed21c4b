if get_option('bench')
  subdir('bench')
endif
if get_option('fuzz')
  subdir('fuzz')
endif

wanted = get_option('tests').require('-DR3D_HAVE_JSMN' in library_args, error_message: 'the tests read glTF, and so need jsmn')
cmocka = dependency('cmocka', required: wanted.disable_auto_if(meson.is_subproject()))
if not cmocka.found()
  subdir_done()
endif

# Tests run in their build folder, and may include the library's private headers.
test_include = [private_include, include_directories('.')]
test_args = ['-DSOURCE_DIR="@0@"'.format(meson.project_source_root().replace('\\', '/'))]
test_args += cc.get_supported_arguments('-Wno-unused-parameter')
test_dep = declare_dependency(
  link_with: static_library(
    'support',
    'support/support.c',
    c_args: test_args,
    include_directories: test_include,
    dependencies: [r3d_dep, cmocka],
  ),
  compile_args: test_args,
  include_directories: test_include,
  dependencies: [r3d_dep, cmocka],
)

# Mesa has no annotations for ThreadSanitizer.
tests_gles = examples and not windows and not meson.is_cross_build() and get_option('b_sanitize') != 'thread'
gles_env = {'MESA_SHADER_CACHE_DIR': meson.project_build_root(), 'GLES': tests_gles.to_string()}

# The suite `slow` spends its time on the reference renderer, or on many files or frames that take the
# same paths. It is left out under qemu and ThreadSanitizer.
foreach folder : ['reference', 'conformance', 'core', 'load', 'order', 'sdk', 'tools', 'gles'] + (windows ? ['windows'] : [])
  subdir(folder)
endforeach
