/* Spans are calls that may end on any thread. */
#ifndef PLOG_EVENT_SPANS_H
#define PLOG_EVENT_SPANS_H

#include "base/errors.h"

/* Forgets the open spans as recording stops. With `warn`, it warns of them and returns that error. The caller holds the
 * recorder's lock. */
PLogErr plog_spans_stop(bool warn);

#endif
