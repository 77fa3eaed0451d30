#include "event/recorder.h"

#include "base/lock.h"
#include "base/warnings.h"
#include "event/listeners.h"
#include "event/overlap.h"
#include "event/spans.h"
#include "event/tree.h"

#include <pthread.h>
#include <stdlib.h>

int PLogRecording;
struct plog_recorder plog_recorder;

/* This weak symbol is null unless the program links an OpenMP runtime. */
extern int omp_get_thread_num(void) __attribute__((weak, visibility("default")));

static int joined_threads; /* Of this run. The recorder's lock guards it. */
static pthread_key_t exit_key;
static bool exit_key_exists;

struct plog_thread *plog_recorder_next(const struct plog_thread *thread) {
    struct plog_thread *next = thread ? thread->next : PLOG_ACQUIRE(plog_recorder.threads);
    while (next && !plog_recorder_has(next))
        next = next->next;
    return next;
}

/* Static functions from here on need the recorder's lock. */

static void mark_all_stale(void) {
    for (struct plog_thread *thread = PLOG_LOAD(plog_recorder.threads); thread; thread = thread->next)
        atomic_fetch_or(&thread->mode, PLOG_MODE_STALE);
}

static void apply_resets(struct plog_thread *thread) {
    if (thread->resets != plog_recorder.resets)
        plog_thread_reset(thread, plog_recorder.reset_reading);
    thread->resets = plog_recorder.resets;
}

/* An open MPI call is not the program's mistake, since a thread may well be waiting in MPI when the run ends. */
static bool is_the_programs_to_close(const struct plog_node *node) {
    if (plog_node_type(node) == PLOG_NODE_EVENT)
        return !node->is_mpi_call;
    return plog_node_type(node) == PLOG_NODE_STAGE && node->level != PLOG_WARM_UP_LEVEL;
}

static PLogErr warn_of_open_calls(const struct plog_thread *thread, const char *until) {
    PLogErr error = PLOG_SUCCESS;
    for (const struct plog_node *node = thread->root.next_of_thread; node; node = node->next_of_thread)
        if (plog_node_is_detached(node))
            error = plog_overlap_warn_abandoned(node);
        else if (plog_node_is_open(node) && is_the_programs_to_close(node))
            error = plog_warn(PLOG_ERR_LEFT_OPEN, node->name, "was still %s %s; it is counted up to then",
                              plog_node_type(node) == PLOG_NODE_STAGE ? "pushed" : "open", until);
    return error;
}

/* Closes an exiting thread's calls. Its metrics are kept, and its stack is left empty for the next thread to use. */
static void wind_down(struct plog_thread *thread, int64_t now) {
    warn_of_open_calls(thread, "when its thread ended");
    for (struct plog_node *node = PLOG_LOAD(thread->current); node->key != PLOG_ANCHOR_KEY; node = node->parent)
        plog_thread_close(thread, node, now);
    plog_overlap_forget(thread);
    thread->chosen = NULL;
    thread->pauses = 0;
    thread->profiling_off = false;
    thread->unslotted = 0;
    plog_thread_settle(thread);
}

static void on_thread_exit(void *value) {
    struct plog_thread *thread = value;
    bool recording = plog_recorder_enter() && !thread->is_main;
    int64_t now = recording ? plog_thread_now(thread) : 0;
    plog_listeners_catch_up(recording ? thread : NULL);
    plog_thread_release_attachments(thread);
    plog_lock(&plog_recorder_lock);
    if (recording && plog_is_recording() && plog_recorder_has(thread))
        wind_down(thread, now);
    if (!plog_recorder_has(thread))
        plog_tree_free(thread);
    thread->in_use = false;
    plog_self = NULL;
    plog_unlock(&plog_recorder_lock);
}

static struct plog_thread *find_or_add_unused_thread(void) {
    /* Prefer a recorder that already belongs to this run, so that successive threads accumulate in one tree. */
    struct plog_thread *unused = NULL;
    for (struct plog_thread *thread = PLOG_LOAD(plog_recorder.threads); thread; thread = thread->next) {
        if (thread->in_use || thread == PLOG_LOAD(plog_recorder.main))
            continue;
        if (plog_recorder_has(thread))
            return thread;
        unused = thread;
    }
    if (unused)
        return unused;
    struct plog_thread *thread = aligned_alloc(alignof(struct plog_thread), sizeof *thread);
    if (!thread)
        return NULL;
    memset(thread, 0, sizeof *thread);
    thread->next = PLOG_LOAD(plog_recorder.threads);
    thread->number = thread->next ? thread->next->number + 1 : 0;
    PLOG_RELEASE(plog_recorder.threads, thread);
    return thread;
}

static struct plog_thread *own_thread(void) {
    if (plog_self)
        return plog_self;
    struct plog_thread *thread = find_or_add_unused_thread();
    if (!thread)
        return NULL;
    thread->in_use = true;
    PLOG_STORE(thread->is_inherited, plog_recorder_has(thread));
    if (!exit_key_exists)
        exit_key_exists = pthread_key_create(&exit_key, on_thread_exit) == 0;
    if (exit_key_exists)
        pthread_setspecific(exit_key, thread);
    plog_self = thread;
    return thread;
}

static void join_run(struct plog_thread *thread, bool is_main) {
    plog_tree_free(thread);
    plog_tree_plant(thread, is_main ? plog_key(PLOG_NODE_STAGE, PLOG_STAGE_MAIN) : PLOG_ANCHOR_KEY);
    int number_in_team = !is_main && omp_get_thread_num ? omp_get_thread_num() : 0;
    joined_threads = is_main ? 1 : joined_threads + 1;
    thread->shown_number = number_in_team > 0 ? number_in_team : joined_threads - 1;
    PLOG_STORE(thread->is_inherited, false);
    thread->is_main = is_main;
    thread->stage_inactive = false;
    thread->stage = &thread->root;
    thread->origin = plog_clock_origin();
    thread->pauses = 0;
    thread->profiling_off = false;
    thread->unslotted = 0;
    thread->resets = plog_recorder.resets;
    PLOG_STORE(thread->frozen_ticks, 0);
    PLOG_STORE(thread->latest_reading, 1);
    for (int amount = 0; amount < PLOG_AMOUNTS; amount++) {
        thread->declared[amount] = 0;
        PLOG_STORE(thread->lent[amount], 0);
    }
    PLOG_STORE(thread->listening_nanoseconds, 0);
    PLOG_STORE(thread->other_costs, 0);
    thread->chosen = NULL;
    thread->spending = (struct plog_spending){0};
    thread->cpu_check = (struct plog_cpu_check){0};
    PLOG_STORE(thread->mode, (plog_clock_source() == PLOG_CLOCK_COUNTER ? 0U : PLOG_MODE_OTHER_CLOCK) |
                                 plog_listeners_mode() | plog_budget_mode());
    PLOG_STORE(thread->run, PLOG_LOAD(plog_recorder.run));
}

struct plog_thread *plog_recorder_catch_up(void) {
    if (!plog_is_recording())
        return NULL;
    if (!plog_recorder_has(plog_self))
        plog_thread_release_attachments(plog_self);
    plog_lock(&plog_recorder_lock);
    bool recording = plog_is_recording();
    struct plog_thread *thread = recording ? own_thread() : NULL;
    if (thread) {
        if (!plog_recorder_has(thread))
            join_run(thread, false);
        apply_resets(thread);
        atomic_fetch_and(&thread->mode, ~(unsigned)PLOG_MODE_STALE);
    }
    plog_unlock(&plog_recorder_lock);
    if (recording && !thread)
        plog_warn_no_memory("a thread's recorder");
    return thread;
}

void plog_recorder_catch_up_listeners(void) {
    if (plog_self)
        plog_listeners_catch_up(plog_recorder_enter());
}

PLogErr plog_recorder_start(bool enabled, const char *main_stage_name) {
    plog_thread_release_attachments(plog_self);
    plog_lock(&plog_recorder_lock);
    PLOG_OWNER_ADD(plog_recorder.run, 1);
    plog_recorder.reset_reading = 1;
    plog_recorder.has_extras = false;
    struct plog_thread *thread = enabled ? own_thread() : NULL;
    if (thread) {
        join_run(thread, true);
        thread->root.name = main_stage_name;
        PLOG_STORE(thread->root.muted, true);
        plog_thread_open(thread, &thread->root, 1);
        PLOG_STORE(plog_stage_cell, NULL);
        PLOG_RELEASE(plog_recorder.main, thread);
        __atomic_store_n(&PLogRecording, 1, __ATOMIC_RELEASE);
    }
    plog_unlock(&plog_recorder_lock);
    return enabled && !thread ? plog_warn_no_memory("PLogInitialize") : PLOG_SUCCESS;
}

PLogErr plog_recorder_stop(bool warn) {
    PLogErr error = PLOG_SUCCESS;
    plog_recorder_catch_up_listeners();
    plog_thread_release_attachments(plog_self);
    plog_lock(&plog_recorder_lock);
    __atomic_store_n(&PLogRecording, 0, __ATOMIC_RELEASE);
    mark_all_stale();
    for (const struct plog_thread *thread = NULL; warn && (thread = plog_recorder_next(thread));)
        error = plog_first_error(error, warn_of_open_calls(thread, "at the end of the run"));
    error = plog_first_error(error, plog_spans_stop(warn));
    plog_unlock(&plog_recorder_lock);
    return error;
}

void plog_recorder_release(void) {
    plog_lock(&plog_recorder_lock);
    PLOG_OWNER_ADD(plog_recorder.run, 1);
    PLOG_STORE(plog_recorder.main, NULL);
    for (struct plog_thread *thread = PLOG_LOAD(plog_recorder.threads); thread; thread = thread->next)
        if (!thread->in_use || thread == plog_self)
            plog_tree_free(thread);
    plog_unlock(&plog_recorder_lock);
}

PLogErr PLogReset(void) {
    if (!plog_is_recording())
        return PLOG_SUCCESS;
    int64_t reading = plog_clock_ticks();
    plog_lock(&plog_recorder_lock);
    plog_recorder.resets++;
    if (reading > plog_recorder.reset_reading)
        plog_recorder.reset_reading = reading;
    mark_all_stale();
    plog_unlock(&plog_recorder_lock);
    plog_listeners_reset();
    plog_recorder_catch_up_listeners();
    if (plog_listeners_mode() & PLOG_MODE_TRACED)
        plog_listeners_note(plog_recorder_enter(), &(struct plog_record){.type = PLOG_RECORD_RESET, .ticks = reading});
    return PLOG_SUCCESS;
}
