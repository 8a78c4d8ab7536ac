# The toolchain for bare metal on RISC-V, with picolibc.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR riscv)
set(CMAKE_C_COMPILER riscv64-unknown-elf-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

set(GEZI_MARCH rv32imac CACHE STRING "The -march; _zbb and _zve64x_zvl128b bring their kernels")
set(abi ilp32)
if(GEZI_MARCH MATCHES "^rv64")
  set(abi lp64)
endif()
set(CMAKE_C_FLAGS_INIT "-march=${GEZI_MARCH} -mabi=${abi} -mcmodel=medany --specs=picolibc.specs")
set(CMAKE_ASM_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})
