# Runs what a page of the manual shows.

# follow PAGE: saves each block whose fence names a file, and runs each sh block, in the page's order.
follow() {
    awk '/^```/ && inside { if (file) print "END_OF_FILE"; inside = shown = file = 0; next }
        /^```/ { inside = 1; file = $2; shown = file || $1 == "```sh"
                 if (file) print "cat >" file " <<\"END_OF_FILE\""
                 next }
        shown' "$ROOT/$1" >page.sh
    bash -ex page.sh
}
