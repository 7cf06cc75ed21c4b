install_data('r3d-mime.xml', install_dir: get_option('datadir') / 'mime/packages')
install_man('r3d-render.1')
configure_file(
  input: 'r3d.thumbnailer.in',
  output: 'r3d.thumbnailer',
  configuration: {'PROGRAM': get_option('prefix') / get_option('bindir') / 'r3d-render'},
  install_dir: get_option('datadir') / 'thumbnailers',
)
