# What the target can use: `backend` names its assembly, if any, and `entropy` its random source.
include(CheckCSourceCompiles)

if(MSVC OR NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
  message(FATAL_ERROR "Gezi needs the C extensions of gcc or clang. On Windows, use MinGW-w64.")
endif()

set(hosted ON)
set(system_libraries "")
if(CMAKE_SYSTEM_NAME STREQUAL "Generic")
  set(hosted OFF)
  set(entropy "")
elseif(CMAKE_SYSTEM_NAME MATCHES "^(Linux|Android)$")
  set(entropy linux)
elseif(WIN32)
  set(entropy windows)
  set(system_libraries bcrypt)
else()
  set(entropy posix)
endif()

set(backend portable)
if(GEZI_PORTABLE)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT GEZI_SMALL)
  set(backend x86)
  set(needs "__x86_64__ && __LP64__ && __linux__")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)" AND NOT GEZI_SMALL)
  set(backend aarch64)
  set(needs "__aarch64__ && __ARM_NEON && __LP64__ && __linux__")
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "cortex-m4")
  set(backend cortex_m4)
  set(needs "__thumb2__ && __ARM_FEATURE_DSP")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^riscv" AND (entropy STREQUAL "linux" OR NOT hosted))
  set(backend riscv)
  set(needs "__riscv_mul && !__riscv_32e")
endif()

# The processor's name does not settle the ABI, so the compiler is asked, with the user's flags.
function(gezi_confirm_backend)
  string(SHA1 flags_id "${backend} ${CMAKE_C_FLAGS}")
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY) # bare metal may be unable to link
  check_c_source_compiles("
    #if !(${needs} && __ELF__ && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
    #error
    #endif
    int main(void) { return 0; }" GEZI_ASSEMBLY_FITS_${flags_id})
  if(NOT GEZI_ASSEMBLY_FITS_${flags_id})
    set(backend portable PARENT_SCOPE)
  endif()
endfunction()

if(NOT backend STREQUAL "portable")
  gezi_confirm_backend()
endif()
message(STATUS "Gezi's kernels: ${backend}")

# Lazy binding would save the vector registers, secrets and all, far down the stack.
set(bind_now "")
set(elf OFF)
if(APPLE)
  set(bind_now LINKER:-bind_at_load)
elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  set(elf ON)
  set(bind_now LINKER:-z,now)
endif()
