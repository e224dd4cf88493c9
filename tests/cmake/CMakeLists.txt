# A user's project, which CI builds against an installed xrast.
cmake_minimum_required(VERSION 3.13)
project(triangle C)
find_package(xrast 0.2 REQUIRED)

add_executable(triangle-shared ../../docs/examples/triangle.c)
target_link_libraries(triangle-shared xrast::xrast)

add_executable(triangle-static ../../docs/examples/triangle.c)
target_link_libraries(triangle-static xrast::static)
