/* square.json, as a word of a command line, and the colours that it draws. */
#ifndef XR_TESTS_SQUARE_H
#define XR_TESTS_SQUARE_H

#define SQUARE " \"$REPOSITORY/tests/cli/square.json\" "

#define GREEN 0x00FF00FFU
#define RED 0xFF0000FFU

#endif
