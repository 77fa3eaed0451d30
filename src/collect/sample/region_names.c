/* A worker's stack shows only a body, and the initializing thread's may show only a site. A body's symbol may name its
 * holder, but not if it is stripped, comes from an older LLVM, or has jumped to another function. A site lies in the
 * holder, unless that was inlined. So the two are linked by the stacks that show both. */
#include "collect/sample/region_names.h"

#include "profile/fields.h"

#include <stdlib.h>

struct link {
    struct plog_frame site, body;
    double seconds;
    int row;
};

struct links {
    const struct plog_folder *folder;
    struct link *items;
    int count, capacity;
};

static bool is_same_site(struct plog_frame one, struct plog_frame other) {
    return one.object == other.object && one.address == other.address;
}

static bool is_same_body(struct plog_frame one, struct plog_frame other) {
    return one.object == other.object && one.function == other.function;
}

/* Returns the number of the link, or -1 if memory ran out. */
static int link_of(struct links *links, const struct plog_stay *stay) {
    for (int at = 0; at < links->count; at++)
        if (is_same_site(links->items[at].site, stay->site) && is_same_body(links->items[at].body, stay->body))
            return at;
    if (!PLOG_RESERVE(links->items, links->capacity, links->count + 1))
        return -1;
    links->items[links->count] = (struct link){stay->site, stay->body, 0, PLOG_ABSENT};
    return links->count++;
}

/* Returns a site's innermost function, or a body's outermost. */
static struct plog_fields function_at(const struct links *links, struct plog_frame frame, bool is_body) {
    const int *functions;
    int count = plog_naming_find(&links->folder->naming, frame, &functions);
    return plog_fields_split(count ? plog_folder_name(links->folder, functions[is_body ? 0 : count - 1]) : "(unknown)");
}

/* Returns how much of a body's name is that of its holder. */
static size_t holder_length(const char *body) {
    const char *suffix = strstr(body, "._omp_fn.") ? strstr(body, "._omp_fn.") : strstr(body, ".omp_outlined");
    return suffix ? (size_t)(suffix - body) : 0;
}

static bool is_body_of(const struct links *links, struct plog_frame body, const char *holder) {
    struct plog_fields fields = function_at(links, body, true);
    const char *name = fields.text[PLOG_FIELD_NAME];
    bool is_its_own = holder_length(name) == strlen(holder) && strncmp(name, holder, strlen(holder)) == 0;
    plog_buffer_free(&fields.storage);
    return is_its_own;
}

static const struct link *costlier(const struct link *best, const struct link *link) {
    return !best || link->seconds > best->seconds ? link : best;
}

/* Returns the site under which a body ran most, or else the costliest site at which no body was seen. */
static struct plog_frame site_of(const struct links *links, struct plog_frame body) {
    const struct link *end = links->items + links->count, *seen = NULL, *bare = NULL;
    for (const struct link *link = links->items; link < end; link++)
        if (plog_is_frame(link->site) && is_same_body(link->body, body))
            seen = costlier(seen, link);
    for (const struct link *link = links->items; !seen && link < end; link++) {
        bool has_body = !plog_is_frame(link->site);
        for (const struct link *other = links->items; other < end && !has_body; other++)
            has_body = is_same_site(other->site, link->site) && plog_is_frame(other->body);
        bare = has_body ? bare : costlier(bare, link);
    }
    return seen ? seen->site : bare ? bare->site : PLOG_NO_FRAME;
}

/* Returns the costliest link from the site to a body, or null. */
static const struct link *body_at(const struct links *links, struct plog_frame site) {
    const struct link *best = NULL;
    for (const struct link *link = links->items; link < links->items + links->count; link++)
        if (is_same_site(link->site, site) && plog_is_frame(link->body))
            best = costlier(best, link);
    return best;
}

/* A task's body may come from another function than its region, so one that agrees with the site is preferred. */
static struct plog_frame naming_body(const struct links *links, struct plog_frame site, const char *holder,
                                     struct plog_frame otherwise) {
    for (const struct link *link = links->items; link < links->items + links->count; link++)
        if (is_same_site(link->site, site) && plog_is_frame(link->body) && is_body_of(links, link->body, holder))
            return link->body;
    return body_at(links, site) ? body_at(links, site)->body : otherwise;
}

/* Where only the site gives a name, the body is named too, since many holders may have been inlined in one function. */
static void place_body(struct plog_profile *whole, const struct links *links, struct link *link) {
    struct plog_frame site = site_of(links, link->body);
    bool has_site = plog_is_frame(site);
    struct plog_fields caller = function_at(links, has_site ? site : link->body, !has_site);
    const char *holder = caller.text[PLOG_FIELD_NAME];
    struct plog_fields body =
        function_at(links, has_site ? naming_body(links, site, holder, link->body) : link->body, true);
    const char *symbol = body.text[PLOG_FIELD_NAME];
    struct plog_buffer stem = {0}, name = {0};
    plog_buffer_add(&stem, symbol, holder_length(symbol));
    if (stem.size > 0)
        plog_fields_join(&name, (const char *[PLOG_MAX_FIELDS]){stem.bytes, body.text[PLOG_FIELD_MODULE]});
    else
        plog_fields_join(
            &name, (const char *[PLOG_MAX_FIELDS]){holder, caller.text[PLOG_FIELD_MODULE], has_site ? symbol : NULL});
    link->row =
        plog_profile_row(whole, PLOG_TABLE_REGIONS, PLOG_ABSENT, plog_profile_name(whole, plog_buffer_text(&name)), 0);
    whole->incomplete |= caller.storage.failed || body.storage.failed || stem.failed || name.failed;
    plog_buffer_free(&caller.storage);
    plog_buffer_free(&body.storage);
    plog_buffer_free(&stem);
    plog_buffer_free(&name);
}

/* A site with no body at all is no region, but a call such as omp_get_wtime. */
static void place_wait(const struct links *links, struct link *wait) {
    const struct link *best = body_at(links, wait->site);
    for (const struct link *link = links->items; !best && link < links->items + links->count; link++)
        if (plog_is_frame(link->body) && is_same_site(site_of(links, link->body), wait->site))
            best = link;
    wait->row = best ? best->row : PLOG_ABSENT;
}

void plog_name_regions(struct plog_profile *whole, const struct plog_folder *folder, struct plog_stay *stays,
                       int count) {
    struct links links = {.folder = folder};
    for (int at = 0; at < count; at++) {
        struct plog_stay *stay = &stays[at];
        stay->row = link_of(&links, stay);
        whole->incomplete |= stay->row < 0;
        if (stay->row >= 0)
            links.items[stay->row].seconds += stay->seconds;
    }
    for (int at = 0; at < links.count; at++)
        if (plog_is_frame(links.items[at].body))
            place_body(whole, &links, &links.items[at]);
    for (int at = 0; at < links.count; at++)
        if (!plog_is_frame(links.items[at].body) && plog_is_frame(links.items[at].site))
            place_wait(&links, &links.items[at]);
    for (int at = 0; at < count; at++)
        stays[at].row = stays[at].row < 0 ? PLOG_ABSENT : links.items[stays[at].row].row;
    free(links.items);
}
