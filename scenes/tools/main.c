/* make_assets FOLDER writes the meshes and textures of scenes/assets into that folder. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "assets.h"

int main(int count, char **words)
{
    if (count != 2) {
        fputs("usage: make_assets FOLDER\n", stderr);
        return EXIT_FAILURE;
    }
    require(chdir(words[1]) == 0, words[1]);
    write_robot();
    write_wall();
    write_floor();
    return EXIT_SUCCESS;
}
