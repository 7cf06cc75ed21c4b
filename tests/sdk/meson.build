props = static_library('props', 'props.c', dependencies: test_dep)
foreach name : ['changes', 'crowds', 'fit', 'nodes', 'orbit', 'pattern', 'pick', 'styles', 'update']
  program = executable(
    'test_' + name,
    'test_' + name + '.c',
    c_args: cc.get_supported_arguments('-Wno-missing-field-initializers'),
    link_with: props,
    dependencies: test_dep,
  )
  test(name, program)
endforeach

if examples
  # Under Wine the two scripts share a prefix, and each restarts its server.
  scripts = {'configurator': [r3d_configurator] + (has_window ? [r3d_cube] : [])}
  scripts += has_window ? {'viewer': [r3d_view]} : {}
  scripts += windows ? {} : {'previewer': [previewer]}
  foreach name, programs : meson.is_cross_build() and not windows ? {} : scripts
    paths = []
    foreach program : programs
      paths += program.full_path()
    endforeach
    # The viewer's one thread of its own loads files.
    only = name == 'viewer' and get_option('b_sanitize') == 'thread' ? {'ONLY': '_file'} : {}
    test(
      name,
      find_program(name + '.py'),
      args: paths,
      depends: programs,
      env: gles_env + only,
      workdir: meson.current_build_dir(),
      suite: ['script'] + (name == 'configurator' ? ['slow'] : []),
      is_parallel: not windows,
      timeout: 900,
    )
  endforeach
endif
