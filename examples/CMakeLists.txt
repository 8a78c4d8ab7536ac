# Also a project of its own, to show how to use an installed Gezi.
cmake_minimum_required(VERSION 3.21)
project(gezi_examples C)

if(NOT TARGET gezi::gezi)
  find_package(gezi REQUIRED)
endif()

foreach(example kem ring)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE gezi::gezi) # or gezi::static
endforeach()
