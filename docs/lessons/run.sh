#!/bin/sh
# run.sh update|check XRAST, from the root of the repository: holds the pages below to the program and the source.
#
#   - A console block holds commands and their whole output.
#   - The title of a picture is the command that draws it.
#   - A link such as [`name`](file.c#L1-L9) covers the function of that name.
#   - A block of HLSL, C or JSON in a lesson or the README quotes lines of a file that the page links to.
#   - A lesson's diff blocks solve its exercises, which fail without them.
#
# `update` brings the first three up to date, and `check` fails if they are not.
# shellcheck disable=SC2016 # The backquotes are those of Markdown.
set -eu
mode=$1
program=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
ln -s "$program" "$work/xrast"
PATH=$work:$PATH
status=0

complain() {
    echo "$page: $*" >&2
    status=1
}

with_fresh_output() {
    in_block=false
    while IFS= read -r line; do
        case $in_block,$line in
        'false,```console') in_block=true ;;
        'true,```') in_block=false ;;
        'true,$ '*)
            printf '%s\n' "$line"
            sh -c "${line#'$ '}" </dev/null 2>&1 || { echo "failed: $line" >&2 && return 1; }
            continue
            ;;
        true,*) continue ;;
        esac
        printf '%s\n' "$line"
    done
}

# A function reaches from the comment above it to its closing brace.
with_fresh_links() {
    awk -v folder="${page%/*}" '
    function lines_of(name, file, line, number, first, found) {
        while ((getline line <file) > 0) {
            number++
            if (line == "") first = number + 1
            if (line ~ "^[a-z].*[ *]" name "\\(" && line !~ /;$/) found = 1
            if (found && line == "}") { close(file); return "#L" first "-L" number }
        }
        print file " has no function " name >"/dev/stderr"
        exit 1
    }
    {
        while (match($0, /\[`[a-z0-9_]+`\]\([^)#]*\.c#[-L0-9]*/)) {
            split(substr($0, RSTART, RLENGTH), part, /[`(#]/)
            printf "%s[`%s`](%s%s", substr($0, 1, RSTART - 1), part[2], part[4], lines_of(part[2], folder "/" part[4])
            $0 = substr($0, RSTART + RLENGTH)
        }
        print
    }'
}

draw_pictures() {
    grep -o '([^ (]*\.png "xrast [^)]*")' "$page" | sed 's/^(\([^ ]*\) "\(.*\)")$/\1 \2/' >"$work/pictures"
    while read -r name command; do
        picture=${page%/*}/$name
        sh -c "$command -o \"\$1\"" draw "$work/picture.png" 2>"$work/notes" || complain "$(cat "$work/notes")"
        if xrast compare "$picture" "$work/picture.png" >/dev/null 2>&1; then
            continue
        elif [ "$mode" = update ]; then
            cp "$work/picture.png" "$picture"
        else
            complain "$name is not what this draws: $command"
        fi
    done <"$work/pictures"
}

check_quotations() {
    grep -oE '\]\([^ )#]*\.(shader|cginc|json|c)[#)]' "$page" | sed "s|^](|${page%/*}/|; s/.$//" | xargs cat |
        sed 's/^ *//' >"$work/linked"
    ! sed -nE '/^```(hlsl|c|json)$/,/^```$/{/^```/d; s/^ *//; /^(\.\.\.)?$/d; p;}' "$page" |
        grep -vxFf "$work/linked" || complain 'those lines are in no file that it links to'
}

# Each change in a diff block starts with "--- FILE", and is made in the copy of that file under $work.
solve() {
    awk -v root="$work/" '
    function apply(line, text, at) {
        if (!file) return
        while ((getline line <file) > 0) text = text line "\n"
        close(file)
        if (!(at = index(text, old))) { print file " lacks:\n" old >"/dev/stderr"; exit 1 }
        printf "%s", substr(text, 1, at - 1) new substr(text, at + length(old)) >file
        close(file)
        file = old = new = ""
    }
    /^```/ { apply(); in_diff = $0 == "```diff"; next }
    in_diff && /^--- / { apply(); file = root $2; next }
    in_diff && !/^\+/ { old = old substr($0, 2) "\n" }
    in_diff && !/^-/ { new = new substr($0, 2) "\n" }' "$page"
}

# grade STATUS: runs the copies of the lesson's exercises.
grade() {
    for exercise in "$work/${page%.md}"/exercise.json "$work/${page%.md}"/exercise.c; do
        graded=0
        case $exercise in
        *.json) xrast test "$exercise" >"$work/grade" 2>&1 || graded=$? ;;
        *.c)
            [ -e "$exercise" ] || continue
            "${CC:-cc}" -Iinclude "$exercise" "${program%/*}/libxrast-core.a" -lm -pthread -o "$work/exercise"
            "$work/exercise" >"$work/grade" || graded=$?
            ;;
        esac
        [ "$graded" = "$1" ] || complain "${exercise##*/} gave the status $graded, not $1: $(cat "$work/grade")"
    done
}

for page in ./README.md docs/lessons/*.md docs/check.md docs/inspecting.md; do
    with_fresh_output <"$page" >"$work/output"
    with_fresh_links <"$work/output" >"$work/page"
    if [ "$mode" = update ]; then
        cp "$work/page" "$page"
    else
        diff -u "$page" "$work/page" || complain 'run make lessons, and read what changes'
    fi
    draw_pictures
done

page=./README.md
check_quotations

mkdir "$work/docs"
cp -R docs/lessons "$work/docs"
for page in docs/lessons/[0-9]*.md; do
    check_quotations
    for scene in "${page%.md}"/*.json; do
        if [ "${scene##*/}" != exercise.json ] && grep -q '"expect"' "$scene"; then
            xrast test "$scene" >"$work/grade" 2>&1 || complain "$(cat "$work/grade")"
        fi
    done
    grade 1
    solve
    grade 0
done
exit "$status"
