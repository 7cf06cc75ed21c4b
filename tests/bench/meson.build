if windows
  subdir('windows')
else
  subdir('frame')
  subdir('pick')
  subdir('svg')
endif
