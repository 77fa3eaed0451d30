/* A call's arguments are recorded when it returns. This saves those of a call that may never return. */
#ifndef PLOG_COLLECT_TIMELINE_PENDING_H
#define PLOG_COLLECT_TIMELINE_PENDING_H

#include <stdint.h>

/* Call this before a flush, with the same reading. */
void plog_timeline_define_pending(int64_t reading);

#endif
