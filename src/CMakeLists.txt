file(GLOB sources CONFIGURE_DEPENDS api/*.c base/*.c curve/*.c hash/*.c lattice/*.c ring/*.c schemes/*/*.c)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(FILTER sources EXCLUDE REGEX "_linux\\.c$")
endif()

set(x86_backends OFF)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_SIZEOF_VOID_P EQUAL 8
   AND NOT GEZI_SMALL AND NOT GEZI_PORTABLE)
  set(x86_backends ON)
  enable_language(ASM)
  file(GLOB dispatch CONFIGURE_DEPENDS dispatch/*.c)
  file(GLOB avx2 CONFIGURE_DEPENDS arch/avx2/*.[cS])
  file(GLOB avx512 CONFIGURE_DEPENDS arch/avx512/*.[cS])
  set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512vl -mavx512bw -mavx512dq -mavx512vbmi
      -mavx512vbmi2 -mavx512ifma)
  set_source_files_properties(${avx2} PROPERTIES COMPILE_OPTIONS "${avx2_flags}")
  set_source_files_properties(${avx512} PROPERTIES COMPILE_OPTIONS "${avx512_flags}")
  set_property(SOURCE arch/avx2/sha256.c APPEND PROPERTY COMPILE_OPTIONS -msha)
  set_property(SOURCE arch/avx2/curve25519.c arch/avx2/sm2.c APPEND PROPERTY COMPILE_OPTIONS -madx)
  list(APPEND sources ${dispatch} ${avx2} ${avx512})
endif()

set(aarch64 OFF)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$" AND CMAKE_SYSTEM_NAME STREQUAL "Linux"
   AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND NOT GEZI_SMALL AND NOT GEZI_PORTABLE)
  set(aarch64 ON)
  enable_language(ASM)
  file(GLOB kernels CONFIGURE_DEPENDS arch/aarch64/*.[cS])
  list(APPEND sources ${kernels})
  set_property(SOURCE arch/aarch64/sha256.c PROPERTY COMPILE_OPTIONS -march=armv8-a+crypto)
  set_property(SOURCE arch/aarch64/sha512.c PROPERTY COMPILE_OPTIONS -march=armv8.2-a+sha3)
  set_property(SOURCE arch/aarch64/sm3.c PROPERTY COMPILE_OPTIONS -march=armv8.2-a+sm4)
  add_compile_options(-mbranch-protection=standard -ffixed-x18)
endif()

set(cortex_m4 OFF)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "cortex-m4" AND NOT GEZI_PORTABLE)
  set(cortex_m4 ON)
  enable_language(ASM)
  file(GLOB kernels CONFIGURE_DEPENDS arch/cortex_m4/*.[cS])
  list(APPEND sources ${kernels})
endif()

set(riscv OFF)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^riscv" AND NOT GEZI_PORTABLE)
  set(riscv ON)
  enable_language(ASM)
  file(GLOB kernels CONFIGURE_DEPENDS arch/riscv/*.[cS])
  list(APPEND sources ${kernels})
endif()

# What code needs to include the private headers: the library itself, and its tests.
add_library(gezi_internal INTERFACE)
target_include_directories(gezi_internal INTERFACE . ../include)
target_compile_definitions(gezi_internal INTERFACE
  GEZI_SMALL=$<BOOL:${GEZI_SMALL}> GEZI_X86_BACKENDS=$<BOOL:${x86_backends}>
  GEZI_CORTEX_M4=$<BOOL:${cortex_m4}> GEZI_RISCV=$<BOOL:${riscv}> GEZI_AARCH64=$<BOOL:${aarch64}>
  $<$<BOOL:${GEZI_TAINT}>:GEZI_TAINT_${GEZI_TAINT}>)

add_library(gezi_objects OBJECT ${sources})
target_link_libraries(gezi_objects PRIVATE gezi_internal)
set_target_properties(gezi_objects PROPERTIES C_VISIBILITY_PRESET hidden)
# Lazy binding would save the vector registers, secrets and all, far down the stack: hence no PLT.
target_compile_options(gezi_objects PRIVATE
  "$<$<COMPILE_LANGUAGE:C>:-fno-plt;-ffunction-sections;-fdata-sections;-Wconversion>")

# The stack limit and the depth of wiping hold only for optimized code, so Debug builds get it too.
target_compile_options(gezi_objects PRIVATE $<$<NOT:$<CONFIG:MinSizeRel>>:-O2>)

add_library(gezi_static STATIC $<TARGET_OBJECTS:gezi_objects>)
add_library(gezi::static ALIAS gezi_static)
set(kinds static)
if(hosted)
  add_library(gezi_shared SHARED $<TARGET_OBJECTS:gezi_objects>)
  add_library(gezi::gezi ALIAS gezi_shared)
  target_link_options(gezi_shared PRIVATE LINKER:-z,now LINKER:-Bsymbolic-functions)
  set_target_properties(gezi_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 EXPORT_NAME gezi)
  list(APPEND kinds shared)
endif()
set_target_properties(gezi_static PROPERTIES EXPORT_NAME static)
foreach(kind ${kinds})
  set_target_properties(gezi_${kind} PROPERTIES OUTPUT_NAME gezi
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(gezi_${kind} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
