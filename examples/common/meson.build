common_sources = ['egl_surface.c', 'offscreen_gles.c', 'program.c', 'screenshot.c', 'values.c']
common_sources += windows ? 'thread_windows.c' : 'thread_posix.c'
common_dep = declare_dependency(
  link_with: static_library('common', common_sources, dependencies: examples_dep),
  dependencies: [examples_dep, windows ? [] : cc.find_library('dl', required: false)],
)
# MinGW then starts a program at wmain, and it needs none of MinGW's DLLs.
program_link_args = windows and not msvc ? ['-municode', '-static'] : []
