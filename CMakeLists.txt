cmake_minimum_required(VERSION 3.21)

file(STRINGS include/gezi/common.h version_line REGEX "^#define GEZI_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(gezi VERSION ${version} LANGUAGES C
        DESCRIPTION "Lattice and elliptic-curve public-key cryptography")

option(GEZI_SMALL "The profile for little memory: portable C that buffers nothing" OFF)
option(GEZI_PORTABLE "Leave out the processor-specific back ends" OFF)
option(GEZI_TESTS "Build the C tests" OFF)
option(GEZI_WERROR "Treat warnings as errors" OFF)
set(GEZI_TAINT "" CACHE STRING "Mark secrets for a constant-time check: VALGRIND or MSAN")
set(GEZI_PEERS "" CACHE PATH "The folder of the benchmark's peers, to build the benchmark")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${GEZI_WERROR}>:-Werror>
                    "$<$<COMPILE_LANGUAGE:C>:-Wshadow;-Wstrict-prototypes;-Wmissing-prototypes>")

include(GNUInstallDirs)
add_subdirectory(src)

if(SKBUILD)
  add_subdirectory(python)
else()
  add_subdirectory(cli)
  include(cmake/install.cmake)
endif()
if(GEZI_TESTS)
  add_subdirectory(tests/c)
  add_subdirectory(examples)
endif()
if(GEZI_PEERS)
  add_subdirectory(bench)
endif()
