#include "stack/naming.h"

#include "comm/comm.h"
#include "comm/gather.h"

#include <stdio.h>
#include <stdlib.h>

static int compare_objects(const void *first, const void *second) {
    uint64_t one = ((const struct plog_object_file *)first)->id, other = ((const struct plog_object_file *)second)->id;
    return (one > other) - (one < other);
}

static int compare_places(const void *first, const void *second) {
    const struct plog_code_place *one = first, *other = second;
    if (one->object != other->object)
        return one->object > other->object ? 1 : -1;
    return (one->address > other->address) - (one->address < other->address);
}

static void join_objects(struct plog_buffer *objects, const struct plog_buffer *more) {
    plog_buffer_add(objects, more->bytes, more->size);
    plog_buffer_sort_unique(objects, sizeof(struct plog_object_file), compare_objects);
}

static void join_places(struct plog_buffer *places, const struct plog_buffer *more) {
    plog_buffer_add(places, more->bytes, more->size);
    plog_buffer_sort_unique(places, sizeof(struct plog_code_place), compare_places);
}

static uint64_t add_object(struct plog_buffer *objects, const struct plog_object *object) {
    struct plog_buffer module = {0};
    plog_add_module_name(&module, object->path);
    struct plog_object_file file = {plog_hash_pair(object->fingerprint, plog_hash_bytes(module.bytes, module.size)) | 1,
                                    object->fingerprint, ""};
    (void)snprintf(file.path, sizeof file.path, "%s", object->path);
    PLOG_PACK(objects, file);
    plog_buffer_free(&module);
    return file.id;
}

void plog_naming_add(struct plog_naming *naming, struct plog_frame frame) {
    if (frame.object >= PLOG_NO_OBJECT)
        return;
    uint64_t *id = &naming->object_ids[frame.object];
    *id = *id ? *id : add_object(&naming->objects, plog_object_numbered(frame.object));
    struct plog_code_place place = {*id, frame.address, frame.function};
    PLOG_PACK(&naming->places, place);
}

static int place_count(const struct plog_naming *naming) {
    return (int)(naming->places.size / sizeof(struct plog_code_place));
}

static void describe_all(struct plog_naming *naming, enum plog_source_detail detail) {
    const struct plog_code_place *places = (const void *)naming->places.bytes;
    const struct plog_object_file *object = (const void *)naming->objects.bytes;
    for (int first = 0, end = 0; first < place_count(naming); first = end, object++) {
        while (end < place_count(naming) && places[end].object == object->id)
            end++;
        plog_describe_places(object, places + first, end - first, detail, &naming->descriptions);
    }
}

static bool share(struct plog_descriptions *descriptions) {
    struct plog_buffer words = {0};
    for (int id = 0; id < plog_names_count(&descriptions->functions); id++)
        plog_buffer_add_word(&words, plog_names_text(&descriptions->functions, id));
    bool is_shared = plog_comm_share(&words) && plog_comm_share(&descriptions->chains);
    for (const char *word = NULL; is_shared && (word = plog_buffer_next_word(&words, word));)
        is_shared = plog_names_intern(&descriptions->functions, word) >= 0;
    plog_buffer_free(&words);
    return is_shared;
}

static bool index_chains(struct plog_naming *naming) {
    const int *chains = (const void *)naming->descriptions.chains.bytes;
    naming->chain_starts = calloc((size_t)place_count(naming) + 1, sizeof *naming->chain_starts);
    for (int at = 0; naming->chain_starts && at < place_count(naming); at++)
        naming->chain_starts[at + 1] = naming->chain_starts[at] + 1 + chains[naming->chain_starts[at]];
    return naming->chain_starts;
}

bool plog_naming_make(struct plog_naming *naming, enum plog_source_detail detail) {
    bool is_alone = detail == PLOG_NAMES_ONLY;
    join_objects(&naming->objects, &(struct plog_buffer){0});
    join_places(&naming->places, &(struct plog_buffer){0});
    bool is_named = is_alone ? !naming->objects.failed && !naming->places.failed
                             : plog_gather_everywhere(&naming->objects, join_objects) &&
                                   plog_gather_everywhere(&naming->places, join_places);
    if (is_named && (is_alone || plog_comm_rank() == 0))
        describe_all(naming, detail);
    is_named = is_named && (is_alone || share(&naming->descriptions));
    return is_named && !naming->descriptions.chains.failed && index_chains(naming);
}

int plog_naming_find(const struct plog_naming *naming, struct plog_frame frame, const int **functions) {
    const struct plog_code_place *places = (const void *)naming->places.bytes;
    *functions = NULL;
    if (frame.object >= PLOG_NO_OBJECT || !naming->chain_starts || !places)
        return 0;
    const struct plog_code_place *place =
        bsearch(&(struct plog_code_place){naming->object_ids[frame.object], frame.address, 0}, places,
                (size_t)place_count(naming), sizeof *places, compare_places);
    const int *chains = (const void *)naming->descriptions.chains.bytes;
    *functions = place ? &chains[naming->chain_starts[place - places] + 1] : NULL;
    return place ? (*functions)[-1] : 0;
}

void plog_naming_free(struct plog_naming *naming) {
    plog_names_free(&naming->descriptions.functions);
    plog_buffer_free(&naming->descriptions.chains);
    plog_buffer_free(&naming->objects);
    plog_buffer_free(&naming->places);
    free(naming->chain_starts);
}
