#!/bin/sh
# documents.sh ROOT LIBRARIES: adds the manual as HTML, the licences and a first page to the package.
set -eu

root=$1
mkdir -p "$root/manual" "$root/licenses"
for page in man/*.[1-7]; do
    mandoc -Thtml -Oman=%N.%S.html "$page" >"$root/manual/${page#man/}.html"
done
cp "$2"/licenses/* "$root/licenses"
cp LICENSE "$root/licenses/kiln.txt"
cp /usr/share/common-licenses/LGPL-2 /usr/share/common-licenses/LGPL-2.1 "$root/licenses"
cp /usr/share/doc/mingw-w64-common/copyright "$root/licenses/mingw-w64.txt"
cp /usr/share/doc/gcc-mingw-w64-base/copyright "$root/licenses/gcc-runtime.txt"

sed 's/$/\r/' >"$root/README.txt" <<'END'
Kiln for Windows

Put the folder bin on your PATH. Nothing needs to be installed. Then:

    kiln build art -o out        converts a folder of art
    kiln init game               starts a game

A game needs CMake, Ninja and a mipsel-none-elf compiler, such as PSn00bSDK's.
share\doc\kiln\docs\guide.md takes you through it, and manual\kiln.1.html is the reference.

bin\libsndfile.dll holds libsndfile, mpg123 and LAME, which are under the LGPL. You may replace it
with your own build. Each file in licenses names the source that its library was built from.
END
