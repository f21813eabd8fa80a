#!/bin/sh
# Holds the order of the folders: each includes only its own and those before it.
set -eu

grep -rn '^#include' formats converters cli runtime --include='*.[ch]' | awk -F'[:"<>]' '
    BEGIN {
        count = split("formats base read reduce pack common ps1,ps2,n64dd,gp2x link build tables cli", rows, " ")
        for (i = 1; i <= count; i++)
            for (j = split(rows[i], names, ","); j; j--)
                rank[names[j]] = i
    }
    function folder(path, parts) {
        split(path, parts, "/")
        return parts[1] == "converters" ? parts[2] : parts[1]
    }
    function refuse(why) {
        printf "%s:%s: error: includes %s, %s\n", $1, $2, $4, why
        failed = 1
    }
    /#include "[a-z]*\// {
        from = folder($1)
        to = folder($4)
        if (from == "runtime" ? to != "runtime" && to != "formats" : !(to in rank) || rank[to] > rank[from])
            refuse("which comes after " from "/")
        else if ((from == "link" || from == "build") && rank[to] == rank["ps1"])
            refuse("but " from "/ knows consoles only through the tables")
    }
    /#include <(dirent|dlfcn|endian|err|fcntl|fnmatch|iconv|malloc|poll|pthread|spawn|strings|sys\/.*|unistd|windows)\.h>/ {
        if ($1 !~ /^(cli\/os|runtime\/n64dd\/run)\//) # the second starts an emulator on Linux
            refuse("which is beyond C11 and so belongs in cli/os/")
    }
    END { exit failed }'

# converters/base/maths.h has these without the differences between C libraries.
! grep -rnE '(^|[^_[:alnum:].>])(a?(sin|cos|tan)h?|atan2|exp|exp2|expm1|log|log2|log10|log1p|pow|cbrt|hypot)f?\(' \
    converters --include='*.[ch]' | grep -v '^[^:]*:[0-9]*: *//' | sed 's/$/ <- error: use its exact_ form/' | grep .
