#include "event/giving_way.h"

#include "base/clock.h"
#include "base/lock.h"

#include <time.h>

enum { CALLS_PER_READING = 16, TURN_NANOSECONDS = 300000 };

/* The recorder's lock guards these. */
static bool is_on;
static unsigned calls;
static uint64_t turn_began;

void plog_set_giving_way(bool on) {
    is_on = on;
    turn_began = on ? plog_clock_monotonic() : 0;
}

bool plog_step_aside(void) {
    if (!is_on)
        return false;
    is_on = false;
    plog_unlock(&plog_recorder_lock);
    return true;
}

void plog_step_back(bool has_stepped_aside) {
    if (!has_stepped_aside)
        return;
    plog_lock(&plog_recorder_lock);
    plog_set_giving_way(true);
}

/* It sleeps, because a mutex that is locked again at once is not handed over. */
void plog_give_way(void) {
    if (!is_on || ++calls % CALLS_PER_READING != 0 || plog_clock_monotonic() - turn_began < TURN_NANOSECONDS)
        return;
    plog_step_aside();
    nanosleep(&(struct timespec){.tv_nsec = TURN_NANOSECONDS}, NULL);
    plog_step_back(true);
}
