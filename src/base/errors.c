#include "base/errors.h"

#include "base/compiler.h"

#include <string.h>

struct error {
    const char *key;
    const char *meaning;
};

static const struct error *describe(PLogErr error) {
    static const struct error unknown = {"unknown", "not a PLog error code"};
    static const struct error errors[] = {
        [PLOG_SUCCESS] = {"success", "success"},
        [PLOG_ERR_BAD_ARGUMENT] = {"bad_argument", "an unknown handle, a null pointer or an amount out of range"},
        [PLOG_ERR_NOT_FOUND] = {"not_found", "nothing is registered under that name"},
        [PLOG_ERR_END_WITHOUT_BEGIN] = {"end_without_begin", "an end without its begin"},
        [PLOG_ERR_LEFT_OPEN] = {"left_open", "something was begun and never ended"},
        [PLOG_ERR_WRONG_THREAD] = {"wrong_thread", "a call that belongs to the thread that initialized"},
        [PLOG_ERR_EMPTY_POP] = {"empty_pop", "a pop with only Main Stage on the stack"},
        [PLOG_ERR_LATE_FINALIZE] = {"late_finalize", "PLogFinalize was forgotten, or called after MPI_Finalize"},
        [PLOG_ERR_LIMIT] = {"limit", "out of memory, or past a limit"},
        [PLOG_ERR_BAD_OPTION] = {"bad_option", "a bad option, or a path that cannot be written"},
        [PLOG_ERR_WRITE_FAILED] = {"write_failed", "a report could not be written"},
        [PLOG_ERR_DEVICE] = {"device", "there is no GPU, or a GPU timer or a counter failed"},
    };
    return error >= 0 && error < PLOG_COUNT_OF(errors) ? &errors[error] : &unknown;
}

const char *plog_error_key(PLogErr error) {
    return describe(error)->key;
}

PLogErr plog_error_with_key(const char *key) {
    for (PLogErr error = 0; describe(error) != describe(-1); error++)
        if (strcmp(describe(error)->key, key) == 0)
            return error;
    return PLOG_SUCCESS;
}

const char *PLogErrorString(PLogErr error) {
    return describe(error)->meaning;
}
