# The toolchain for bare metal on a Cortex-M4.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR cortex-m4)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

set(GEZI_FLOAT_ABI hard CACHE STRING "hard, or soft for a part without an FPU")
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m4 -mthumb -mfloat-abi=${GEZI_FLOAT_ABI}")
set(CMAKE_ASM_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})
