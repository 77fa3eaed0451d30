#include "runtime/outputs.h"

#include "base/claims.h"
#include "base/files.h"
#include "base/safe_file.h"
#include "base/warnings.h"
#include "comm/comm.h"
#include "runtime/run.h"

#include <unistd.h>

/* True if the wrappers' earlier run in this process got every output name that it asked for. Any implicit run that
 * still holds one of those names then belongs to this same job. */
static bool follows_implicit;

static struct plog_claimant claimant(void) {
    return (struct plog_claimant){.is_implicit = plog_run.implicit, .follows_implicit = follows_implicit};
}

static unsigned hash_of(const char *text) {
    return plog_hash_text(text, strlen(text));
}

static void add_name(struct plog_buffer *path, char separator, unsigned id) {
    plog_buffer_format(path, "%crun-%08x", separator, id);
}

static unsigned own_id(void) {
    return hash_of(plog_run.identity.labels.unique);
}

static void warn_of_collision(const char *path, char separator, unsigned id) {
    struct plog_buffer name = {0};
    const char *hint =
        plog_comm_is_part_of_world() ? "%c in the path tells communicators apart" : "give each run a path of its own";
    plog_buffer_format(&name, "%.200s", path + plog_folder_length(path));
    add_name(&name, separator, id);
    plog_warn(PLOG_ERR_BAD_OPTION, path, "belongs to another run that is still alive, so this one writes to %s; %s",
              plog_buffer_text(&name), hint);
    plog_buffer_free(&name);
}

static bool claim_file(const struct plog_buffer *path) {
    return path->size == 0 || path->failed || !plog_safe_file_is_ordinary(path->bytes) ||
           plog_claim(path->bytes, claimant());
}

static void claim_or_rename(struct plog_buffer *path) {
    if (claim_file(path))
        return;
    warn_of_collision(path->bytes, '.', own_id());
    add_name(path, '.', own_id());
}

struct plog_path_codes plog_outputs_codes(void) {
    const struct plog_run_labels *labels = &plog_run.identity.labels;
    return (struct plog_path_codes){labels->job,     labels->program,          labels->start,
                                    plog_run.ranks,  labels->first_world_rank, plog_run_lone_rank(),
                                    claim_or_rename, plog_run.standard_output};
}

static void expand_for_all_ranks(const char *fixed, struct plog_buffer *path) {
    struct plog_path_codes codes = plog_outputs_codes();
    codes.lone_rank = -1;
    plog_path_expand(fixed, &codes, path);
}

void plog_outputs_folder(const char *option, struct plog_buffer *path) {
    const struct plog_buffer *folder = &plog_run_option(option)->words;
    if (folder->size > 0 && !plog_run_option("disable")->plain.on)
        expand_for_all_ranks(folder->bytes, path);
}

/* Two options may name the same folder, so each claims an entry with its own name inside it. */
static bool claim_part(const struct plog_buffer *folder, const char *option) {
    struct plog_buffer path = {0};
    struct plog_claimant who = claimant();
    who.is_alone = !plog_comm_joined();
    who.rank = plog_run.rank;
    who.job = hash_of(plog_batch_job() ? plog_batch_job() : "") + (unsigned)plog_run.ranks;
    plog_buffer_format(&path, "%s/%s", plog_buffer_text(folder), option);
    bool is_free = folder->failed || path.failed || plog_create_folders(path.bytes) != 0 || plog_claim(path.bytes, who);
    plog_buffer_free(&path);
    return is_free;
}

/* Returns the id of the subfolder to use after a collision. Ranks that cannot communicate yet derive it from their
 * batch job or their launcher, so that they all get the same one. */
static unsigned id_inside(struct plog_buffer *folder, const char *option) {
    size_t size = folder->size;
    unsigned id = (plog_batch_job() ? hash_of(plog_batch_job()) : (unsigned)getppid()) + (unsigned)plog_run.ranks;
    if (plog_comm_joined() || plog_run.ranks == 1)
        return own_id();
    add_name(folder, '/', id);
    bool is_free = claim_part(folder, option);
    folder->bytes[folder->size = size] = '\0';
    return is_free ? id : own_id();
}

static void claim_folder(const char *option) {
    struct plog_buffer path = {0};
    plog_outputs_folder(option, &path);
    if (path.size > 0 && !claim_part(&path, option)) {
        struct plog_buffer *folder = &plog_options_get(&plog_run.options, option)->words;
        unsigned id = id_inside(&path, option);
        warn_of_collision(path.bytes, '/', id);
        plog_run.identity.labels.has_collided = true;
        folder->size = strlen(folder->bytes);
        add_name(folder, '/', id);
        plog_buffer_add_word(folder, "");
    }
    plog_buffer_free(&path);
}

void plog_outputs_claim_views(void) {
    const struct plog_outputs *views = &plog_run.options.views;
    for (int at = 0; at < views->count && plog_run.rank == 0 && !plog_run_option("disable")->plain.on; at++) {
        struct plog_buffer path = {0};
        expand_for_all_ranks(views->items[at].path, &path);
        bool has_collided = !views->items[at].append && !claim_file(&path);
        plog_run.identity.labels.has_collided |= has_collided;
        /* A rank that reports alone writes to FILE.RANK anyway, so it needs no warning. */
        if (has_collided && plog_run_lone_rank() < 0)
            warn_of_collision(path.bytes, '.', own_id());
        plog_buffer_free(&path);
    }
}

void plog_outputs_claim(void) {
    const struct plog_option *option;
    for (int number = 0; (option = plog_option_at(number)); number++)
        if (option->type == PLOG_OPTION_FOLDER)
            claim_folder(option->name);
    plog_outputs_claim_views();
}

/* One member of an ensemble may finish before the next starts, so each keeps its output names until its process
 * ends. */
void plog_outputs_release(void) {
    if (plog_run.implicit)
        follows_implicit = !plog_run.identity.labels.has_collided;
    plog_claims_end(plog_comm_is_part_of_world());
}
