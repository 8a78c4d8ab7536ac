find_package(Threads REQUIRED)

# A test's objects are kept apart from the platform's, so that bare metal can link them too.
function(add_c_test name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}*.c)
  add_library(${name}_objects STATIC ${sources} ${ARGN})
  target_link_libraries(${name}_objects PUBLIC gezi_internal)
  target_compile_definitions(${name}_objects PUBLIC _GNU_SOURCE)
  add_executable(${name} hosted.c)
  target_link_libraries(${name} PRIVATE ${name}_objects gezi::static Threads::Threads)
endfunction()

add_c_test(api)
add_c_test(driver)
add_c_test(kernels)
add_c_test(schedule)
add_c_test(stack secrets.c secrets_ring.c secrets_sig.c)
add_c_test(taint secrets.c secrets_ring.c secrets_sig.c)
