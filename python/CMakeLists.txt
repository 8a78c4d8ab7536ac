enable_language(CXX)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_native NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_native PRIVATE gezi::static)
target_link_options(_native PRIVATE $<$<BOOL:${elf}>:LINKER:--exclude-libs,ALL> ${bind_now})
install(TARGETS _native DESTINATION gezi)
