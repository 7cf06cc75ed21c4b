cmake_minimum_required(VERSION 3.16)
project(app C)
# As the first release's manual has it.
find_package(r3d 0.1 REQUIRED)
add_executable(app hello.c)
target_link_libraries(app PRIVATE r3d::r3d)
add_executable(features features.c)
target_link_libraries(features PRIVATE r3d::r3d)
