# A project that embeds r3d links it in, and installs none of it.
if meson.is_subproject()
  subdir_done()
endif

install_subdir(meson.project_source_root() / 'include/r3d', install_dir: get_option('includedir'))

# The libraries beyond the system's own, by the linker's names. Only an app that calls
# r3d_tiff_decoder is to depend on libtiff, only one that reads glTF on meshoptimizer, only one that
# reads 3MF on libzip and expat, and only one that writes animations on libwebpmux. These are linked
# first, because they may use the others.
seldom = {'tiff': tiff, 'meshoptimizer': meshopt, 'webpmux': webpmux}
seldom += reads_3mf ? {'zip': libzip, 'expat': expat} : {}
always = {'deflate': deflate, 'jpeg': jpeg, 'webp': webp}
always += iconv.type_name() != 'builtin' ? {'iconv': iconv} : {}

names = {'seldom': [], 'always': []}
# What came from a wrap is installed beside r3d. The rest stays in `folders`.
wrapped = []
folders = []
foreach group, deps : {'seldom': seldom, 'always': always}
  foreach name, dep : deps
    if not dep.found()
      continue
    endif
    names += {group: names[group] + name}
    candidates = []
    if dep.type_name() == 'internal'
      wrapped += name
    elif dep.type_name() == 'pkgconfig'
      candidates += dep.get_variable(pkgconfig: 'libdir', default_value: '')
    else
      foreach flag : get_option('c_link_args')
        candidates += flag.startswith('-L') ? [flag.substring(2)] : []
      endforeach
    endif
    foreach folder : candidates
      folders += folder != '' and folder not in folders ? [folder] : []
    endforeach
  endforeach
endforeach

# Some linkers' default is to keep every library that they are given.
as_needed = ['-Wl,--push-state,--as-needed', '-Wl,--pop-state']
as_needed = names['seldom'] != [] and cc.has_multi_link_arguments(as_needed) ? as_needed : []

libraries = ['-L${libdir}', '-lr3d']
foreach folder : folders
  libraries += '-L' + folder.replace(' ', '\\ ')
endforeach
libraries += as_needed != [] ? [as_needed[0]] : []
foreach name : names['seldom']
  libraries += '-l' + name
endforeach
libraries += as_needed != [] ? [as_needed[1]] : []
foreach name : names['always']
  libraries += always[name]
endforeach
foreach dep : library_deps
  libraries += dep.type_name() == 'library' ? [dep] : []
endforeach
libraries += windows ? [] : [dependency('threads')]

# The library is static, so what it needs is listed for every link. Handing meson the target itself
# would also require stb, of which only headers were used.
import('pkgconfig').generate(
  name: 'r3d',
  description: 'Draws 3D models with no GPU',
  libraries: libraries,
)

cmake_config = configuration_data()
cmake_config.set('ARCHIVE', import('fs').name(r3d.full_path()))
cmake_config.set('LIBDIR', get_option('prefix') / get_option('libdir'))
cmake_config.set('INCLUDEDIR', get_option('prefix') / get_option('includedir'))
cmake_config.set('SELDOM', ' '.join(names['seldom']))
cmake_config.set('ALWAYS', ' '.join(names['always']))
cmake_config.set('WRAPPED', ';'.join(wrapped))
cmake_config.set('FOLDERS', ';'.join(folders).replace('\\', '/'))
cmake_config.set('SELDOM_FLAGS', as_needed != [] ? ';LIBRARY;'.join(as_needed) : 'LIBRARY')
cmake_config.set('SYSTEM_LIBRARIES', windows ? 'gdi32;user32;d2d1' : 'm;Threads::Threads')

cmake_folder = get_option('libdir') / 'cmake/r3d'
configure_file(
  input: 'r3dConfig.cmake.in',
  output: 'r3dConfig.cmake',
  configuration: cmake_config,
  install_dir: cmake_folder,
)
configure_file(
  input: 'r3dConfigVersion.cmake.in',
  output: 'r3dConfigVersion.cmake',
  configuration: {'VERSION': meson.project_version()},
  install_dir: cmake_folder,
)
