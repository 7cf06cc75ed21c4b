# A project that embeds r3d links it in, and installs none of it.
if meson.is_subproject()
  subdir_done()
endif

install_subdir(meson.project_source_root() / 'include/r3d', install_dir: get_option('includedir'))

# Only an app that calls r3d_tiff_decoder is to depend on libtiff, only one that reads glTF on
# meshoptimizer, only one that reads 3MF on libzip and expat, and only one that writes animations on
# libwebpmux, also where the linker's default is to keep every library that it is given.
as_needed = ['-Wl,--push-state,--as-needed', '-Wl,--pop-state']
as_needed = cc.has_multi_link_arguments(as_needed) ? as_needed : []
seldom_needed = (tiff.found() ? ['tiff'] : []) + (meshopt.found() ? ['meshoptimizer'] : [])
seldom_needed += webpmux.found() ? ['webpmux'] : []
seldom_needed += reads_3mf ? ['zip', 'expat'] : []
seldom_flags = []
foreach name : seldom_needed
  seldom_flags += '-l' + name
endforeach
if seldom_flags != [] and as_needed != []
  seldom_flags = [as_needed[0]] + seldom_flags + [as_needed[1]]
endif
needed_deps = []
seldom_folders = []
foreach dep : library_deps
  if dep.type_name() == 'library' or dep.name() not in ['libtiff-4', 'libwebpmux', 'libzip', 'expat']
    needed_deps += dep
  elif dep.type_name() == 'pkgconfig'
    folder = dep.get_variable(pkgconfig: 'libdir', default_value: '')
    seldom_folders += folder != '' ? ['-L' + folder] : []
  endif
endforeach

# The library is static, so what it needs is listed for every link. Handing meson the target itself
# would also require stb, of which only headers were used.
import('pkgconfig').generate(
  name: 'r3d',
  description: 'Draws 3D models with no GPU',
  libraries: ['-L${libdir}', '-lr3d'] + needed_deps + seldom_folders + seldom_flags,
)

cmake_config = configuration_data()
cmake_config.set('ARCHIVE', import('fs').name(r3d.full_path()))
cmake_config.set('LIBDIR', get_option('prefix') / get_option('libdir'))
cmake_config.set('INCLUDEDIR', get_option('prefix') / get_option('includedir'))
optional_libraries = []
foreach dep : needed_deps
  if dep.found() and dep.type_name() not in ['library', 'internal'] and dep.name().startswith('lib')
    optional_libraries += dep.name().substring(3)
  endif
endforeach
cmake_config.set('OPTIONAL_LIBRARIES', ' '.join(optional_libraries + seldom_needed))
cmake_config.set('SELDOM_NEEDED', ';'.join(seldom_needed))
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
