# Line coverage of each file under src, from the listings that gcov prints. A line that is compiled several
# times, such as one in a header, counts once, and is covered if any copy of it ran.
BEGIN {
    FS = ":"
}

$3 == "Source" && $2 == 0 {
    file = $4
}

file ~ /^src\// && $1 ~ /^ *([0-9]+\*?|#####|=====)$/ {
    line = file ":" ($2 + 0)
    if (!(line in ran)) {
        lines[file]++
    }
    if (!ran[line] && $1 ~ /[0-9]/) {
        ran[line] = 1
        covered[file]++
    }
}

function row(name, part, whole) {
    return sprintf("%-44s %5.1f%% of %d lines", name, 100 * part / whole, whole)
}

END {
    for (file in lines) {
        print row(file, covered[file], lines[file]) | "sort"
        all_covered += covered[file]
        all_lines += lines[file]
    }
    close("sort")
    if (!all_lines) {
        print "gcov listed no line of src"
        exit 1
    }
    print row("total", all_covered, all_lines)
}
