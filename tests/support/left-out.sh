#!/bin/sh
# Names what the benchmarks had to do without.
set -eu

for peer in psxavenc midi2psm mkpsxiso dumpsxiso edcre ddconvert; do
    command -v "$peer" >/dev/null || echo "LEFT OUT: the rows beside $peer, which is not on PATH"
done
[ -d "${KILN_SAMPLES:-}/../peers" ] ||
    echo "LEFT OUT: the rows on other tools' files and figures, since KILN_SAMPLES is not set"
