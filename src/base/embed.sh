#!/bin/sh
# embed.sh FOLDER TABLE: prints C that holds every file under FOLDER, as a table of xrast_memory_file.
set -eu
cd "$1"
files=$(find . -type f | sed 's|^\./||' | LC_ALL=C sort)
echo '#include <xrast/file.h>'
number=0
for file in $files; do
    number=$((number + 1))
    echo "static const unsigned char file_${number}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
done
echo "extern const xrast_memory_file $2[];"
echo "const xrast_memory_file $2[] = {"
number=0
for file in $files; do
    number=$((number + 1))
    echo "{\"$file\", (const char *)file_$number, sizeof file_$number - 1},"
done
echo '{0, 0, 0}};'
