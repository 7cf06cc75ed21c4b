# Examples see only the public headers, through r3d_dep.
examples_dep = declare_dependency(include_directories: include_directories('.'), dependencies: r3d_dep)
foreach folder : ['common', 'window', 'programs', 'configurator', 'cube', 'previewer', 'terminal'] + (windows ? ['win32'] : [])
  subdir(folder)
endforeach
