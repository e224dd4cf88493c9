#!/bin/sh
# usage: mutants.sh FOLDER [WORD]
# Breaks each rule under tests/mutants whose name has the word, in a copy of the sources in FOLDER, and runs the
# test program that should notice. Fails if one does not.
set -eu
folder=$1
word=${2:-}
rm -rf "$folder/src" "$folder/tests"
mkdir -p "$folder"
cp -R Makefile docs golden include scenes src tests "$folder"
for list in tests/mutants/*.txt; do cat "$list" && echo; done >"$folder/rules.txt"

# replace_first OLD NEW: fails if the input does not have the text.
replace_first() {
    OLD=$1 NEW=$2 awk '
        !done && (at = index($0, ENVIRON["OLD"])) {
            $0 = substr($0, 1, at - 1) ENVIRON["NEW"] substr($0, at + length(ENVIRON["OLD"]))
            done = 1
        }
        { print }
        END { exit !done }'
}

# passes PROGRAM: ends the script if it does not build.
passes() {
    make -s -C "$folder" BUILD=build CFLAGS='-O1 -w' "build/tests/$1" </dev/null || exit
    (cd "$folder" && "build/tests/$1" </dev/null >last.log 2>&1)
}

caught=0
missed=0
sound=
while read -r rule && read -r file program && read -r old && read -r new; do
    read -r _ || true
    case $rule in *"$word"*) ;; *) continue ;; esac
    case $sound in *"<$program>"*) ;; *)
        passes "$program" || { echo "$program fails with nothing broken" && exit 1; }
        sound="$sound<$program>"
        ;;
    esac
    if ! replace_first "${old#- }" "${new#+ }" <"$file" >"$folder/$file"; then
        verdict='NOT IN THE SOURCE'
    elif passes "$program"; then
        verdict=MISSED
    else
        verdict=caught
    fi
    cp "$file" "$folder/$file"
    echo "$verdict: $rule"
    if [ "$verdict" = caught ]; then caught=$((caught + 1)); else missed=$((missed + 1)); fi
done <"$folder/rules.txt"
echo "$caught caught, $missed not"
[ "$missed" = 0 ] && [ "$caught" != 0 ]
