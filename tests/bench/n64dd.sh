#!/bin/bash
# The 64DD's runtime in mupen64plus, in emulated time, which no other load on the machine changes.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=../target/n64dd.bash
source "$ROOT/tests/target/n64dd.bash"

heading "64DD: a scrolling screen, 50 sprites and 16 voices, while scenes are read and unpacked"
busy_disk
mupen64plus_run "$ROOT/build/n64dd/busy.z64" busy.d64 >log
figure() { sed -n "s/^$1: //p" log; }
seconds=$(calc "$(figure 'vblanks for 150 frames') / 60")
row "frames a second" "$(calc "150 / $seconds")" fps '>=' 30
row "voices that sounded throughout" "$(figure 'fewest voices')" voices '>=' 16
row "scenes read and unpacked meanwhile" "$(calc "$(figure 'kilobytes loaded') / $seconds")" KB/s
