/* A snapshot of a large tree holds the recorder's lock for a long time, and the program would wait for it at its next
 * step or new call path. So it lets go now and then. Trees only grow meanwhile, but their metrics move on, and may be
 * reset. The caller holds that lock. These do nothing for any other holder than the one that turned them on. */
#ifndef PLOG_EVENT_GIVING_WAY_H
#define PLOG_EVENT_GIVING_WAY_H

#include <stdbool.h>

/* Turn it off again before unlocking. */
void plog_set_giving_way(bool on);
/* Call this often, where no pointer into a growing array is held. */
void plog_give_way(void);
/* These bracket work that does not need the lock, and may allocate. Pass the first's result to the second. */
bool plog_step_aside(void);
void plog_step_back(bool has_stepped_aside);

#endif
