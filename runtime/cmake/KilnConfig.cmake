# Kiln's CMake package: kiln_add_assets(), and the PlayStation's libraries. docs/existing-games.md is
# its manual.

cmake_policy(VERSION 3.21)

cmake_path(SET KILN_HOME NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../..")
# The programs of an installation, or of a checkout.
find_program(KILN kiln HINTS "${KILN_HOME}../../bin" "${KILN_HOME}build" NO_CMAKE_FIND_ROOT_PATH)
if(NOT KILN)
  set(Kiln_FOUND FALSE)
  set(Kiln_NOT_FOUND_MESSAGE "The program kiln is missing: put it on the PATH, or set KILN.")
  return()
endif()
file(REAL_PATH "${KILN}" _kiln_program)
cmake_path(GET _kiln_program PARENT_PATH _kiln_programs)
find_program(KILN_DISC kiln-disc HINTS "${_kiln_programs}" NO_CMAKE_FIND_ROOT_PATH)

# One run of `kiln build`. Its depfile is the only file that it always writes, so that is its output.
function(_kiln_build depfile comment)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "WORDS;DEPENDS;BYPRODUCTS")
  add_custom_command(
    OUTPUT "${depfile}"
    COMMAND "${KILN}" build ${arg_WORDS} --depfile "${depfile}"
    DEPENDS "${KILN}" ${arg_DEPENDS}
    DEPFILE "${depfile}"
    BYPRODUCTS ${arg_BYPRODUCTS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
    COMMENT "${comment}"
    VERBATIM)
endfunction()

function(kiln_add_assets name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT;EXECUTABLE" "FILES;DEPENDS;OPTIONS")
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "kiln_add_assets(${name}) needs an art folder after the name.")
  endif()
  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT "${name}")
  endif()
  get_filename_component(output "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  set(words "")
  foreach(folder IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND words "${folder}")
  endforeach()
  list(APPEND words -o "${output}" ${arg_OPTIONS})

  # The ledger is written only when some file in the folder has changed, so it stands for them all.
  set(ledger "${output}/.kiln/ledger")
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${name}.d")
  list(TRANSFORM arg_FILES PREPEND "${output}/")
  set(first_words ${words})
  if(DEFINED arg_EXECUTABLE)
    list(APPEND first_words --no-disc --quiet)
  endif()
  _kiln_build("${depfile}" "Converting ${name}"
    WORDS ${first_words}
    DEPENDS ${arg_DEPENDS}
    BYPRODUCTS "${output}/assets.h" "${ledger}" ${arg_FILES})
  add_custom_target(${name}-convert ALL DEPENDS "${depfile}")

  # Only this kind of target serves both ways. Code that links it gets the header and links nothing,
  # so new pixels do not link the game again; a command that depends on it depends on its file.
  add_executable(${name} IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${ledger}" ENABLE_EXPORTS TRUE)
  file(MAKE_DIRECTORY "${output}")
  target_include_directories(${name} INTERFACE "${output}")
  add_dependencies(${name} ${name}-convert)
  set(${name}_FOLDER "${output}" PARENT_SCOPE)

  if(DEFINED arg_EXECUTABLE)
    set(disc_depfile "${CMAKE_CURRENT_BINARY_DIR}/${name}-disc.d")
    _kiln_build("${disc_depfile}" "Making the disc of ${name}"
      WORDS ${words} --executable "$<TARGET_FILE:${arg_EXECUTABLE}>"
      DEPENDS "${depfile}" ${arg_EXECUTABLE})
    add_custom_target(${name}-disc ALL DEPENDS "${disc_depfile}")
    add_dependencies(${name}-disc ${name}-convert)
  endif()
endfunction()

if(CMAKE_C_COMPILER_LOADED AND NOT TARGET Kiln::ps1)
  include("${KILN_HOME}runtime/cmake/ps1_libraries.cmake")
endif()
