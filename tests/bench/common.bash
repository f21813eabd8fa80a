# Sourced by every benchmark. It starts in an empty folder, with the release kiln and the helper
# programs on PATH, and exits 1 at the end if a target was missed.
# shellcheck disable=SC2034 # the benchmarks use these variables
set -euo pipefail
export LC_ALL=C
# The idle threads of pngquant spin, which would count as its time.
export OMP_NUM_THREADS=1

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CORPUS=${KILN_CORPUS:-${XDG_CACHE_HOME:-$HOME/.cache}/kiln-bench}
PATH=$ROOT/build:$ROOT/build/bench:$PATH
SCRATCH=$(mktemp -d "$ROOT/build/bench/run.XXXXXX")
missed=0
trap 'status=$?; rm -rf "$SCRATCH"; exit $((status || missed))' EXIT
cd "$SCRATCH"

# package NAME: unpacks a Debian package into the corpus, once, and prints its folder.
package() {
    if [ ! -d "$CORPUS/$1" ]; then
        mkdir -p "$CORPUS"
        local download
        download=$(mktemp -d "$CORPUS/download.XXXXXX")
        (cd "$download" && apt-get download -qq "$1" 2>/dev/null && dpkg -x ./*.deb files) >&2 ||
            { echo "cannot fetch the Debian package $1" >&2; return 1; }
        mv -T "$download/files" "$CORPUS/$1"
        rm -rf "$download"
    fi
    echo "$CORPUS/$1"
}

# timed RUNS COMMAND...: sets CPU and WALL (median milliseconds) and PEAK (MB).
timed() {
    local figures
    figures=$(measure "$@")
    read -r CPU WALL PEAK <<<"$figures"
}

# versus ROUNDS RUNS COMMAND... -- PEER-RUNS PEER-COMMAND...: sets CPU and PEER_CPU to the best of
# that many rounds, and PEAK. The two take turns, so that a busy spell on the machine meets both.
versus() {
    local rounds=$1 command=() best=1e9 peer_best=1e9
    while shift && [ "$1" != -- ]; do command+=("$1"); done
    while ((rounds--)); do
        timed "${@:2}"
        peer_best=$(calc "$CPU < $peer_best ? $CPU : $peer_best")
        timed "${command[@]}"
        best=$(calc "$CPU < $best ? $CPU : $best")
    done
    CPU=$best PEER_CPU=$peer_best
}

# calc EXPRESSION: in awk's floating point.
calc() {
    awk "BEGIN { printf \"%.6f\", ($1) }"
}

heading() {
    printf '\n%s\n' "$1"
}

# standing JOB MS MB PEER PEER-MS: a line of the table that `make bench` ends with.
standing() {
    printf '  %-42s %9.1f %7.1f   %-22s %9.1f %8.2f\n' "$@" "$(calc "$5 / $2")" >>"$ROOT/build/bench/standings"
}

# row LABEL VALUE UNIT [COMPARISON TARGET]: a line of the table, as in: row "VAG" 4.4 x '>=' 4
row() {
    local verdict=
    if [ $# -gt 3 ]; then
        verdict="target $4 $5"
        awk "BEGIN { exit !($2 $4 $5) }" || { verdict+="  MISSED"; missed=1; }
    fi
    printf '  %-62s %10.2f %-7s %s\n' "$1" "$2" "$3" "$verdict"
}
