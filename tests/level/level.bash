# Shared by the levels' tests and benchmark, after target/ps1.bash. ROOT must be set.

LEVEL_RIG=$ROOT/build/level

# level_scene KIND SIZE NAME: see scene.c. It also makes the textures.
level_scene() {
    "$LEVEL_RIG/scene" "$@"
    [ ! -f floor.png ] || return 0
    convert -size 64x64 pattern:checkerboard -fill '#90a070' -colorize 55 floor.png
    convert -size 64x64 pattern:bricks -fill '#c0a080' -colorize 70 wall.png
    convert -size 32x32 pattern:hexagons -fill '#509040' -colorize 75 prop.png
}

# walk_level VIEWS FOG: builds the folder art/, whose level.* is a level, with a figure, and runs
# target/ps1/level_program.c on it. Leaves report.txt, shown*.ppm, and the pictures for judge.c.
walk_level() {
    local steps=() view
    (cd art && level_scene figure 1 figure)
    [ -f art/kiln.json ] || echo '{"scenes": {"scene": ["level.*", "figure.*"]},
        "rules": [{"match": "level.*", "as": "level"}, {"match": "figure.*", "shading": "smooth"}]}' >art/kiln.json
    kiln build art -o built --quiet
    mkdir -p disc
    cp built/scene.kar disc
    echo "$2" >disc/FOG.TXT
    "$LEVEL_RIG/judge" built/level.klv views "$1" >disc/VIEWS.BIN
    make_disc level
    for ((view = 0; view < $1 && view < 12; view++)); do steps+=(until "shown $view." picture "shown$view.ppm"); done
    for ((view = 0; view < $1; view++)); do steps+=(until "numbered $view." picture "$view.ppm"); done
    emulate test.cue "${steps[@]}" >report.txt
}
