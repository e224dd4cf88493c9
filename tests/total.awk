# Adds up the closing lines of Check's logs. Fails if a program failed or if no test ran.
/^[0-9]+%: Checks: / {
    passed += $3 - $5 - $7
    failed += $5 + $7
    explained[FILENAME] = $5 + $7
}

/^FAILED: / {
    print
    if (!explained[FILENAME]) {
        failed++
    }
}

END {
    printf "%d passed, %d failed\n", passed, failed
    exit failed > 0 || passed == 0
}
