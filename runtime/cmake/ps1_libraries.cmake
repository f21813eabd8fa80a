# Kiln::ps1-loaders and Kiln::ps1. Each is compiled only if something links it.

# Flags and lists of files are kept once, in toolchain.mk. This gives the words of the lines there that
# start with `pattern`, without folders or make's own punctuation and variables.
function(_kiln_ps1_words pattern result)
  file(READ "${KILN_HOME}runtime/ps1/toolchain.mk" text)
  string(REGEX REPLACE "\\\\\r?\n" " " text "${text}")
  string(REGEX MATCHALL "\n${pattern}[^\n]*" lines "${text}")
  string(REGEX REPLACE "[\n;]|(-I|-T )?\"[^\"]*\"|[a-z0-9/]+/,?|[A-Z][A-Z0-9]+_[A-Z_]+" " " line "${lines}")
  string(REGEX MATCHALL "-[^ \t\r]+|[a-z0-9_]+" words "${line}")
  set(${result} ${words} PARENT_SCOPE)
endfunction()

function(_kiln_ps1_library name)
  _kiln_ps1_words("PS1_TARGET :=" target)
  _kiln_ps1_words("PS1_OPTIMISE =" small)
  list(TRANSFORM ARGN PREPEND "${KILN_HOME}" OUTPUT_VARIABLE sources)
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
  target_compile_options(${name} PRIVATE ${target})
  target_include_directories(${name} PUBLIC "${KILN_HOME}")

  _kiln_ps1_words("PS1_FAST [:+]=" fast)
  _kiln_ps1_words("[^#\n]*-mno-memcpy" inline_copies)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    set(options ${small})
    if(stem IN_LIST fast)
      set(options -O2)
    endif()
    if(stem IN_LIST inline_copies)
      list(APPEND options -mno-memcpy)
    endif()
    set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS "${options}")
  endforeach()
endfunction()

# For a game on another SDK, which brings its own start-up code and memcpy().
function(_kiln_add_ps1_loaders)
  set(runtime cd file hardware memory scene sound_ram vram)
  set(formats adpcm archive checker crc32 iso9660 lz4 status tim vab vag writer)
  list(TRANSFORM runtime REPLACE ".+" "runtime/ps1/\\0.c")
  list(TRANSFORM formats REPLACE ".+" "formats/\\0.c")
  _kiln_ps1_library(kiln-ps1-loaders ${runtime} ${formats})
  add_library(Kiln::ps1-loaders ALIAS kiln-ps1-loaders)
endfunction()

function(_kiln_add_ps1_runtime)
  _kiln_ps1_words("PS1_FORMATS [:+]=" formats)
  list(TRANSFORM formats REPLACE ".+" "formats/\\0.c")
  cmake_path(GET KILN_HOME PARENT_PATH home)
  string(REGEX REPLACE "[][*?]" "[\\0]" literal_home "${home}")
  file(GLOB runtime RELATIVE "${home}" "${literal_home}/runtime/ps1/*.[cS]")
  list(REMOVE_ITEM runtime runtime/ps1/display.c)
  _kiln_ps1_library(kiln-ps1-library ${formats} ${runtime}
    runtime/common/builtins.c runtime/common/integers.c runtime/common/string.c)
  target_include_directories(kiln-ps1-library PUBLIC "${KILN_HOME}runtime/common/include")
  target_compile_definitions(kiln-ps1-library PUBLIC _LIBC_LIMITS_H_) # as in libc.mk

  # This one file is compiled with the game, to see where assets.h has the display buffers.
  set(display "${CMAKE_CURRENT_BINARY_DIR}/kiln_display.c")
  file(CONFIGURE OUTPUT "${display}" CONTENT [[
#if __has_include("assets.h")
#include "assets.h"
#endif
#include "runtime/ps1/display.c"
]])
  _kiln_ps1_words("PS1_TARGET :=" target)
  _kiln_ps1_words("PS1_LINK :=" link)
  list(FILTER target EXCLUDE REGEX "^-std=")
  add_library(Kiln::ps1 INTERFACE IMPORTED GLOBAL)
  target_sources(Kiln::ps1 INTERFACE "${display}")
  target_compile_options(Kiln::ps1 INTERFACE ${target})
  target_link_options(Kiln::ps1 INTERFACE ${target} ${link} "-T${KILN_HOME}runtime/ps1/link.ld")
  target_link_libraries(Kiln::ps1 INTERFACE kiln-ps1-library)
endfunction()

_kiln_add_ps1_loaders()
_kiln_add_ps1_runtime()
