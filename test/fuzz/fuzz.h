/* What the fuzz targets share. A target fails by crashing, leaking or hanging. */
#ifndef FUZZ_H
#define FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a name in a folder of this process's own, which goes when it exits. It lasts for four calls. */
char *scratch_path(const char *name);
void write_scratch(const char *name, const void *bytes, size_t size);

#endif
