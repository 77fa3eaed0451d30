/* Folded stacks: each call path, and its mean self time in microseconds. A sampled run gives its sampled paths. */
#include "base/text.h"
#include "profile/breakdown.h"
#include "profile/fields.h"
#include "profile/listing.h"
#include "view/formats.h"

#include <stdlib.h>

struct flames {
    struct plog_out *out;
    const struct plog_profile *profile;
    enum plog_table_id table;
    struct plog_listing listing;
    double *self_times;
};

/* flamegraph.pl would read "Level 3" at the end of a stack as a name and a second count. */
static const char *space_before_final_number(const char *name) {
    const char *space = strrchr(name, ' ');
    return space && !space[1 + strspn(space + 1, "0123456789.")] ? space : NULL;
}

static void write_stack(const struct flames *flames, int row) {
    int parent = plog_profile_at(flames->profile, flames->table, row)->owner;
    if (parent != PLOG_ABSENT) {
        write_stack(flames, parent);
        plog_out_text(flames->out, ";");
    }
    struct plog_fields fields = plog_profile_fields(flames->profile, flames->table, row);
    const char *name = fields.text[PLOG_FIELD_NAME];
    for (const char *space = space_before_final_number(name); *name;) {
        char glyph[PLOG_GLYPH_SIZE];
        bool joins = name == space;
        plog_text_next_glyph(&name, glyph);
        plog_out_text(flames->out, joins ? "_" : glyph[0] == ';' ? ":" : glyph);
    }
    plog_out_needs(flames->out, !fields.storage.failed);
    plog_buffer_free(&fields.storage);
}

static void write_children(const struct flames *flames, int parent) {
    for (struct plog_span span = plog_listing_span(&flames->listing, parent); span.first < span.end; span.first++) {
        int row = flames->listing.entries[span.first].row;
        double microseconds = 1e6 * flames->self_times[row];
        if (microseconds > 0.5) {
            write_stack(flames, row);
            plog_out_format(flames->out, " %.0f\n", microseconds);
        }
        write_children(flames, row);
    }
}

void plog_write_flamegraph(struct plog_out *out, const struct plog_view *view) {
    enum plog_table_id table = plog_profile_fullest_tree(view->profile);
    struct flames flames = {out, view->profile, table, .self_times = plog_profile_self_times(view->profile, table)};
    if (plog_out_needs(out, plog_listing_make(&flames.listing, view->profile, table, PLOG_ORDER_ARRIVAL) &&
                                flames.self_times))
        write_children(&flames, PLOG_ABSENT);
    plog_listing_free(&flames.listing);
    free(flames.self_times);
}
