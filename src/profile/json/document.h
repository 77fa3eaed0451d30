/* Reads a JSON file with Jansson, and gives checked access to it. The first error is kept, with its location. After it
 * every getter returns an empty value, so a caller need only check once, at the end. */
#ifndef PLOG_PROFILE_JSON_DOCUMENT_H
#define PLOG_PROFILE_JSON_DOCUMENT_H

#include "base/compiler.h"

#include <stdbool.h>

enum { PLOG_LARGEST_DOCUMENT_MEGABYTES = 512 };

#define PLOG_NO_MEMORY_TO_READ "there is not enough memory to read it"

struct plog_document {
    struct json_t *root;
    bool failed;
    char fault[512];
};

/* A place in the document. Its parent must outlive it. */
struct plog_item {
    struct plog_document *document;
    struct json_t *value; /* Null if it is absent. */
    const struct plog_item *parent;
    const char *key; /* Null for an element of a list. */
    int index;
};

/* Returns the root. The document must be freed even after a fault. */
struct plog_item plog_document_read(struct plog_document *document, const char *path);
void plog_document_free(struct plog_document *document);

/* The message is appended to the item's location, as in "stages[1].name" followed by "is missing". */
void plog_item_fail(const struct plog_item *item, const char *format, ...) PLOG_PRINTF(2, 3);

/* An absent object or list is treated as empty. */
struct plog_item plog_item_member(const struct plog_item *object, const char *key);
struct plog_item plog_item_required(const struct plog_item *object, const char *key);
/* Moves `item`, which starts as zeros, to the list's next element or the object's next member. False at the end. */
bool plog_item_next(const struct plog_item *list, struct plog_item *item);
bool plog_item_next_member(const struct plog_item *object, struct plog_item *item);

bool plog_item_is_text(const struct plog_item *item);
bool plog_item_is_null(const struct plog_item *item);
/* These fail if the item is absent. A negative number is also an error. */
const char *plog_item_text(const struct plog_item *item);
double plog_item_number(const struct plog_item *item);
int plog_item_whole(const struct plog_item *item, int least, int most);
double plog_item_signed(const struct plog_item *item); /* This one may be negative. */

/* The same getters, for a member of an object. */
const char *plog_member_text(const struct plog_item *object, const char *key);
double plog_member_number(const struct plog_item *object, const char *key);
int plog_member_whole(const struct plog_item *object, const char *key, int least, int most);
/* These return `otherwise` if the member is absent. A rank or a count must be a non-negative integer. */
int plog_member_count_or(const struct plog_item *object, const char *key, int otherwise);
bool plog_member_flag_or(const struct plog_item *object, const char *key, bool otherwise);

#endif
