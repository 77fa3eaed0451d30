/* Reads the symbols of an ELF file piece by piece. It needs no other library, so a static program gets names too, and a
 * snapshot does not have to load a whole table. */
#ifndef PLOG_SYMBOLS_ELF_FILE_H
#define PLOG_SYMBOLS_ELF_FILE_H

#include "base/names.h"

/* A file's fingerprint is the hash of this many of its first bytes. */
enum { PLOG_FINGERPRINT_BYTES = 1024 };

/* Gets the address and the size of a section. */
bool plog_elf_find_section(const char *path, const char *name, uint64_t *address, uint64_t *size);
/* Returns false if the file is not the one that was loaded, as after a rebuild during the run. */
bool plog_elf_has_fingerprint(const char *path, uint64_t fingerprint);

/* Addresses in one file, in rising order, and what has been found out about them. */
struct plog_symbol_search {
    const uint32_t *addresses;
    int count;
    int *symbols; /* For each address, the id of its function's symbol in `names`, or -1. */
    struct plog_names *names;
};

/* Only a symbol that covers an address names it. Of several aliases, the one with the fewest leading underscores and
 * then the shortest is kept. */
void plog_elf_find_symbols(const char *path, const struct plog_symbol_search *search);

#endif
