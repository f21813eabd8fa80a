# A CMake toolchain file for a PlayStation game on Kiln's runtime. PS1_CC may name the compiler.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR mipsel)
# Nothing links without the runtime's start-up code and linker script.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES PS1_CC)

# After the PATH come the places where PSn00bSDK looks for it.
find_program(PS1_CC
  NAMES mipsel-linux-gnu-gcc mipsel-none-elf-gcc mipsel-unknown-elf-gcc
  PATHS "$ENV{PSN00BSDK_LIBS}/../../bin" "C:/mipsel-none-elf/bin"
        "C:/Program Files/mipsel-none-elf/bin" "C:/Program Files (x86)/mipsel-none-elf/bin"
        /opt/mipsel-none-elf/bin /usr/local/mipsel-none-elf/bin /usr/mipsel-none-elf/bin)
if(NOT PS1_CC)
  message(FATAL_ERROR "No MIPS compiler was found. Put mipsel-none-elf-gcc on the PATH, install "
    "Debian's gcc-mipsel-linux-gnu, or name one with -DPS1_CC=FILE.")
endif()
set(CMAKE_C_COMPILER "${PS1_CC}")
set(CMAKE_ASM_COMPILER "${PS1_CC}")
set(CMAKE_EXECUTABLE_SUFFIX_C .elf)

set(Kiln_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "The folder of Kiln's CMake package")
