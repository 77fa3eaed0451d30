#include "collect/sample/team.h"

#include "collect/sample/sampler.h"

static bool is_runtime(struct plog_frame frame) {
    return frame.object < PLOG_NO_OBJECT && plog_object_numbered(frame.object)->is_openmp_runtime;
}

static bool is_programs(struct plog_frame frame) {
    return !is_runtime(frame) && !(frame.object < PLOG_NO_OBJECT && plog_object_numbered(frame.object)->is_c_library);
}

struct plog_team_position plog_team_position_of(const struct plog_frame *frames, int count) {
    struct plog_team_position position = {0};
    for (int at = count - 1; at >= 0; at--) {
        if (is_runtime(frames[at])) {
            position.has_runtime = position.is_waiting = true;
        } else if (is_programs(frames[at])) {
            position.is_waiting = false;
            if (!position.has_runtime)
                position.site = &frames[at];
            else if (!position.body)
                position.body = &frames[at];
        }
    }
    return position.has_runtime ? position : (struct plog_team_position){0};
}

/* An incomplete stack may have lost the runtime's frames. Its time counts if the thread proves to be in the team. */
int plog_team_node(const struct plog_walk *walk, int slot, enum plog_team_state state) {
    struct plog_team_position position = plog_team_position_of(walk->frames, walk->count);
    bool is_in_team = position.has_runtime && (position.body || !position.site);
    if (!is_in_team && (walk->is_complete || position.has_runtime || state != PLOG_TEAM_WORKING))
        return PLOG_NO_NODE;
    return plog_store_thread(position.body,
                             slot * PLOG_TEAM_STATES + (int)(position.is_waiting ? PLOG_TEAM_WAITING : state));
}

void plog_team_charge_not_sampled(int slot, int64_t nanoseconds) {
    if (slot != PLOG_MAIN_SLOT && plog_objects_have_openmp() && plog_sampler_context(PLOG_SAMPLE_WORKER).open)
        plog_store_charge(plog_store_thread(NULL, slot * PLOG_TEAM_STATES + PLOG_TEAM_NOT_SAMPLED), nanoseconds);
}
