#!/usr/bin/env bats
# report.html, in headless Chromium.
load ../support/common
load ../support/art

# browse PAGE: the text of its body, once its scripts have run.
browse() {
    local as_root=()
    [ "$(id -u)" != 0 ] || as_root=(--no-sandbox)
    timeout 120 chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync \
        --disable-background-networking --disable-component-update --allow-file-access-from-files \
        --user-data-dir="$PWD/profile" "${as_root[@]}" --virtual-time-budget=60000 \
        --dump-dom "file://$PWD/$1" 2>browser.log | xmllint --html --xpath 'string(//pre)' -
}

# shows LINE: browse gave that line.
shows() {
    grep -qxF -- "$1" <<<"$output" || { printf 'expected: %s\n' "$1"; return 1; }
}

@test "the report sorts and filters, its pictures and sounds load, and names in it stay text" {
    not_on_windows "file with < or a quote in its name"
    picture 'art/</script><script>alert(1).png' 64x24
    picture art/wood.png 16x16
    square art/crate.obj wood.png
    tone 'art/"a" & b.wav' 0.5
    echo '{"rules": [{"match": "<b>", "bpp": 4}]}' >art/kiln.json
    kiln build -q art -o out
    equal "$(built converted --report)" ""
    cp "$BATS_TEST_DIRNAME/report_probe.html" .
    run browse report_probe.html
    local odd='</script><script>alert(1).tim' sound='"a" & b.vag'
    shows "summary: 4 assets in 1 scene, for the target ps1. Everything fits."
    contains "$output" 'messages: kiln.json: in rule 1, "<b>" matches nothing'
    contains "$output" "|12.4 KiB of 508.0 KiB, 2%|"
    shows "bars: $sound 12.4 KiB"
    contains "$output" "|$odd at 0,480|"
    shows "costliest first: $sound|$odd|wood.tim|crate.tmd"
    shows "by name: $sound|$odd|crate.tmd|wood.tim"
    shows "reversed: wood.tim|crate.tmd|$odd|$sound"
    shows "wood.tim shows 16x16 16x16"
    shows "crate.tmd shows 256x256"
    shows "$odd shows 64x24 64x24"
    shows "$sound shows 0.5 s"
    shows "named: wood.tim"
    contains "$output" "|1|40 B, <1%|<1%|1" # a flat textured quad is ten words, with its tag
    shows "scripts: 2"

    equal "$(built removed)" ""
    [ -e out/report.html ]
}

@test "a scene that does not fit gets a report that says so" {
    for name in a b c; do picture art/$name.png 256x256; done
    echo '{"ram": 102400, "scenes": {"s": "*"}}' >art/kiln.json
    run -1 kiln build art -o out --report
    cp "$BATS_TEST_DIRNAME/report_probe.html" .
    run browse report_probe.html
    shows "summary: 3 assets in 1 scene, for the target ps1. The build failed, with 1 scene too large."
    contains "$output" "|194.0 KiB of 100.0 KiB, 194%: does not fit|"
}
