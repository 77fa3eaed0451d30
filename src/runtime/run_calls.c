/* The calls that begin, set up and end a run. */
#include "base/clock.h"
#include "base/warnings.h"
#include "collect/collector.h"
#include "comm/comm.h"
#include "event/recorder.h"
#include "runtime/outputs.h"
#include "runtime/petsc.h"
#include "runtime/run.h"
#include "runtime/wrappers.h"
#include "stage/steps.h"

static enum plog_moment moment(void) {
    if (!plog_run.running || plog_run.implicit)
        return PLOG_BEFORE_RUN;
    return plog_steps_have_begun() ? PLOG_ANY_TIME : PLOG_BEFORE_FIRST_STEP;
}

/* Checks the options that were just set, and applies them if a run is in progress. */
static PLogErr take_up_options(struct plog_buffer *complaints) {
    PLogErr error = plog_run_check(complaints, &plog_run.options.views);
    if (plog_run.running)
        plog_outputs_claim_views();
    return plog_run.running ? plog_first_error(error, plog_run_apply_options()) : error;
}

PLogErr PLogInitialize(int *argc, char ***argv) {
    struct plog_guard guard;
    PLogErr error = PLOG_SUCCESS;
    plog_run_enter(&guard);
    if (plog_run.depth++ == 0) {
        plog_wrappers_give_way();
        error = plog_run_start(argc, argv ? *argv : NULL, false);
    } else if (plog_run.running && argc && argv) {
        /* A library may have initialized first, with no arguments. */
        struct plog_buffer complaints = {0};
        struct plog_setting setting = {.options = &plog_run.options, .moment = moment(), .complaints = &complaints};
        plog_options_read_arguments(setting, argc, *argv);
        plog_petsc_note_own_options();
        error = take_up_options(&complaints);
    }
    plog_run_leave(&guard);
    return error;
}

static PLOG_NOINLINE PLogErr attach(_Atomic bool *is_settled) {
    struct plog_guard guard;
    PLogErr error = PLOG_SUCCESS;
    plog_run_enter(&guard);
    if (!plog_run.is_spent && plog_comm_mpi_state() != PLOG_MPI_FINISHED) {
        plog_wrappers_tell_of_own_run();
        plog_run.depth++;
        plog_run.is_attached = true;
        error = plog_run_start(NULL, NULL, false);
    }
    *is_settled = !plog_run.is_attached || plog_comm_mpi_has_started();
    if (plog_run.is_attached)
        plog_run_watch_mpi();
    plog_run_leave(&guard);
    return error;
}

PLogErr PLogAttach(void) {
    static _Atomic bool is_settled;
    if (PLOG_ACQUIRE(is_settled))
        return PLOG_SUCCESS;
    /* Only the thread that started the run may be allowed to call MPI. */
    bool awaits_mpi = plog_run.is_attached && (!plog_comm_mpi_has_started() ||
                                               (plog_is_recording() && plog_self != PLOG_LOAD(plog_recorder.main)));
    return awaits_mpi ? PLOG_SUCCESS : attach(&is_settled);
}

PLogErr PLogFinalize(void) {
    struct plog_guard guard;
    PLogErr error = PLOG_SUCCESS;
    plog_run_enter(&guard);
    if (plog_run.depth == 0)
        error = plog_warn(PLOG_ERR_END_WITHOUT_BEGIN, __func__, "came without a PLogInitialize; it is ignored");
    else if (--plog_run.depth == 0 && !plog_run.running)
        error = PLOG_ERR_LATE_FINALIZE;
    else if (plog_run.depth == 0)
        error =
            plog_run_end(plog_comm_mpi_state() != PLOG_MPI_FINISHED
                             ? NULL
                             : "came after MPI_Finalize; each rank reports alone, and to FILE.RANK in place of FILE");
    plog_run_leave(&guard);
    return error;
}

PLogErr PLogSetOption(const char *name, const char *value) {
    if (!name)
        return plog_warn_null(__func__);
    const struct plog_option *option = plog_option_named(name, strlen(name));
    if (!option)
        return plog_warn(PLOG_ERR_BAD_OPTION, name,
                         "is no option; -log_help lists them, and PLogSetOption takes their names without -log_");
    struct plog_guard guard;
    struct plog_buffer complaints = {0};
    plog_run_enter(&guard);
    struct plog_setting setting = {&plog_run.options, PLOG_SOURCE_PROGRAM, moment(), &complaints, false};
    plog_option_set(&setting, option, name, value);
    PLogErr error = take_up_options(&complaints);
    plog_run_leave(&guard);
    return error;
}

static void add_option_text(struct plog_buffer *text, const struct plog_option *option) {
    bool is_given = plog_run_option(option->name)->source != PLOG_SOURCE_NONE;
    if (!is_given && option->is_on_under_run)
        plog_buffer_format(text, "%d", plog_collector_has_run_defaults());
    else if (!is_given && option->otherwise)
        plog_buffer_add_text(text, option->otherwise);
    else
        plog_options_add_text(&plog_run.options, option, text);
}

PLogErr PLogGetOption(const char *name, const char **value) {
    static struct plog_names given_texts;
    if (value)
        *value = "";
    if (!name || !value)
        return plog_warn_null(__func__);
    const struct plog_option *option = plog_option_named(name, strlen(name));
    if (!option)
        return PLOG_ERR_NOT_FOUND;
    struct plog_guard guard;
    struct plog_buffer text = {0};
    plog_run_enter(&guard);
    add_option_text(&text, option);
    int id = text.failed ? -1 : plog_names_intern(&given_texts, plog_buffer_text(&text));
    if (id >= 0)
        *value = plog_names_text(&given_texts, id);
    plog_buffer_free(&text);
    plog_run_leave(&guard);
    return id >= 0 ? PLOG_SUCCESS : plog_warn_no_memory(__func__);
}

PLogErr PLogSetClock(uint64_t (*now)(void *), void *context) {
    PLogErr error = PLOG_SUCCESS;
    struct plog_guard guard;
    plog_run_enter(&guard);
    plog_wrappers_give_way();
    if (plog_run.running)
        error = plog_warn(PLOG_ERR_BAD_ARGUMENT, __func__, "came after PLogInitialize; the call is ignored");
    else
        plog_clock_replace(now, context);
    plog_run_leave(&guard);
    return error;
}
