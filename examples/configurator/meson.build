shoe = custom_target(
  input: 'shoe.py',
  output: 'shoe.c',
  depend_files: 'modelling.py',
  command: [find_program('python3'), '@INPUT@', '@OUTPUT@'],
)
r3d_configurator = executable(
  'r3d-configurator',
  ['main.c', 'product.c', 'shoes.c', shoe] + (has_window ? ['product_panel.c', 'shoes_panel.c', 'ui.c', 'widgets.c'] : []),
  c_args: has_window ? [] : ['-DNO_WINDOW'],
  dependencies: has_window ? window_dep : common_dep,
  link_args: program_link_args,
)
