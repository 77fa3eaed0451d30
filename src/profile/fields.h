/* A row of a declared table may be named by several fields, such as a function and its library. They are joined into
 * one name, so that the merge needs to know nothing of them. */
#ifndef PLOG_PROFILE_FIELDS_H
#define PLOG_PROFILE_FIELDS_H

#include "profile/profile.h"

/* Appends the joined name, in valid UTF-8. A field may be null or empty. */
void plog_fields_join(struct plog_buffer *name, const char *const fields[PLOG_MAX_FIELDS]);

struct plog_fields {
    const char *text[PLOG_MAX_FIELDS]; /* A missing field is "". */
    struct plog_buffer storage;        /* The caller frees this. */
};

struct plog_fields plog_fields_split(const char *name);
/* In a table without fields, the first field is the row's whole name. */
struct plog_fields plog_profile_fields(const struct plog_profile *profile, enum plog_table_id table, int row);
/* Appends a row's name as reports show it, as in "relax (heat, stencil.c:42)". */
void plog_profile_add_label(struct plog_buffer *label, const struct plog_profile *profile, enum plog_table_id table,
                            int row);
/* Adds a name of two fields to the profile, and returns its id. The second may be null. */
int plog_profile_joined_name(struct plog_profile *profile, const char *name, const char *second);

#endif
