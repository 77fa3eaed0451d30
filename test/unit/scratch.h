/* A group of cmocka tests that runs in a temporary folder. */
#ifndef SCRATCH_H
#define SCRATCH_H

#include "base/files.h"
#include "cli/draft_folder.h"

#include <unistd.h>

static struct plog_buffer scratch_folder;

static inline int enter_scratch(void **state) {
    (void)state;
    return plog_draft_open(&scratch_folder, plog_temporary_folder()) || chdir(scratch_folder.bytes);
}

static inline int leave_scratch(void **state) {
    (void)state;
    plog_draft_close(&scratch_folder);
    return 0;
}

#endif
