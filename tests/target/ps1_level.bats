#!/usr/bin/env bats
# A level from its source to the screen, in Beetle PSX, judged against a z-buffer.

load ../support/common
load ps1
load ../level/level

@test "an indoor level is drawn with no holes and in order, from a table that loses nothing" {
    mkdir art
    (cd art && level_scene indoor 1 level)
    PATH=$ROOT/build:$PATH walk_level 12 0 # its rays take long under the sanitizers
    read -r holes wrong < <("$LEVEL_RIG/judge" built/level.klv pictures 12 2>judge.log)
    equal "$holes" 0
    [ "${wrong%.*}" -lt 50 ]
    read -r most _ kept < <("$LEVEL_RIG/judge" built/level.klv table 100 2>judge.log)
    [ "$most" -le 10 ]
    [[ $kept == 0.[12]* ]]
    read -r escapes gone < <("$LEVEL_RIG/judge" built/level.klv walk 4000)
    equal "$escapes" 0
    [ "${gone%.*}" -gt 200 ]

    # The textures were moved to where the build put them.
    [ "$(convert shown*.ppm -append -format %k info:)" -gt 200 ]
    equal "$(fact built/level.klv '.worst_view.packet_bytes > 20000')" true
}
