/* Reads a JSON file, and gives checked access to it. The first error is kept, with its location. After it every getter
 * returns an empty value, so a caller need only check once, at the end. */
#ifndef PLOG_PROFILE_JSON_DOCUMENT_H
#define PLOG_PROFILE_JSON_DOCUMENT_H

#include "base/array.h"
#include "base/names.h"

#include <stdint.h>
#include <stdio.h>

#define PLOG_NO_MEMORY_TO_READ "there is not enough memory to read it"

enum plog_value_type {
    PLOG_JSON_NULL,
    PLOG_JSON_FLAG,
    PLOG_JSON_WHOLE,
    PLOG_JSON_REAL,
    PLOG_JSON_TEXT,
    PLOG_JSON_LIST,
    PLOG_JSON_OBJECT
};

/* The values are kept in the file's order, and take less room than their text did. */
struct plog_value {
    uint32_t type : 3;
    uint32_t key : 29; /* The id of a member's key among the texts. */
    /* The flag or the whole number; the index of a real or a text; or how many values a list or an object encloses. */
    uint32_t content;
};

struct plog_document {
    struct plog_buffer values, reals;
    struct plog_names texts;
    /* If it has a streamed list, the file stays open. These are the list's place in it, and its length. */
    FILE *file;
    int64_t list_start;
    int list_length;
    bool failed;
    char fault[512];
    char list_fault[512]; /* That of an element of the streamed list, which matters less than any other. */
};

/* A place in the document. Its parent must outlive it. */
struct plog_item {
    struct plog_document *document;
    const struct plog_value *value; /* Null if it is absent. */
    const struct plog_item *parent;
    const char *key; /* Null for an element of a list. */
    int index;
};

/* A list at the top level whose elements are visited one at a time, and not kept. The document has it as empty. */
struct plog_streamed_list {
    const char *key;
    void (*visit)(void *context, const struct plog_item *element);
    void *context;
};

/* These are in parse.c. The first returns the root, and `list` may be null. The document must be freed even after a
 * fault. */
struct plog_item plog_document_read(struct plog_document *document, const char *path,
                                    const struct plog_streamed_list *list);
/* Reads that list from the file again. Returns false after any fault. */
bool plog_document_visit_again(const struct plog_document *document, const struct plog_streamed_list *list);
/* Frees all but what reading that list again needs. */
void plog_document_forget_values(struct plog_document *document);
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
bool plog_item_is_number(const struct plog_item *item);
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
