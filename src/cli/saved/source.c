#include "cli/saved/source.h"

#include "cli/commands.h"
#include "profile/json/load.h"

#include <math.h>
#include <sys/stat.h>

struct visiting {
    const struct plog_profile *all;
    plog_rank_visitor *visit; /* If this is null, the ranks are only checked. */
    void *context;
};

static void visit_rank(void *context, const struct plog_item *rank) {
    const struct visiting *visiting = context;
    struct plog_profile profile;
    plog_load_rank(&profile, rank, visiting->all);
    if (visiting->visit && !rank->document->failed)
        visiting->visit(visiting->context, &profile);
    plog_profile_free(&profile);
}

static void read_file(struct plog_saved *saved, const char *path) {
    struct plog_document *document = &saved->document;
    /* The ranks may come before the run, so they are checked without it. */
    plog_profile_init(&saved->profile, 0);
    struct plog_item root = plog_document_read(
        document, path,
        &(struct plog_streamed_list){"per_rank", visit_rank, &(struct visiting){.all = &saved->profile}});
    plog_load_profile(&saved->profile, &root);
    struct plog_item ranks = plog_item_member(&root, "per_rank");
    plog_item_next(&ranks, &(struct plog_item){0}); /* It must be a list. */
    if (*document->list_fault)
        plog_item_fail(&root, "%s", document->list_fault);
    if (ranks.value && document->list_length != saved->profile.ranks && !saved->profile.incomplete)
        plog_item_fail(&ranks, "has %d ranks, where run.ranks is %d", document->list_length, saved->profile.ranks);
    saved->has_ranks = ranks.value || saved->profile.ranks == 1;
    plog_document_forget_values(document);
}

bool plog_saved_open(struct plog_saved *saved, const char *path, struct plog_buffer *problem) {
    struct stat status;
    *saved = (struct plog_saved){.is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode)};
    if (saved->is_folder) {
        saved->has_ranks = true;
        return plog_snapshots_merge(&saved->snapshots, path, &saved->profile, problem);
    }
    read_file(saved, path);
    if (saved->document.failed)
        plog_buffer_format(problem, "%s: %s", path, saved->document.fault);
    return !saved->document.failed;
}

bool plog_saved_open_or_complain(struct plog_saved *saved, const char *path) {
    struct plog_buffer problem = {0};
    bool opened = plog_saved_open(saved, path, &problem);
    if (!opened)
        plog_command_fail("%s", problem.failed ? "there is not enough memory" : plog_buffer_text(&problem));
    plog_buffer_free(&problem);
    return opened;
}

void plog_saved_close(struct plog_saved *saved) {
    plog_profile_free(&saved->profile);
    plog_document_free(&saved->document);
    plog_snapshots_free(&saved->snapshots);
}

bool plog_saved_each_rank(const void *source, plog_rank_visitor *visit, void *context) {
    const struct plog_saved *saved = source;
    if (saved->is_folder)
        return plog_snapshots_each_rank(&saved->snapshots, visit, context);
    struct visiting visiting = {&saved->profile, visit, context};
    if (saved->document.list_start > 0)
        return plog_document_visit_again(&saved->document,
                                         &(struct plog_streamed_list){"per_rank", visit_rank, &visiting});
    visit(context, &saved->profile);
    return true;
}

struct banding {
    struct plog_profile *merged;
    uint64_t keys[PLOG_BANDED_ROWS];
};

static void add_to_bands(void *context, const struct plog_profile *own) {
    const struct banding *banding = context;
    struct plog_bands *bands = &banding->merged->bands;
    struct plog_buffer times = {0};
    const uint64_t *key = banding->keys;
    if (own->first_rank >= bands->ranks)
        return;
    int band = own->first_rank / plog_ranks_per_band(bands);
    plog_bands_list_times(own, &times);
    PLOG_EACH (struct plog_banded_row, banded, bands->rows) {
        double seconds = plog_bands_time_of(&times, *key++);
        banded->mean[band] += seconds;
        banded->max[band] = fmax(banded->max[band], seconds);
    }
    banding->merged->incomplete |= times.failed;
    plog_buffer_free(&times);
}

void plog_saved_add_bands(struct plog_saved *saved) {
    struct banding banding = {.merged = &saved->profile};
    if (!saved->has_ranks || saved->profile.ranks == 1 || saved->profile.bands.rows.size > 0)
        return;
    plog_bands_choose(&saved->profile, saved->is_folder ? saved->snapshots.marks[0].ranks : saved->profile.ranks,
                      banding.keys);
    if (!plog_saved_each_rank(saved, add_to_bands, &banding))
        plog_buffer_free(&saved->profile.bands.rows);
    plog_bands_finish(&saved->profile.bands);
}

/* A profile without a "finished" key may still have a warning that says that the program exited early. */
static bool warns_of_exit(const struct plog_profile *profile) {
    static const char start[] = "was not called;";
    for (int row = 0; row < profile->tables[PLOG_TABLE_WARNINGS].count; row++) {
        const struct plog_row *warning = plog_profile_at(profile, PLOG_TABLE_WARNINGS, row);
        if (warning->owner == PLOG_ERR_LATE_FINALIZE &&
            strncmp(plog_profile_text(profile, warning->detail), start, strlen(start)) == 0)
            return true;
    }
    return false;
}

const char *plog_saved_flaw(const struct plog_saved *saved) {
    if (saved->profile.unfinished && saved->is_folder)
        return "some rank is missing or has not finished";
    if (saved->profile.unfinished || warns_of_exit(&saved->profile))
        return "the run has not finished";
    return saved->profile.incomplete ? "the profile is incomplete, because memory ran out" : NULL;
}
