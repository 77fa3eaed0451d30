#include "runtime/wrappers.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/text.h"
#include "base/warnings.h"
#include "comm/comm.h"
#include "device/usage.h"
#include "event/events.h"
#include "event/listeners.h"
#include "event/pause.h"
#include "event/recorder.h"
#include "event/work.h"
#include "event/wrapped.h"
#include "runtime/run.h"
#include "runtime/sudden_end.h"
#include "schema/link.h"

#include <dlfcn.h>
#include <math.h>

/* Guarded by the run's lock. */
static bool program_makes_runs;
static void (*warn_of_missed_calls)(void);

void plog_wrappers_warn_of_missed_calls(void) {
    if (warn_of_missed_calls && plog_is_recording())
        warn_of_missed_calls();
}

void plog_wrappers_tell_of_own_run(void) {
    void (*saw_own_run)(void);
    PLOG_SET_FUNCTION(saw_own_run, plog_loaded_function("PLogPrivateSawOwnRun", NULL));
    if (saw_own_run && plog_environment(PLOG_RUN_VARIABLE))
        saw_own_run();
}

void plog_wrappers_give_way(void) {
    if (!program_makes_runs)
        plog_wrappers_tell_of_own_run();
    program_makes_runs = true;
    if (plog_run.implicit)
        plog_run_discard();
}

static void attach(void) {
    PLOG_STORE(plog_traffic_is_wrapped, true);
}

static PLogEvent register_call(const char *name, PLogKind kind) {
    PLogClass mpi = PLOG_CLASS_NONE;
    PLogEvent event = 0;
    PLogClassRegister("MPI", &mpi);
    if (PLogEventRegister(name, mpi, &event) == PLOG_SUCCESS)
        plog_event_mark_wrapped(event, kind);
    return event;
}

static PLogEvent register_counter(const char *name) {
    PLogEvent event = 0;
    PLogEventRegister(name, PLOG_CLASS_NONE, &event);
    return event;
}

static void mpi_started(const struct plog_mpi_world *world, bool implicit, double seconds_in_init,
                        void (*warner)(void)) {
    struct plog_guard guard;
    plog_run_enter(&guard);
    plog_wrapped_world = world;
    plog_run.seconds_in_init = seconds_in_init;
    plog_run.seconds_before_init = fmax(plog_usage_age() - seconds_in_init, 0);
    warn_of_missed_calls = warner;
    if (plog_run.running)
        plog_run_join_ranks("MPI_Init");
    else if (implicit && !program_makes_runs)
        plog_run_start(NULL, NULL, true);
    plog_run_leave(&guard);
}

double plog_run_seconds_in_mpi_finalize(int64_t reading) {
    const struct plog_thread *thread = plog_recorder.main;
    if (!plog_run.is_in_mpi_finalize || reading <= plog_run.finalize_reading || !thread ||
        plog_thread_is_frozen(thread))
        return 0;
    return (double)(reading - plog_run.finalize_reading) / plog_clock_rate();
}

/* If only some ranks started a run of their own, their report is the one that counts. The other ranks discard the
 * wrappers' run, so that they do not wait for them. */
static void mpi_finishing(void) {
    struct plog_guard guard;
    plog_run_enter(&guard);
    plog_run.finalize_reading = plog_run.implicit ? plog_clock_ticks() : INT64_MAX;
    plog_run.is_in_mpi_finalize = true;
    bool makes_runs = program_makes_runs;
    /* This wait never ends in a job that hangs, and the report at SIGTERM needs the lock. */
    plog_unlock(&plog_run_lock);
    bool some_rank_made_runs = plog_comm_any_in_world(makes_runs);
    plog_lock(&plog_run_lock);
    if (plog_run.implicit && some_rank_made_runs)
        plog_run_discard();
    else if (plog_run.implicit)
        plog_run_end(NULL);
    plog_run.is_in_mpi_finalize = false;
    plog_run_leave(&guard);
}

static void mpi_aborting(void) {
    plog_run_end_suddenly(PLOG_BY_ABORT);
}

static void warn_unmeasured(const char *name, const char *why) {
    plog_warn(PLOG_ERR_LIMIT, name, "%s", why);
}

static void tell_why_no_run(const char *why) {
    if (plog_launcher().rank == 0)
        plog_print_line("PLog warning: the program %s", why);
}

static void warn_no_memory(void) {
    plog_warn_no_memory("MPI requests");
}

static const struct plog_link own_link = {.version = PLOG_LINK_VERSION,
                                          .attach = attach,
                                          .register_call = register_call,
                                          .register_counter = register_counter,
                                          .begin = plog_wrapped_begin,
                                          .end = plog_wrapped_end,
                                          .begin_untimed = plog_wrapped_begin_untimed,
                                          .end_untimed = plog_wrapped_end_untimed,
                                          .note = plog_wrapped_note,
                                          .moved = plog_wrapped_moved,
                                          .define = plog_listeners_define,
                                          .set_profiling = plog_pause_set_profiling,
                                          .mpi_started = mpi_started,
                                          .mpi_finishing = mpi_finishing,
                                          .mpi_aborting = mpi_aborting,
                                          .exiting_at_once = plog_run_tell_of_no_report,
                                          .mpi_fits = plog_comm_mpi_fits,
                                          .warn_no_memory = warn_no_memory,
                                          .warn_unmeasured = warn_unmeasured,
                                          .tell_why_no_run = tell_why_no_run};

const struct plog_link *PLogPrivateLink(void) {
    return &own_link;
}

__attribute__((constructor)) static void offer_this_copy(void) {
    /* If this copy of PLog is inside a shared object, its symbols may be interposed by a copy that was loaded
     * earlier. */
    const struct plog_link *(*volatile link_in_use)(void) = PLogPrivateLink;
    if (plog_loaded_is_plog(&own_link) || link_in_use() != &own_link)
        return;
    const struct plog_link **offer = dlsym(RTLD_DEFAULT, "PLogPrivateOffer");
    if (offer) {
        plog_run_pin_library();
        *offer = &own_link;
    } else { /* A failed lookup must not be left for the program's own dlerror(). */
        (void)dlerror();
    }
}
