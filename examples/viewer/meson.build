if has_window
  r3d_view = executable(
    'r3d-view',
    ['flags.c', 'loader.c', 'main.c', 'paint.c'],
    dependencies: window_dep,
    link_args: msvc ? ['/entry:mainCRTStartup'] : [],
    win_subsystem: 'windows',
    install: true,
  )
endif
