# Loaded by every bats file. A test starts in an empty folder, with the sanitized kiln on PATH.
# shellcheck disable=SC2034,SC2154 # the tests use these variables, and bats sets status and stderr

bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
FIXTURES=$ROOT/fixtures
PATH=${KILN_UNDER_TEST:-$ROOT/build/sanitized}:$PATH

setup() {
    mkdir "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
}

# Skips the test unless $KILN_SAMPLES holds other tools' files.
need_samples() {
    [ -d "${KILN_SAMPLES:-}" ] || skip "KILN_SAMPLES is not set"
}

on_windows() {
    [ -n "${KILN_UNDER_TEST:-}" ]
}

# not_on_windows WHAT: skips the test under Wine, which has no such thing.
not_on_windows() {
    ! on_windows || skip "under Wine there is no $1"
}

# may_name NAME: whether the system under test allows a file of that name.
may_name() {
    ! on_windows || [[ $1 != *[[:cntrl:]\<\>:\"\|?*\\]* ]]
}

# equal ACTUAL EXPECTED
equal() {
    [ "$1" = "$2" ] || { printf 'expected: %s\n     got: %s\n' "$2" "$1"; return 1; }
}

# contains TEXT PART
contains() {
    [[ $1 == *"$2"* ]] || { printf 'expected: ...%s...\n     got: %s\n' "$2" "$1"; return 1; }
}

# refuses PART COMMAND...: the command exits 1 with one error line, which holds PART.
refuses() {
    local part=$1
    shift
    run --separate-stderr "$@"
    contains "$stderr" "$part"
    equal "$status" 1
    equal "$(grep -c ': error: ' <<<"$stderr")" 1
}

# fact FILE JQ-PATH: one value from `kiln info --json`.
fact() {
    kiln info --json "$1" | jq -rc ".[0] | $2"
}
