#!/bin/sh
# Reads TAP files, shows the failures in full and prints the totals. Fails if any test did.
set -eu

# cmocka writes a skipped test as "not ok # SKIP".
for results in "$@"; do
    if grep '^not ok' "$results" | grep -qv '# SKIP'; then
        echo "--- $results"
        grep -v '^ok' "$results"
    fi
done

grep -iH 'ok.*# skip' "$@" </dev/null | sed 's/^.*results\/\([^:]*\).tap:[a-z ]*ok [0-9]*/skipped: \1:/'

awk 'tolower($0) ~ /ok.*# skip/ { skipped++; next }
     /^ok/ { passed++ }
     /^not ok/ { failed++ }
     END {
         printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
         exit failed > 0 || passed == 0
     }' "$@" </dev/null
