#!/bin/sh
# mupen64plus.sh CARTRIDGE: plays a game with the newest disk beside it, and leaves its saves in that
# image, where a rebuild keeps them. The emulator's settings lie there too.
set -eu
cartridge=$1
build=$(dirname "$cartridge")
here=$(dirname "$0")
folder=$build/mupen64plus
mkdir -p "$folder"

disk=
for image in "$build"/*.ndd "$build"/*.d64 "$build"/*.mame; do
    if [ -f "$image" ] && { [ -z "$disk" ] || [ -n "$(find "$image" -newer "$disk")" ]; }; then
        disk=$image
    fi
done

missing() {
    echo "make run: no emulator was found. Install Debian's gcc, libmupen64plus-dev," \
        "mupen64plus-video-z64, mupen64plus-audio-sdl and mupen64plus-input-sdl;" \
        "or set EMULATOR to a command that takes $cartridge" >&2
    exit 1
}

plugin() {
    for file in "${MUPEN64PLUS_PLUGINS:-/usr/lib/mupen64plus}/mupen64plus-$1.so" \
        /usr/lib*/mupen64plus/"mupen64plus-$1.so" /usr/lib/*/mupen64plus/"mupen64plus-$1.so"; do
        if [ -f "$file" ]; then
            echo "$file"
            return
        fi
    done
    missing
}

# The emulator saves the RAM area in a file of its own.
take_saves() {
    for save in "$folder"/*.ram; do
        [ -f "$save" ] || continue
        "${KILN:-kiln}" dd --quiet "$disk" --merge "$save" -o "$disk" ||
            { echo "make run: move $save away to play without it" >&2; exit 1; }
        rm "$save"
    done
}

# The usual video plug-ins know only Nintendo's microcode, and cannot follow the RDP's own commands.
video=$(plugin "${MUPEN64PLUS_VIDEO:-video-z64}")
sound=$(plugin audio-sdl)
input=$(plugin input-sdl)
"${HOST_CC:-cc}" -I"$here/../../.." "$here/play.c" "$here/front_end.c" -l:libmupen64plus.so.2 -ldl \
    -o "$folder/play" || missing

# The drive is switched on by any ROM that starts as Nintendo's does. The cartridge runs none of it.
printf '\200\047\007\100' >"$folder/drive.rom"
dd if=/dev/null of="$folder/drive.rom" bs=1024 seek=4096 2>/dev/null

take_saves
status=0
"$folder/play" "$cartridge" "$disk" "$folder/drive.rom" "$folder/" "$video" "$sound" "$input" ||
    status=$?
take_saves
exit $status
