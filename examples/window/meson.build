if windows
  window_system = [cc.find_library('user32'), cc.find_library('gdi32')]
  has_window = true
else
  window_system = dependency('sdl2', required: get_option('sdl2'), include_type: 'system')
  has_window = window_system.found()
endif

if has_window
  window_dep = declare_dependency(
    link_with: static_library(
      'window',
      ['canvas.c', 'font.c', 'orbit_controls.c', windows ? 'window_win32.c' : 'window_sdl.c'],
      dependencies: [r3d_dep, window_system],
    ),
    dependencies: common_dep,
  )
endif
