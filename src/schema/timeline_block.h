/* The layout of a timeline file: a header, then blocks of records. A block is read only if it is complete and its
 * checksum matches. */
#ifndef PLOG_SCHEMA_TIMELINE_BLOCK_H
#define PLOG_SCHEMA_TIMELINE_BLOCK_H

#include "base/array.h"
#include "schema/records.h"

#define PLOG_TIMELINE_MAGIC                                                                                            \
    { 'P', 'L', 'o', 'g', 'T', 'i', 'm', 'e' }
#define PLOG_TIMELINE_PREFIX "rank-"
#define PLOG_TIMELINE_SUFFIX ".timeline"

enum { PLOG_TIMELINE_VERSION = 1, PLOG_DEFINITIONS = -1, PLOG_LARGEST_BLOCK = 1 << 26 };

struct plog_timeline_head {
    char magic[8];
    uint64_t version;
};

struct plog_block_head {
    int32_t thread; /* 0 for the main thread, or PLOG_DEFINITIONS for a block of definitions. */
    uint32_t size;
    uint64_t sum;
};

/* The caller frees the result. */
struct plog_buffer plog_timeline_path(const char *folder, int rank);

/* Returns the header for a block with these bytes, at offset `place` in its file. */
struct plog_block_head plog_block_head(int64_t place, int thread, const char *bytes, uint32_t size);

#endif
