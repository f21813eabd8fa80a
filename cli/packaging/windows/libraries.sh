#!/usr/bin/env bash
# libraries.sh PREFIX: cross-builds Kiln's libraries for Windows, from Debian's source packages.
# Debian ships them for Linux alone. Each is built once, so a run that fails can be taken up again.
set -euo pipefail

PREFIX=$1
WORK=$PREFIX/work
HOST=x86_64-w64-mingw32
export CC=$HOST-gcc-posix CXX=$HOST-g++-posix
export CFLAGS="-O2 -ffp-contract=off -ffunction-sections -I$PREFIX/include" LDFLAGS="-L$PREFIX/lib"
export CXXFLAGS=$CFLAGS PKG_CONFIG_LIBDIR=$PREFIX/lib/pkgconfig
mkdir -p "$PREFIX"/{include,lib/pkgconfig,licenses,built} "$WORK"/apt/{lists/partial,parts}
JOBS=$(nproc)

# The machine's own Debian mirrors, with lists of our own, so that its apt stays as it is.
source_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$WORK/apt/sources.list" -o Dir::Etc::SourceParts="$WORK/apt/parts" \
        -o Dir::State::Lists="$WORK/apt/lists" -o Dir::Cache="$WORK/apt" "$@"
}

# unpack PACKAGE: leaves the working folder in its source.
unpack() {
    if [ ! -s "$WORK/apt/sources.list" ]; then
        # shellcheck disable=SC2016 # apt fills these in
        apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' \
            'Identifier: Packages' 'Origin: Debian' 'Component: main' | sort -u >"$WORK/apt/sources.list"
        source_apt update
    fi
    rm -rf "${WORK:?}/$1"
    mkdir "$WORK/$1"
    cd "$WORK/$1"
    source_apt source "$1"
    cd ./*/
    { echo "$1 $(dpkg-parsechangelog -S Version), from Debian's source package of that name"; echo; cat debian/copyright; } \
        >"$PREFIX/licenses/$1.txt"
}

with_cmake() {
    cmake -S . -B out -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=x86_64 \
        -DCMAKE_RC_COMPILER=$HOST-windres -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib \
        -DCMAKE_FIND_ROOT_PATH="$PREFIX" -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY \
        -DCMAKE_BUILD_TYPE=None -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "$@"
    cmake --build out -j "$JOBS" --target install
}

with_configure() {
    ./configure --host=$HOST --prefix="$PREFIX" --disable-shared --disable-dependency-tracking "$@"
    make -j"$JOBS" install
}

# by_hand PKG-CONFIG-NAME LIBRARY HEADERS-FOLDER HEADER... -- SOURCE...
by_hand() {
    local name=$1 library=$2 folder=$PREFIX/include/$3
    mkdir -p "$folder" objects
    shift 3
    while [ "$1" != -- ]; do cp "$1" "$folder" && shift; done
    for file in "${@:2}"; do
        # shellcheck disable=SC2086 # lists of flags
        $CC $CFLAGS -DNDEBUG -I. -c "$file" -o "objects/${file//[.\/]/_}.o"
    done
    $HOST-ar rcs "$PREFIX/lib/lib$library.a" objects/*.o
    printf '%s\n' "Name: $name" 'Description:' 'Version: 0' "Cflags: -I$folder" "Libs: -L$PREFIX/lib -l$library" \
        >"$PKG_CONFIG_LIBDIR/$name.pc"
}

build_zlib() {
    by_hand zlib z . zlib.h zconf.h -- ./*.c
}

build_libpng1.6() {
    with_cmake -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF
}

build_libstb() {
    printf '#define STB_%s_IMPLEMENTATION\n#include "stb_%s.h"\n' IMAGE image >image.c
    printf '#define STB_%s_IMPLEMENTATION\n#include "stb_%s.h"\n' TRUETYPE truetype >truetype.c
    by_hand stb stb stb stb_image.h stb_truetype.h -- image.c truetype.c
}

build_libxml2() {
    with_cmake -DLIBXML2_WITH_{ICONV,LZMA,ZLIB,PYTHON,PROGRAMS,TESTS,HTTP,FTP,CATALOG,MODULES,HTML,DOCB}=OFF \
        -DLIBXML2_WITH_{C14N,DEBUG,SCHEMAS,SCHEMATRON,XINCLUDE,XPATH,XPTR,READER,WRITER,PATTERN}=OFF
}

build_cjson() {
    CFLAGS+=" -DCJSON_HIDE_SYMBOLS -D__USE_MINGW_ANSI_STDIO" by_hand libcjson cjson cjson cJSON.h -- cJSON.c
    sed -i 's/^Cflags:/& -DCJSON_HIDE_SYMBOLS/' "$PKG_CONFIG_LIBDIR/libcjson.pc"
}

build_xxhash() {
    by_hand libxxhash xxhash . xxhash.h -- xxhash.c
}

build_lz4() {
    by_hand liblz4 lz4 . lib/lz4.h lib/lz4hc.h -- lib/lz4.c lib/lz4hc.c
}

build_libdeflate() {
    by_hand libdeflate deflate . libdeflate.h -- lib/*.c lib/x86/*.c
}

build_meshoptimizer() {
    by_hand meshoptimizer meshoptimizer . src/meshoptimizer.h -- src/*.cpp
}

build_libsamplerate() {
    with_cmake -DLIBSAMPLERATE_EXAMPLES=OFF
}

build_libogg() {
    with_cmake -DINSTALL_DOCS=OFF
}

build_libvorbis() {
    with_cmake
}

build_flac() {
    with_cmake -DBUILD_{CXXLIBS,PROGRAMS,EXAMPLES,DOCS}=OFF -DINSTALL_MANPAGES=OFF \
        -DWITH_{ASM,STACK_PROTECTOR,FORTIFY_SOURCE}=OFF
}

build_opus() {
    CFLAGS+=" -D_FORTIFY_SOURCE=0" with_configure --disable-{doc,extra-programs,stack-protector,intrinsics,hardening}
}

build_mpg123() {
    with_configure --with-audio=dummy --enable-static
}

build_lame() {
    with_configure --disable-{frontend,decoder}
}

# It and the two MP3 libraries are under the LGPL, so they make a DLL that users can replace.
build_libsndfile() {
    CFLAGS+=" -DFLAC__NO_DLL" with_cmake -DBUILD_SHARED_LIBS=ON -DBUILD_{PROGRAMS,EXAMPLES}=OFF \
        -DENABLE_CPACK=OFF -DINSTALL_MANPAGES=OFF -DCMAKE_SHARED_LINKER_FLAGS=-static \
        -DCMAKE_C_STANDARD_LIBRARIES=-lshlwapi
    sed -i 's/-lsndfile/-l:libsndfile.dll.a/; /\.private:/d' "$PKG_CONFIG_LIBDIR/sndfile.pc"
}

build_utfcpp() {
    cp -r source/* "$PREFIX/include"
}

build_minizip() {
    by_hand minizip minizip minizip crypt.h ioapi.h unzip.h -- ioapi.c unzip.c
}

# Debian's patches have it look for Draco, which only its reader of glTF would use.
build_assimp() {
    sed -i '/find_package(draco/d; /unzip_compile_SRCS}$/d' code/CMakeLists.txt
    CXXFLAGS+=" -O1 -DNDEBUG -I$PREFIX/include/minizip -I$PREFIX/include/stb" with_cmake \
        -DASSIMP_BUILD_{ALL_IMPORTERS_BY_DEFAULT,ZLIB,TESTS,ASSIMP_TOOLS}=OFF -DASSIMP_WARNINGS_AS_ERRORS=OFF \
        -DASSIMP_BUILD_{FBX,COLLADA}_IMPORTER=ON -DASSIMP_NO_EXPORT=ON
    sed -i 's/^Libs:.*/& -lminizip -lz -lstdc++/; /\.private:/d' "$PKG_CONFIG_LIBDIR/assimp.pc"
}

for package in zlib libpng1.6 libstb libxml2 cjson xxhash lz4 libdeflate meshoptimizer libsamplerate \
    libogg libvorbis flac opus mpg123 lame libsndfile utfcpp minizip assimp; do
    [ ! -e "$PREFIX/built/$package" ] || continue
    printf '  %-6s %s\n' BUILD "$package for Windows"
    trap 'tail -n 30 "$WORK/$package.log"' EXIT
    (unpack "$package"; "build_$package") >"$WORK/$package.log" 2>&1
    trap - EXIT
    touch "$PREFIX/built/$package"
    rm -rf "${WORK:?}/$package"
done
rm -rf "$WORK"
