if windows
  window_system = [cc.find_library('user32'), cc.find_library('gdi32')]
  has_window = true
  fontconfig = dependency('', required: false)
else
  window_system = dependency('sdl2', required: get_option('sdl2'), include_type: 'system')
  has_window = window_system.found()
  fontconfig = dependency('fontconfig', required: get_option('fontconfig'), include_type: 'system')
endif

if has_window
  window_dep = declare_dependency(
    link_with: static_library(
      'window',
      ['canvas.c', 'canvas_backends.c', 'font.c', 'orbit_controls.c', 'side_panel.c', 'truetype.c'],
      windows ? ['system_font_windows.c', 'window_win32.c'] : ['system_font_posix.c', 'window_sdl.c'],
      c_args: fontconfig.found() ? ['-DHAVE_FONTCONFIG'] : [],
      dependencies: [common_dep, window_system, fontconfig, stb],
    ),
    dependencies: common_dep,
  )
endif
