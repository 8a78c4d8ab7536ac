find_package(OpenSSL 3.0 QUIET COMPONENTS SSL)
if(NOT OpenSSL_FOUND OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(NOTICE "Skipping the OpenSSL provider: it needs Linux and OpenSSL 3's headers (libssl-dev)")
  return()
endif()
find_package(Threads REQUIRED)
add_compile_definitions(_GNU_SOURCE)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gezi-provider MODULE ${sources})
target_include_directories(gezi-provider SYSTEM PRIVATE ${OPENSSL_INCLUDE_DIR})
target_link_libraries(gezi-provider PRIVATE gezi::static Threads::Threads)
# nodelete keeps the code of the handlers for fork and for a thread's end.
target_link_options(gezi-provider PRIVATE
  LINKER:-z,now LINKER:-z,nodelete LINKER:--exclude-libs,ALL LINKER:--gc-sections)
set_target_properties(gezi-provider PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(GLOB sources CONFIGURE_DEPENDS check/*.c)
add_executable(gezi-tls-check ${sources})
target_link_libraries(gezi-tls-check PRIVATE OpenSSL::SSL ${CMAKE_DL_LIBS})

add_executable(gezi-cold-start ../bench/tls/cold_start.c)
target_link_libraries(gezi-cold-start PRIVATE gezi::static)

include(config.cmake)
gezi_write_config(${PROJECT_BINARY_DIR}/gezi-provider.cnf ${PROJECT_BINARY_DIR}/gezi-provider.so)

set(modules ${CMAKE_INSTALL_LIBDIR}/ossl-modules)
install(TARGETS gezi-provider DESTINATION ${modules})
install(TARGETS gezi-tls-check)
# OpenSSL needs the module's full path, which is known only at installation.
install(CODE "
  include([[${CMAKE_CURRENT_SOURCE_DIR}/config.cmake]])
  get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
  get_filename_component(modules [[${modules}]] ABSOLUTE BASE_DIR \"\${prefix}\")
  gezi_write_config([[${CMAKE_CURRENT_BINARY_DIR}/gezi-provider.cnf]] \"\${modules}/gezi-provider.so\")")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gezi-provider.cnf DESTINATION ${CMAKE_INSTALL_DATADIR}/gezi)
