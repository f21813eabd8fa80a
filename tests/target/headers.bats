#!/usr/bin/env bats
# The headers that a game includes: all of formats/, and whatever a runtime's kiln*.h takes in.

load ../support/common

public_headers() {
    (cd "$ROOT" && gcc -I. -ffreestanding -MM formats/*.h runtime/*/kiln*.h) |
        grep -o '[^ ]*\.h\b' | sed 's|^\./||' | sort -u
}

include_all() {
    public_headers | sed 's/.*/#include "&"/'
}

STRICT=(-ffreestanding -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -I"$ROOT")

@test "each public header compiles alone as C++17" {
    public_headers >headers
    contains "$(cat headers)" runtime/ps1/kiln.h
    while read -r header; do echo "#include \"$header\"" >"${header//\//_}.cpp"; done <headers
    g++ -std=c++17 "${STRICT[@]}" -fsyntax-only ./*.cpp
}

@test "C++ asks for every function by its C name" {
    include_all >all.c
    gcc "${STRICT[@]}" -fsyntax-only -aux-info prototypes all.c
    sed -n 's/.*\*\/ extern [^(]*\b\([a-z_0-9]\+\) (.*/auto *use_\1 = \1;/p' prototypes | grep -v use_main |
        sort -u | cat all.c - >all.cpp
    g++ -std=c++17 "${STRICT[@]}" -c all.cpp
    nm -u all.o >wanted
    contains "$(cat wanted)" " kiln_cd_poll"
    run ! grep _Z wanted
}

@test "the headers stand beside other SDKs' names and macros, in C and C++" {
    cat >beside.c <<'END'
#define printf ramsyscall_printf
#define noreturn _Noreturn
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define abs(a) ((a) < 0 ? -(a) : (a))
#define ONE 4096
#define GP0 (*(volatile unsigned *)0x1F801810)
#define GP1 (*(volatile unsigned *)0x1F801814)
typedef struct { int x; } RECT, VECTOR, SVECTOR, MATRIX, TIM_IMAGE, Frame, Scene, Sample, Point;
enum { DMA_GPU, DMA_SPU, IRQ_VBLANK, IRQ_CD };
END
    include_all >>beside.c
    gcc -std=c11 "${STRICT[@]}" -fsyntax-only beside.c
    g++ -std=c++17 "${STRICT[@]}" -fsyntax-only -x c++ beside.c
}

@test "every macro that they define starts with KILN_" {
    include_all >all.c
    printf '#include <%s.h>\n' stdarg stdbool stddef stdint >standard.c
    macros() { gcc -ffreestanding -I"$ROOT" -dM -E "$1" | sort; }
    equal "$(comm -23 <(macros all.c) <(macros standard.c) | grep -v '^#define KILN_')" ""
}
