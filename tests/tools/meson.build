tools_dep = declare_dependency(
  link_with: static_library('tools_support', 'command.c', 'readers.c', 'scratch.c', dependencies: [test_dep, stb]),
  dependencies: test_dep,
)
here = meson.current_build_dir()

foreach name : ['encode', 'output', 'png']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: tools_dep), workdir: here)
endforeach

# The names to wrap are glibc's.
if cc.get_define('__GLIBC__', prefix: '#include <stdio.h>') != ''
  wraps = '-Wl,--wrap=open64,--wrap=linkat,--wrap=write'
  program = executable('test_signals', 'test_signals.c', dependencies: tools_dep, link_args: wraps)
  test('signals', program, workdir: here, timeout: 120)
endif

# Where libdeflate is in the library, stb's compressor is linked in before it and tested too.
if deflate.found()
  png_stb = files(meson.project_source_root() / 'lib/image/zlib_stb.c')
  test('png_stb', executable('test_png_stb', 'test_png.c', png_stb, dependencies: [tools_dep, stb]), workdir: here)
endif

if 'avx512' in instruction_sets and not windows
  test(
    'mask_spill',
    find_program('mask-spill'),
    args: cc.cmd_array() + instruction_sets['avx512'],
    suite: 'script',
    timeout: 120,
  )
endif

if examples
  foreach name : ['render_batch', 'render_blank', 'render_files', 'render_flags', 'render_formats', 'render_guard', 'render_light', 'render_textures']
    program = executable('test_' + name, 'test_' + name + '.c', dependencies: tools_dep)
    slow = name in ['render_files', 'render_light'] ? ['slow'] : []
    test(name, program, args: r3d_render, workdir: here, suite: slow, timeout: 60)
  endforeach
  if not meson.is_cross_build()
    program = executable('test_render_samples', 'test_render_samples.c', c_args: library_args, dependencies: tools_dep)
    test('render_samples', program, args: r3d_render, workdir: here, suite: ['script', 'slow'], timeout: 300)
    test('manual', find_program('manual.py'), args: [r3d_render] + (has_window ? [r3d_view] : []), suite: 'script')
  endif
  if is_variable('hello')
    test('links_no_encoder', find_program('links-no-encoder'), args: [hello, r3d_render], suite: 'script')
  endif
  if not msvc
    test('exact_libm', find_program('exact-libm'), args: [r3d, flags_library], suite: 'script')
  endif
  executable('picture-hash', 'picture_hash.c', dependencies: flags_dep)
endif
