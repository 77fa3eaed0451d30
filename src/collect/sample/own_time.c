#include "collect/sample/own_time.h"

#include "collect/sample/sampler.h"
#include "profile/fields.h"

#include <stdlib.h>

/* Returns the place of the innermost of the program's own functions before `end`, or -1. One without a symbol is
 * passed over if a caller other than the outermost has a name. */
static int own_before(struct plog_folder *folder, const struct plog_path *path, int end) {
    int found = -1;
    for (int at = end - 1; at >= 0; at--) {
        struct plog_function function = plog_folder_function(folder, path->functions[at]);
        if (function.is_library_routine || (function.role != PLOG_ROLE_NONE && function.role != PLOG_ROLE_UNMASK))
            continue;
        if (!function.has_no_symbol)
            return found < 0 || at > 0 ? at : found;
        found = found < 0 ? at : found;
    }
    return found;
}

/* An OpenMP region's body goes by the name of the function that holds it. */
static void add_name(struct plog_buffer *names, const struct plog_judged_samples *samples, int at) {
    bool is_there = at >= 0 && at < samples->path->length;
    struct plog_fields fields =
        plog_fields_split(is_there ? plog_folder_name(samples->folder, samples->path->functions[at]) : "");
    const char *name = fields.text[PLOG_FIELD_NAME], *suffix = strstr(name, "._omp_fn.");
    suffix = suffix ? suffix : strstr(name, ".omp_outlined");
    plog_buffer_add(names, name, suffix ? (size_t)(suffix - name) : strlen(name));
    plog_buffer_add(names, "", 1);
    plog_buffer_free(&fields.storage);
}

/* Returns the row. `function` gets the id of the function's name alone. */
static int add_node(struct plog_profile *whole, const struct plog_judged_samples *samples, int node, int *function) {
    const struct plog_path *path = samples->path;
    struct plog_buffer names = {0}, joined = {0};
    plog_fold(samples->folder, node, samples->path);
    int own = own_before(samples->folder, path, path->length);
    own = own < 0 ? 0 : own;
    add_name(&names, samples, own);
    add_name(&names, samples, own_before(samples->folder, path, own));
    add_name(&names, samples, own + 1);
    const char *name = plog_buffer_next_word(&names, NULL), *caller = plog_buffer_next_word(&names, name);
    if (!names.failed)
        plog_fields_join(
            &joined,
            (const char *[]){name, strcmp(name, caller) ? caller : "", plog_buffer_next_word(&names, caller),
                             plog_column_info(PLOG_TABLE_BREAKDOWN, (enum plog_metric)samples->nodes[node].part)->key});
    whole->incomplete |= names.failed || joined.failed;
    *function = plog_profile_repaired_name(whole, plog_buffer_text(&names));
    int row = plog_profile_row(whole, PLOG_TABLE_OWN_TIME, PLOG_ABSENT,
                               plog_profile_name(whole, plog_buffer_text(&joined)), 0);
    plog_buffer_free(&names);
    plog_buffer_free(&joined);
    return row;
}

static void add_trail(float bins[PLOG_COURSE_BINS], enum plog_trail_id id, const int *functions, int function,
                      int last_node, double run_time) {
    const struct plog_trail *trail = plog_sampler_trail(id);
    for (int slot = 0; slot < trail->used; slot++) {
        int node = PLOG_LOAD(trail->slots[slot].node);
        double bin = (slot + 0.5) * (double)trail->width / 1e9 / run_time * PLOG_COURSE_BINS;
        if (bin < PLOG_COURSE_BINS && (!functions || (node <= last_node && functions[node] == function)))
            bins[(int)bin] += PLOG_LOAD(trail->slots[slot].nanoseconds) / 1e9F;
    }
}

/* `functions` has each node's function, as the id of its name plus one, or 0. */
static void fill_course(struct plog_profile *profile, const struct plog_profile *whole,
                        const struct plog_judged_samples *samples, const int *functions) {
    double run_time = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).sum;
    int names = plog_names_count(&whole->names);
    double *seconds = run_time > 0 ? calloc((size_t)names + 1, sizeof *seconds) : NULL;
    if (!seconds)
        return;
    for (int node = 1; node <= samples->last_node; node++)
        seconds[functions[node]] += functions[node] ? samples->nodes[node].seconds : 0;
    add_trail(profile->course.descheduled, PLOG_TRAIL_DESCHEDULED, NULL, 0, 0, run_time);
    for (int at = 0; at < PLOG_COURSE_FUNCTIONS; at++) {
        struct plog_course_function *function = &profile->course.functions[at];
        int longest = 0;
        for (int id = 1; id <= names; id++)
            longest = seconds[id] > seconds[longest] ? id : longest;
        if (longest == 0)
            break;
        seconds[longest] = 0;
        function->name = plog_first_field_hash(plog_profile_text(whole, longest - 1));
        add_trail(function->seconds, PLOG_TRAIL_SAMPLED, functions, longest, samples->last_node, run_time);
        add_trail(function->seconds, PLOG_TRAIL_BLOCKED, functions, longest, samples->last_node, run_time);
    }
    free(seconds);
}

void plog_own_time_fill(struct plog_profile *profile, struct plog_profile *whole,
                        const struct plog_judged_samples *samples) {
    int *functions = calloc((size_t)samples->last_node + 1, sizeof *functions);
    whole->incomplete |= !functions;
    for (int node = 1; functions && node <= samples->last_node && !samples->folder->has_failed; node++) {
        const struct plog_timed_node *timed = &samples->nodes[node];
        if (timed->seconds <= 0 || timed->is_workers || timed->part == PLOG_PART_MPI_TRANSFER ||
            timed->part == PLOG_PART_DESCHEDULED)
            continue;
        plog_profile_add(whole, PLOG_TABLE_OWN_TIME, add_node(whole, samples, node, &functions[node]),
                         (enum plog_metric)PLOG_SAMPLED_SECONDS, timed->seconds);
        functions[node]++;
    }
    if (functions && samples->last_node > 0)
        fill_course(profile, whole, samples, functions);
    free(functions);
}
