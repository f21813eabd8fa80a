#!/bin/sh
# unpack.sh ZIP FOLDER: unpacks the zip where a user might, and fills FOLDER/bin with a script of each
# program's name that runs it under Wine.
set -eu

folder=$(mkdir -p "$2" && cd "$2" && pwd)
place="$folder/Mes Données"
rm -rf "$place" "${folder:?}/bin"
mkdir "$folder/bin"
unzip -q "$1" -d "$place"

# Wine takes the encoding of file names from the locale. It is kept from asking for .NET or Gecko.
# Debian's has no preloader, so a heap at a random address can lie where Windows' shared page must.
cat >"$folder/bin/in-wine" <<END
#!/bin/sh
export WINEPREFIX="$folder/prefix" WINEDEBUG=-all LC_ALL=C.UTF-8 DISPLAY=
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
exec setarch -R "\$@"
END
for program in "$place"/*/bin/*.exe; do
    printf '#!/bin/sh\nexec "%s" /usr/lib/wine/wine64 "%s" "$@"\n' "$folder/bin/in-wine" "$program" \
        >"$folder/bin/$(basename "$program" .exe)"
done
# Starting a process is slow under Wine, so only this folder's own tests go through kiln.exe.
mv "$folder/bin/kiln" "$folder/bin/kiln.exe"
cat >"$folder/bin/kiln" <<END
#!/bin/sh
[ -x "$folder/bin/kiln-\${1:-}" ] || exec "$folder/bin/kiln.exe" "\$@"
tool=\$1 && shift && exec "$folder/bin/kiln-\$tool" "\$@"
END
chmod +x "$folder"/bin/*

# The server outlives each program by a minute. Wine's services must not inherit a test's pipes.
"$folder/bin/in-wine" wineserver -k 2>/dev/null || true
mkdir -p "$folder/prefix"
"$folder/bin/in-wine" wineserver -p60 </dev/null >/dev/null 2>&1
"$folder/bin/in-wine" wineboot </dev/null >/dev/null 2>&1
