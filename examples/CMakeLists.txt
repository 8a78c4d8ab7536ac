# Also a project of its own, to show how to use an installed Gezi.
cmake_minimum_required(VERSION 3.21)
project(gezi_examples C)

if(NOT TARGET gezi::gezi)
  find_package(gezi REQUIRED)
endif()

add_executable(kem kem.c)
target_link_libraries(kem PRIVATE gezi::gezi) # or gezi::static
