#include "collect/sample/sampler.h"

#include "base/pages.h"
#include "collect/sample/files.h"
#include "collect/sample/recent.h"
#include "collect/sample/team.h"
#include "event/recorder.h"

#include <time.h>

enum { SCRATCHES = 256, LONGEST_WAIT_MS = 200 };

struct scratch {
    struct plog_walk walk;
    char path[PLOG_FILE_PATH_BYTES];
};

static struct {
    struct scratch scratches[SCRATCHES];
    struct plog_trail trails[PLOG_TRAILS];
} * memory;
static _Atomic bool is_on, is_taken[SCRATCHES];

void plog_sampler_reset(void) {
    uint64_t now = plog_clock_monotonic();
    plog_store_reset();
    for (int trail = 0; trail < PLOG_TRAILS; trail++)
        plog_trail_restart(&memory->trails[trail], now);
}

const char *plog_sampler_start(void) {
    const char *problem = plog_unwind_start();
    if (problem)
        return problem;
    if (!PLOG_MAP_ONCE(memory) || !plog_store_start() || !plog_files_start())
        return "memory ran out";
    plog_sampler_reset();
    is_on = true;
    return NULL;
}

/* The wait is bounded, because a thread may be stopped in its handler, or missing in a forked child. */
void plog_sampler_stop(void) {
    is_on = false;
    for (int at = 0, waited = 0; at < SCRATCHES; at++)
        while (is_taken[at] && waited++ < LONGEST_WAIT_MS)
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

struct plog_trail *plog_sampler_trail(enum plog_trail_id trail) {
    return &memory->trails[trail];
}

static void give_back(const struct scratch *scratch) {
    is_taken[scratch - memory->scratches] = false;
}

static struct scratch *take_scratch(void) {
    for (int at = 0; is_on && at < SCRATCHES; at++) {
        if (PLOG_LOAD(is_taken[at]) || atomic_exchange(&is_taken[at], true))
            continue;
        if (is_on)
            return &memory->scratches[at];
        is_taken[at] = false;
        break;
    }
    return NULL;
}

static struct plog_sample_context context_of(const struct plog_thread *thread, enum plog_sample_kind kind) {
    bool records = thread && !plog_thread_is_frozen(thread) && PLOG_LOAD(plog_stage_cell);
    return (struct plog_sample_context){kind, records ? PLOG_ACQUIRE(thread->current) : NULL};
}

struct plog_sample_context plog_sampler_context(enum plog_sample_kind kind) {
    return context_of(PLOG_ACQUIRE(plog_recorder.main), kind);
}

static struct plog_sample_context own_context(bool is_main) {
    const struct plog_thread *own = plog_self;
    if (is_main)
        return plog_sampler_context(PLOG_SAMPLE_RUNNING);
    bool has_own =
        plog_recorder_has(own) && (plog_thread_is_frozen(own) || PLOG_LOAD(own->current)->key != PLOG_ANCHOR_KEY);
    return has_own ? context_of(own, PLOG_SAMPLE_WORKER) : plog_sampler_context(PLOG_SAMPLE_WORKER);
}

static enum plog_team_state own_state(void) {
    return plog_recorder_has(plog_self) && PLOG_LOAD(plog_self->current)->is_mpi_call ? PLOG_TEAM_IN_MPI
                                                                                      : PLOG_TEAM_WORKING;
}

bool plog_sampler_interrupted(const ucontext_t *interrupted, int slot, int64_t nanoseconds) {
    bool is_main = slot == PLOG_MAIN_SLOT;
    struct scratch *scratch = take_scratch();
    if (!scratch)
        return false;
    struct plog_sample_context context = own_context(is_main);
    if (context.open) {
        uint64_t arguments[2];
        plog_processor_registers(interrupted, &scratch->walk.registers);
        plog_unwind(&scratch->walk);
        bool is_in_call = plog_processor_call_arguments(interrupted, arguments);
        int node = plog_store_stack(context, &scratch->walk,
                                    is_in_call ? plog_files_meant_by(arguments, scratch->path) : PLOG_NO_FILE);
        plog_store_charge(node, nanoseconds);
        if (is_main)
            plog_recent_add(node, nanoseconds, false);
        if (is_main)
            plog_trail_add(&memory->trails[PLOG_TRAIL_SAMPLED], node, nanoseconds, plog_clock_monotonic(),
                           (uint64_t)nanoseconds);
        else if (plog_objects_have_openmp())
            plog_store_charge(plog_team_node(&scratch->walk, slot, own_state()), nanoseconds);
    }
    give_back(scratch);
    return true;
}

/* The caller gives the scratch back, unless it is null. */
static struct scratch *unwind_blocked(const struct plog_blocked_thread *thread) {
    struct scratch *scratch = take_scratch();
    if (!scratch)
        return NULL;
    scratch->walk.registers = (struct plog_registers){.pc = thread->pc};
    plog_register_set(&scratch->walk.registers, PLOG_STACK_POINTER, thread->stack_pointer);
    plog_unwind(&scratch->walk);
    return scratch;
}

int plog_sampler_blocked_worker(int slot, const struct plog_blocked_thread *thread) {
    struct scratch *scratch = unwind_blocked(thread);
    if (!scratch)
        return PLOG_NO_NODE;
    int node = plog_team_node(&scratch->walk, slot, thread->is_on_thread ? PLOG_TEAM_WAITING : PLOG_TEAM_WORKING);
    give_back(scratch);
    return node;
}

int plog_sampler_blocked(struct plog_sample_context context, const struct plog_blocked_thread *thread) {
    struct scratch *scratch = unwind_blocked(thread);
    if (!scratch)
        return PLOG_NO_NODE;
    int file = thread->is_in_call ? plog_files_meant_by(thread->arguments, scratch->path) : PLOG_NO_FILE;
    int node = plog_store_stack(context, &scratch->walk, file);
    give_back(scratch);
    return node;
}
