#!/usr/bin/env bats
# No output changes unless someone means it to. After such a change, look at the new outputs, and run
#     KILN_STORE_HASHES=1 make test ONLY=hashes

load ../support/common
load ../support/hashes

@test "the demo's art, and the released game's on every target, give the stored bytes" {
    build_hashed_art
    write_hashes hashes
    if [ -n "${KILN_STORE_HASHES:-}" ]; then
        rm "$FIXTURES"/hashes/*.txt
        cp hashes/*.txt "$FIXTURES/hashes"
    fi
    diff -r "$FIXTURES/hashes" hashes
}
