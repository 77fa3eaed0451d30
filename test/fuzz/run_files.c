/* Stands in for libFuzzer: gives each file to the target. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int main(int argc, char **argv) {
    for (int at = 1; at < argc; at++) {
        struct stat status;
        FILE *file = fopen(argv[at], "r");
        uint8_t *data = file && stat(argv[at], &status) == 0 ? malloc((size_t)status.st_size + 1) : NULL;
        if (!data)
            abort();
        LLVMFuzzerTestOneInput(data, fread(data, 1, (size_t)status.st_size, file));
        (void)fclose(file);
        free(data);
    }
    return printf("ran %d\n", argc - 1) < 0;
}
