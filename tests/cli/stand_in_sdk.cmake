# What the example in docs/existing-games.md uses of PSn00bSDK, for a test that has no such SDK.
# Kiln's start-up code and linker script stand in for the SDK's.

function(psn00bsdk_add_executable name type)
  add_executable(${name} ${ARGN} ${KILN_HOME}/runtime/ps1/start.S ${KILN_HOME}/runtime/common/builtins.c)
  set_target_properties(${name} PROPERTIES SUFFIX .exe)
  set(flags -march=r3000 -mabi=32 -mfp32 -msoft-float -mno-abicalls -fno-pic -G0 -ffreestanding
    -ffunction-sections)
  target_compile_options(${name} PRIVATE ${flags})
  target_link_options(${name} PRIVATE ${flags} -nostdlib -static -no-pie
    -Wl,--build-id=none,--gc-sections,--nmagic -T${KILN_HOME}/runtime/ps1/link.ld)
endfunction()

function(psn00bsdk_add_cd_image name image project)
  configure_file(${project} project.xml)
  add_custom_command(OUTPUT ${image}.bin ${image}.cue
    COMMAND ${MKPSXISO} -y -o ${image}.bin -c ${image}.cue project.xml
    COMMENT "Building CD image" VERBATIM ${ARGN})
  add_custom_target(${name} ALL DEPENDS ${image}.bin)
endfunction()
