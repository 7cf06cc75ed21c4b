# From flags to a scene. Benchmarks and tests use this part too.
render_flags_dep = declare_dependency(
  link_with: static_library('render_flags', 'names.c', 'options.c', 'stage.c', 'values.c', dependencies: r3d_dep),
  include_directories: include_directories('.'),
  dependencies: r3d_dep,
)

render_sources = files('blank.c', 'budget.c', 'canvas.c', 'guard.c', 'help.c', 'main.c', 'model.c', 'print.c')
render_sources += windows ? files('system_windows.c') : files('system_posix.c')
# These start the program at wmain, with wildcards expanded.
windows_link_args = msvc ? ['wsetargv.obj'] : ['-municode', '-static']
r3d_render = executable(
  'r3d-render',
  render_sources,
  dependencies: render_flags_dep,
  link_args: windows ? windows_link_args : [],
  install: true,
)

if not windows
  install_man('r3d-render.1')
  configure_file(
    input: 'r3d.thumbnailer.in',
    output: 'r3d.thumbnailer',
    configuration: {'PROGRAM': get_option('prefix') / get_option('bindir') / 'r3d-render'},
    install_dir: get_option('datadir') / 'thumbnailers',
  )
endif
