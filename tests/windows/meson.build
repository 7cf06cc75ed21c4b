# The spy needs the GNU linker, and the harness MinGW's declarations of Direct2D for C.
if msvc
  subdir_done()
endif

# The imported functions that each of these stands in for.
wraps = {}
foreach user, names : {
  'spy': [
    'CreateCompatibleDC', 'CreateDIBSection', 'DeleteDC', 'DeleteObject', 'ExtCreatePen', 'GdiGradientFill',
    'GetDC', 'MoveFileExW', 'Polygon', 'Polyline', 'ReleaseDC', 'ReplaceFileW', 'StretchDIBits', 'WriteFile',
  ],
  'long_paths': [
    'CreateFileW', 'DeleteFileW', 'FindFirstFileW', 'GetFileAttributesW', 'MoveFileExW', 'ReplaceFileW', '_wmkdir',
  ],
  'processors': [
    'GetActiveProcessorGroupCount', 'GetLogicalProcessorInformationEx', 'GetProcAddress', 'GetProcessAffinityMask',
    'GetProcessGroupAffinity', 'GetThreadGroupAffinity', 'QueryInformationJobObject', 'SetThreadGroupAffinity',
  ],
}
  wraps += {user: '-Wl,--wrap=__imp_' + ',--wrap=__imp_'.join(names)}
endforeach

harness_dep = declare_dependency(
  link_whole: static_library('harness', 'harness.c', 'spy.c', 'vtables.c', dependencies: test_dep),
  link_args: [wraps['spy'], '-Wl,--wrap=D2D1CreateFactory'],
  dependencies: [test_dep, cc.find_library('uuid')],
)

programs = {}
foreach name : ['conformance', 'guest', 'lifetime', 'pictures']
  source = 'test_' + name + '.c'
  programs += {name: executable('test_' + name, source, dependencies: [harness_dep, conformance_dep, stb])}
endforeach

test(
  'replace',
  executable('test_replace', 'test_replace.c', dependencies: [harness_dep, tools_dep]),
  suite: 'windows',
  workdir: meson.current_build_dir(),
)

program = executable('test_processors', 'test_processors.c', dependencies: test_dep, link_args: wraps['processors'])
test('processors', program, suite: 'windows')

if examples
  program = executable(
    'test_long_paths',
    'test_long_paths.c',
    meson.project_source_root() / 'examples/programs/render/system_windows.c',
    dependencies: tools_dep,
    link_args: wraps['long_paths'],
  )
  test('long_paths', program, args: r3d_render, suite: 'windows', workdir: meson.current_build_dir())
endif

# Those that read a window back need it to be on top, so they run alone.
test('pictures', programs['pictures'], suite: 'windows', timeout: 120)
test('guest', programs['guest'], suite: 'windows', timeout: 120, is_parallel: false)
program = executable('test_targets', 'test_targets.c', 'player.c', dependencies: harness_dep)
test('targets', program, suite: 'windows', timeout: 120, is_parallel: false)
foreach variant : ['GDI_NATIVE', 'GDI_RASTER', 'D2D_NATIVE', 'D2D_RASTER']
  name = variant.to_lower().replace('_', '-')
  test('conformance-' + name, programs['conformance'], args: name, suite: 'windows', timeout: 120)
  test('lifetime-' + name, programs['lifetime'], args: variant, suite: 'windows', timeout: 120, is_parallel: false)
endforeach

if examples and meson.is_cross_build()
  test(
    'example',
    find_program('test-example'),
    args: swap_example.full_path(),
    depends: swap_example,
    suite: ['windows', 'script'],
    is_parallel: false,
    timeout: 120,
  )
endif
