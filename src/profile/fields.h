/* A row of a declared table may be named by several fields, such as a function and its library. They are joined into
 * one name, so that the merge needs to know nothing of them. */
#ifndef PLOG_PROFILE_FIELDS_H
#define PLOG_PROFILE_FIELDS_H

#include "profile/profile.h"

/* Appends the joined name, in valid UTF-8. A field may be null or empty. */
void plog_fields_join(struct plog_buffer *name, const char *const fields[PLOG_MAX_FIELDS]);

/* A field may be a list, whose items are separated by this. */
#define PLOG_ITEM_SEPARATOR "\x1e"
void plog_list_add(struct plog_buffer *list, const char *item);
/* Cuts the next item off a field, whose text it changes. Returns null after the last. */
const char *plog_list_take(const char **list);

struct plog_fields {
    const char *text[PLOG_MAX_FIELDS]; /* A missing field is "". */
    struct plog_buffer storage;        /* The caller frees this. */
};

/* Returns true if two joined names have the same first field. */
bool plog_fields_start_alike(const char *one, const char *other);
uint64_t plog_first_field_hash(const char *name);
struct plog_fields plog_fields_split(const char *name);
/* In a table without fields, the first field is the row's whole name. */
struct plog_fields plog_profile_fields(const struct plog_profile *profile, enum plog_table_id table, int row);
/* Appends a row's name as reports show it, as in "relax (heat, stencil.c:42)". */
void plog_profile_add_label(struct plog_buffer *label, const struct plog_profile *profile, enum plog_table_id table,
                            int row);
/* Adds a name of two fields to the profile, and returns its id. The second may be null. */
int plog_profile_joined_name(struct plog_profile *profile, const char *name, const char *second);

#endif
