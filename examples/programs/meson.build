# From flags to a scene. Benchmarks and tests use this part too.
flags_library = static_library(
  'flags',
  ['flags.c', 'look.c', 'model.c', 'model_scene.c'],
  # A row of the table of flags gives only the fields that it needs.
  c_args: cc.get_supported_arguments('-Wno-missing-field-initializers'),
  dependencies: common_dep,
)
flags_dep = declare_dependency(link_with: flags_library, dependencies: common_dep)

r3d_render = executable(
  'r3d-render',
  'render/blank.c',
  'render/budget.c',
  'render/draft.c',
  'render/draft_queue.c',
  'render/guard.c',
  'render/load.c',
  'render/main.c',
  'render/names.c',
  'render/output.c',
  'render/pictures.c',
  'render/print.c',
  windows ? 'render/system_windows.c' : 'render/system_posix.c',
  'render/usage.c',
  'render/wanted.c',
  dependencies: flags_dep,
  # wsetargv expands wildcards.
  link_args: program_link_args + (msvc ? ['wsetargv.obj'] : []),
  install: true,
)

if has_window
  r3d_view = executable(
    'r3d-view',
    'view/aids.c',
    'view/commands.c',
    'view/load_thread.c',
    'view/main.c',
    'view/paint.c',
    'view/panel.c',
    'view/parts.c',
    'view/section.c',
    dependencies: [flags_dep, window_dep],
    link_args: program_link_args + (msvc ? ['/entry:wmainCRTStartup'] : []),
    win_subsystem: 'windows',
    install: true,
  )
endif

if not windows
  subdir('render')
endif
