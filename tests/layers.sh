#!/bin/sh
# layers.sh BUILD: holds the source to the rules of docs/architecture.md. It reads the includes, and the symbols
# of the objects in BUILD.
set -eu
build=$1
status=0

# Lowest first, each with the public headers that belong to it.
LAYERS='
base    base diagnostics png matrix
core    xrast raster target state mesh observer texture program shader
hlsl    hlsl
assets  image model
scene   description builder
unity   scene
tools   preview explain findings view report recording summary golden check
cli
web
'
export LAYERS

RANKS='
BEGIN {
    count = split(ENVIRON["LAYERS"], lines, "\n")
    for (i = 1; i <= count; i++) {
        words = split(lines[i], word, " ")
        for (j = 1; j <= words; j++) {
            ranks[j == 1 ? word[j] : "xrast/" word[j] ".h"] = i
        }
    }
}
function rank(path, key) {
    sub(/^(src|include)\//, "", path)
    key = path
    if (path !~ /^xrast\//) sub(/\/.*/, "", key)
    if (!(key in ranks)) complain(path " is in no layer")
    return ranks[key]
}
function complain(text) {
    if (!said[text]++) print "error: " text
    failed = 1
}'
VERDICT='END { exit failed }'

sources() {
    find src include \( -name '*.[ch]' -o -name '*.inc' \) ! -path '*/embedded/*'
}

# Each line is "src/FILE.c NAME KIND", where the kind of a name that the file needs is U.
symbols() {
    sources | sed -n "s|^\(.*\)\.c$|$build/\1.o|p" | xargs nm -gAP 2>/dev/null | sed "s|^$build/||; s|\.o:|.c|"
}

# Includes go one way, and only base/os has a header that ISO C lacks.
sources | xargs grep -oE '^# *include *["<][^">]*' | tr ':"<>' '    ' | awk "$RANKS"'
    { header = $NF }
    header ~ /^(base|core|hlsl|assets|scene|unity|tools|cli|web|xrast)\// {
        if (rank(header) > rank($1)) complain($1 " includes " header ", which is above it")
        next
    }
    $1 !~ /^src\/base\/os\// &&
    header !~ /^(assert|errno|fenv|float|inttypes|limits|math|setjmp|std[a-z]*|string)\.h$/ &&
    header !~ /^(check|stb_image_write|arm_neon|wasm_simd128|cpuid|[a-z]*intrin)\.h$/ {
        complain($1 " includes " header "; the system is reached through base/os.h")
    }'"$VERDICT" || status=1

# Calls go one way too, and only base allocates or jumps.
symbols | awk "$RANKS"'
    $3 != "U" { home[$2] = $1 }
    $3 == "U" { needs[$1 " " $2] }
    $3 == "U" && $1 !~ /^src\/base\// && $2 ~ /^_*(malloc|calloc|realloc|strdup|aligned_alloc|setjmp|longjmp(_chk)?|fopen)$/ {
        complain($1 " calls " $2 ", which only base may")
    }
    END {
        for (need in needs) {
            split(need, word, " ")
            if (word[2] in home && rank(home[word[2]]) > rank(word[1]))
                complain(word[1] " needs " word[2] " of " home[word[2]] ", which is above it")
        }
    }'"$VERDICT" || status=1

# No files call each other in a ring, except those that follow the recursion of a grammar.
symbols | awk '
    $1 ~ /^src\/hlsl\/(preprocess|parse|check|lower)\// { sub(/\/[^\/]*$/, "", $1) }
    $3 != "U" { home[$2] = $1 }
    $3 == "U" { needs[$1 " " $2] }
    END { for (need in needs) if (split(need, word, " ") && word[2] in home) print word[1], home[word[2]] }' |
    tsort >/dev/null || status=1

exit $status
