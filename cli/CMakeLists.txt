file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(gezi ${sources})
target_compile_definitions(gezi PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
find_package(Threads REQUIRED)
target_link_libraries(gezi PRIVATE gezi::static Threads::Threads)
# Lazy binding would leave a copy of the vector registers, and so of a key, on the stack.
target_link_options(gezi PRIVATE LINKER:-z,now)
set_target_properties(gezi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
