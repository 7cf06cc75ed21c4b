install_data('r3d-mime.xml', install_dir: get_option('datadir') / 'mime/packages')
install_man('r3d-render.1')
installed_render = get_option('prefix') / get_option('bindir') / 'r3d-render'
configure_file(
  input: 'r3d.thumbnailer.in',
  output: 'r3d.thumbnailer',
  # A command is split into words as by a shell.
  configuration: {
    'PROGRAM': installed_render,
    'COMMAND': installed_render.contains(' ') ? '"@0@"'.format(installed_render) : installed_render,
  },
  install_dir: get_option('datadir') / 'thumbnailers',
)
if host_machine.system() != 'darwin'
  if not installed_render.startswith('/usr/')
    summary('GNOME', 'none from this prefix, as its sandbox sees only /usr and /usr/local', section: 'Thumbnails')
  endif
  meson.add_install_script(
    meson.project_source_root() / 'lib/packaging/register-thumbnailer',
    installed_render,
    get_option('prefix') / get_option('datadir'),
  )
endif
