# Shared by the PlayStation tests and benchmark. ROOT must be set.

PS1_RIG=$ROOT/build/ps1/tests

# emulate GAME.cue STEP...: see ps1_emulate.c.
emulate() {
    local core
    core=/usr/lib/$(gcc -print-multiarch)/libretro/mednafen_psx_libretro.so
    timeout "${EMULATE_SECONDS:-120}" "$PS1_RIG/emulate" "$core" "$PS1_RIG/bios" "$@" 2>emulate.log ||
        { tail -n 40 emulate.log >&2; return 1; }
}

# disc_of PROGRAM.elf [OPTION...]: test.cue, from the folder disc/ and a program.
disc_of() {
    mkdir -p disc
    kiln disc disc --exe "$1" -o test.bin --quiet "${@:2}"
}

# make_disc NAME [OPTION...]: the same, with ps1/NAME_program.c.
make_disc() {
    disc_of "$PS1_RIG/$1_program.elf" "${@:2}"
}

# link_program ARGUMENT...: the same, with a program compiled now from these sources and flags.
link_program() {
    mipsel-linux-gnu-gcc "@$PS1_RIG/flags" -I"$ROOT" -T "$ROOT/runtime/ps1/link.ld" "$@" "$PS1_RIG/report.c.o" \
        "$ROOT/build/ps1/libkiln-ps1.a" -o program.elf
    disc_of program.elf
}

# link_calls LINES [HEADER...]: sized.elf, with all that those lines of kiln.h and the others declare.
link_calls() {
    local names
    names=$(sed -n "$1" "$ROOT"/runtime/ps1/kiln.h "${@:2}" | grep '^[_A-Za-z]' | grep -v ^static |
        grep -o 'kiln_[a-z_]*(')
    # shellcheck disable=SC2046 # a list of options
    mipsel-linux-gnu-ld --gc-sections --defsym=main=0x80010000 -T "$ROOT/runtime/ps1/link.ld" \
        $(sed 's/^/--require-defined=/; s/($//' <<<"$names") "$ROOT/build/ps1/libkiln-ps1.a" \
        -o sized.elf
}

link_loaders() {
    link_calls '1,/--- The machine/p'
}

link_runtime() {
    link_calls p "$ROOT"/runtime/ps1/kiln*.h
}

# code_bytes [FOLDER]: of sized.elf, or of its functions that come from that folder.
code_bytes() {
    mipsel-linux-gnu-nm -lS -t d sized.elf |
        awk -v folder="${1:-}" '$3 ~ /[tT]/ && index($0 "/", folder "/") { sum += $2 } END { print sum }'
}

# hazards FILE: see ps1_hazards.awk.
hazards() {
    mipsel-linux-gnu-objdump -dz -m mips:3000 -M gpr-names=numeric --no-show-raw-insn "$1" |
        awk -f "$ROOT/tests/target/ps1_hazards.awk"
}

# start_pcsxr GAME.cue: with its own imitation of the BIOS, and its screen in the file screen.xwd.
start_pcsxr() {
    local display
    mkdir -p .pcsxr/plugins
    ln -s "/usr/lib/$(gcc -print-multiarch)"/psemu/*.so .pcsxr/plugins
    # The serial port must have a plugin, and this one opens no network link.
    printf '%s = %s\n' Bios HLE Cpu 1 Net Disabled Gpu libpeopsxgl.so Spu libDFSound.so \
        Cdr libDFCdrom.so Sio1 libDFCdrom.so Pad1 libDFInput.so Pad2 libDFInput.so \
        Mcd1 1.mcd Mcd2 2.mcd PluginsDir "$PWD/.pcsxr/plugins" >.pcsxr/pcsxr.cfg
    ln -s Xvfb_screen0 screen.xwd
    read -r display < <(exec timeout 100 Xvfb -displayfd 1 -nolisten tcp -screen 0 640x480x24 \
        -fbdir . 2>xvfb.log 3>&-)
    PCSXR_PROCESSES=($!)
    HOME=$PWD DISPLAY=:$display SDL_AUDIODRIVER=dummy \
        timeout -k 1 100 /usr/games/pcsxr -nogui -cdfile "$1" &>pcsxr.log 3>&- &
    PCSXR_PROCESSES+=($!)
}

stop_pcsxr() {
    [ -z "${PCSXR_PROCESSES:-}" ] || { kill "${PCSXR_PROCESSES[@]}"; wait "${PCSXR_PROCESSES[@]}"; } || true
}

# alike A B BLOCKS LIMIT: cut into that many blocks, such as 40x30, no block's mean colour differs
# by more than LIMIT of 255. So palettes and dither may change, but nothing may move or go missing.
alike() {
    local worst
    worst=$(convert "$1" "$2" -alpha off -scale "$3!" -compose difference -composite \
        -separate -evaluate-sequence max -format '%[fx:round(255 * maxima)]' info:)
    echo "$1 differs from $2 by up to $worst"
    [ "$worst" -le "$4" ]
}
