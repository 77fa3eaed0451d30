#include "runtime/run.h"

#include "base/claims.h"
#include "base/clock.h"
#include "base/launcher.h"
#include "base/lock.h"
#include "base/own_stack.h"
#include "base/text.h"
#include "base/warnings.h"
#include "capture/notes.h"
#include "collect/collector.h"
#include "collect/helper_thread.h"
#include "comm/comm.h"
#include "event/events.h"
#include "event/listeners.h"
#include "event/recorder.h"
#include "runtime/network.h"
#include "runtime/outputs.h"
#include "runtime/petsc.h"
#include "runtime/report.h"
#include "runtime/sudden_end.h"
#include "runtime/wrappers.h"
#include "schema/link.h"
#include "stage/stack.h"
#include "stage/steps.h"
#include "view/deliver.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

struct plog_run plog_run;

void plog_run_pin_library(void) {
    static atomic_flag is_pinned = ATOMIC_FLAG_INIT;
    Dl_info place;
    struct link_map *object = NULL;
    if (!atomic_flag_test_and_set(&is_pinned) && dladdr1(&is_pinned, &place, (void **)&object, RTLD_DL_LINKMAP) &&
        *object->l_name && !dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        (void)dlerror();
}

void plog_run_enter(struct plog_guard *guard) {
    plog_guard_enter(guard);
    plog_run_pin_library();
    plog_lock(&plog_run_lock);
}

void plog_run_leave(const struct plog_guard *guard) {
    plog_unlock(&plog_run_lock);
    plog_guard_leave(guard);
}

double plog_run_period(void) {
    const struct plog_option_value *period = plog_run_option("period");
    return period->plain.number > 0 ? period->plain.number : 30;
}

void plog_run_start_clock(void) {
    plog_clock_start(!plog_run_option("clock")->plain.on);
}

int plog_run_lone_rank(void) {
    bool one_of_many = plog_run.ranks > 1 || plog_comm_mpi_state() != PLOG_MPI_UNUSED;
    return one_of_many && !plog_comm_joined() ? plog_run.rank : -1;
}

PLogErr plog_run_check(struct plog_buffer *complaints, struct plog_outputs *outputs) {
    bool is_first = (plog_run.running ? plog_run.rank : plog_launcher().rank) == 0;
    PLogErr error = plog_options_complain(complaints, is_first);
    if (!is_first || !plog_run.running || plog_run.is_provisional || plog_run_option("disable")->plain.on)
        return error;
    struct plog_path_codes codes = plog_outputs_codes();
    codes.lone_rank = -1;
    return plog_first_error(error, plog_outputs_probe(outputs, &codes));
}

PLogErr plog_run_apply_options(void) {
    bool *wants_help = &plog_options_get(&plog_run.options, "help")->plain.on;
    if (*wants_help && plog_run.rank == 0 && !plog_run.is_provisional)
        plog_options_print_help();
    *wants_help = false;
    plog_warnings_set_strict(plog_run_option("strict")->plain.on && !plog_run.is_provisional);
    PLOG_TELL_COLLECTORS(configure, ());
    plog_steps_skip(plog_run_option("skip_steps")->plain.count);
    return plog_events_exclude(&plog_run_option("exclude")->words);
}

static void share_options(void) {
    struct plog_buffer packed = {0};
    PLOG_PACK(&packed, plog_run.identity.labels);
    plog_options_pack(&plog_run.options, &packed);
    plog_run.shares_options = plog_comm_share(&packed);
    if (!plog_run.shares_options) {
        plog_warn_no_memory("options");
    } else if (plog_run.rank != 0) {
        struct plog_reader reader = plog_reader_of(&packed);
        PLOG_UNPACK(&reader, plog_run.identity.labels);
        plog_options_unpack(&plog_run.options, &reader);
    }
    plog_buffer_free(&packed);
    /* A barrier on only some ranks would hang the program, so -log_sync applies only if all ranks share their
     * options. */
    plog_run.sync = plog_run.shares_options && plog_collector_option("sync")->plain.on;
}

static void at_mpi_finalize(void);

static void take_place_in_communicator(void) {
    plog_run.rank = plog_comm_rank();
    plog_run.ranks = plog_comm_size();
    plog_run.identity.labels.first_world_rank = plog_comm_world().rank;
    plog_warnings_set_rank(plog_run.rank);
}

void plog_run_watch_mpi(void) {
    plog_comm_watch_finalize(at_mpi_finalize);
}

void plog_run_join_ranks(const char *call) {
    /* Ranks that have not attached yet come to MPI_Init with the wrappers' run, and the two are one. */
    bool is_implicit = plog_run.is_attached && strcmp(call, "MPI_Init") == 0;
    if (plog_comm_joined() || !plog_comm_join(at_mpi_finalize, (struct plog_meeting){call, true, is_implicit}))
        return;
    take_place_in_communicator();
    share_options();
    plog_run_apply_options();
    PLOG_TELL_COLLECTORS(join, ());
}

bool plog_run_is_forked_child(void) {
    return getpid() != plog_run.identity.process;
}

bool plog_run_may_use_devices(void) {
    return plog_run.ending == PLOG_IN_ORDER && !plog_run_is_forked_child();
}

bool plog_run_prepare_to_report(const char *call) {
    if (plog_run_is_forked_child() && plog_comm_mpi_state() != PLOG_MPI_UNUSED)
        return false;
    if (plog_run.ending == PLOG_IN_ORDER)
        plog_run_join_ranks(call);
    return true;
}

static PLogErr prepare_collectors(void) {
    PLogErr error = PLOG_SUCCESS;
    plog_listeners_clear();
    for (const struct plog_collector *const *each = plog_collectors; *each; each++)
        error = plog_first_error(error, (*each)->prepare ? (*each)->prepare() : PLOG_SUCCESS);
    return error;
}

static PLogErr start(int *argc, char **argv, bool implicit) {
    struct plog_buffer complaints = {0};
    struct plog_setting setting = {.options = &plog_run.options, .complaints = &complaints};
    struct plog_launch launch = plog_launcher();
    bool is_joined = !plog_run.is_attached &&
                     plog_comm_join(at_mpi_finalize, (struct plog_meeting){implicit ? "MPI_Init" : "PLogInitialize",
                                                                           .is_implicit = implicit});
    plog_run.is_spent = true;
    if (implicit && !is_joined)
        return PLOG_SUCCESS;
    plog_run.running = true;
    plog_run.implicit = implicit;
    plog_run.rank = launch.rank;
    plog_run.ranks = launch.ranks;
    plog_warnings_set_rank(plog_run.is_provisional ? PLOG_SILENT_RANK : launch.rank);
    plog_identity_capture(&plog_run.identity, argc ? *argc : 0, argv);
    plog_options_read_environment(setting);
    plog_options_read_arguments(setting, argc, argv);
    plog_petsc_note_own_options();
    if (is_joined)
        take_place_in_communicator();
    if ((!is_joined || plog_run.rank == 0) && !plog_run.is_provisional)
        plog_outputs_claim();
    if (is_joined)
        share_options();

    PLogErr error = plog_run_apply_options();
    PLogErr option_error = plog_run_check(&complaints, &plog_run.options.views);
    option_error = plog_first_error(option_error, prepare_collectors());
    /* All ranks return the same error, so that a program which stops on it stops everywhere. */
    if (!implicit)
        plog_comm_broadcast(&option_error, sizeof option_error);
    error = plog_first_error(option_error, error);

    plog_petsc_forget_older_files();
    plog_run_start_clock();
    PLOG_TELL_COLLECTORS(synchronize, ());
    error = plog_first_error(error, plog_stack_start(!plog_run_option("disable")->plain.on));
    PLOG_TELL_COLLECTORS(start, ());
    plog_helper_start();
    return error;
}

static void release(bool silently) {
    plog_run.sync = false;
    plog_outputs_release();
    plog_comm_leave(silently);
    PLOG_TELL_COLLECTORS(release, ());
    plog_steps_release();
    plog_recorder_release();
    plog_network_forget();
    plog_identity_free(&plog_run.identity);
    plog_run.running = false;
    plog_run.is_attached = false;
    plog_run.implicit = plog_run.shown = plog_run.shares_options = plog_run.has_stopped = false;
}

void plog_run_discard(void) {
    plog_helper_stop();
    plog_recorder_stop(false);
    plog_clock_stop();
    PLOG_TELL_COLLECTORS(stop, (1, true));
    plog_helper_finish(1, true);
    release(plog_run_is_forked_child());
    plog_options_forget_environment(&plog_run.options);
    plog_warnings_uncount(PLOG_ERR_BAD_OPTION);
}

static const char *call_that_ends(void) {
    if (plog_run.ending == PLOG_BY_ABORT)
        return "MPI_Abort";
    if (plog_run.ending == PLOG_BY_SIGNAL)
        return "SIGTERM";
    return plog_run.implicit || plog_run.is_attached ? "MPI_Finalize" : "PLogFinalize";
}

static PLogErr end(const char *lateness) {
    int64_t reading = plog_run.last_reading = plog_clock_ticks();
    bool was_recording = plog_is_recording();
    if (!plog_run_is_forked_child())
        plog_wrappers_warn_of_missed_calls();
    plog_helper_stop();
    plog_run.has_stopped = true;
    PLogErr error = plog_recorder_stop(true);
    error = plog_first_error(error, plog_steps_check_closed());
    plog_clock_stop();
    PLOG_TELL_COLLECTORS(stop, (reading, false));
    if (lateness && was_recording)
        error = plog_warn(PLOG_ERR_LATE_FINALIZE, call_that_ends(), "%s", lateness);
    plog_helper_finish(reading, false);
    if ((plog_run.is_provisional || plog_environment(PLOG_RUN_VARIABLE)) && !plog_run.shown)
        plog_options_view_by_default(&plog_run.options);

    /* A forked child has only a stale copy of the metrics, which must not replace its parent's report. */
    bool reports = !plog_run_is_forked_child() && plog_run_prepare_to_report(call_that_ends());
    if (reports) {
        plog_petsc_note_own_options();
        plog_petsc_spare_its_files();
        error = plog_first_error(plog_report_final(reading), error);
    }

    release(!reports);
    plog_options_free(&plog_run.options);
    plog_run_apply_options();
    plog_notes_clear();
    plog_warnings_clear();
    return error;
}

struct call {
    int *argc;
    char **argv;
    bool implicit;
    const char *lateness;
    PLogErr result;
};

static void call_start(void *context) {
    struct call *call = context;
    call->result = start(call->argc, call->argv, call->implicit);
}

static void call_end(void *context) {
    struct call *call = context;
    call->result = end(call->lateness);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the options are taken out of the count. */
PLogErr plog_run_start(int *argc, char **argv, bool implicit) {
    struct call call = {.argc = argc, .argv = argv, .implicit = implicit};
    plog_on_large_stack(call_start, &call);
    return call.result;
}

PLogErr plog_run_end(const char *lateness) {
    struct call call = {.lateness = lateness};
    plog_on_large_stack(call_end, &call);
    return call.result;
}

static bool has_outputs(void) {
    const struct plog_option *option;
    bool found = plog_run.options.views.count > 0 || plog_environment(PLOG_RUN_VARIABLE);
    for (int number = 0; (option = plog_option_at(number)); number++)
        found |= option->type == PLOG_OPTION_FOLDER && plog_run.options.values[number].words.size > 0;
    return found;
}

static void at_mpi_finalize(void) {
    struct plog_guard guard;
    plog_run_enter(&guard);
    /* With nothing to write, an attached rank waits for no other, since they need not have attached. */
    if (plog_run.is_attached && !plog_comm_joined() && !has_outputs())
        plog_run.ending = PLOG_WITH_PROCESS;
    if (plog_run.running && !plog_run.implicit)
        plog_run_end(plog_run.is_attached ? NULL
                                          : "was not called before MPI_Finalize; the run is reported up to there");
    plog_run_leave(&guard);
}

/* A destructor runs after atexit handlers and C++ destructors, either of which may yet call PLogFinalize. */
__attribute__((destructor)) static void at_exit(void) {
    if (!plog_run.is_provisional)
        plog_run_end_suddenly(plog_run.is_attached ? PLOG_WITH_PROCESS : PLOG_BY_EXIT);
    /* A run on a subset of MPI_COMM_WORLD has kept the claims on its output names until now. */
    plog_claims_abandon();
}
