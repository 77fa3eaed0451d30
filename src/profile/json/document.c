#include "profile/json/document.h"

#include "base/array.h"

#include <errno.h>
#include <jansson.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void add_place(struct plog_buffer *place, const struct plog_item *item) {
    if (!item->parent)
        return;
    add_place(place, item->parent);
    if (item->key)
        plog_buffer_format(place, "%s%s", place->size ? "." : "", item->key);
    else
        plog_buffer_format(place, "[%d]", item->index);
}

void plog_item_fail(const struct plog_item *item, const char *format, ...) {
    struct plog_document *document = item->document;
    if (document->failed)
        return;
    char problem[256];
    struct plog_buffer place = {0};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    add_place(&place, item);
    (void)snprintf(document->fault, sizeof document->fault, "%.200s%s%s", plog_buffer_text(&place),
                   place.size ? " " : "", problem);
    plog_buffer_free(&place);
    document->failed = true;
}

/* The size limit is also checked while reading, because a pipe's size is not known in advance. */
static int read_bytes(FILE *file, struct plog_buffer *bytes) {
    const size_t largest = (size_t)PLOG_LARGEST_DOCUMENT_MEGABYTES * 1000000;
    char block[65536];
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && (size_t)status.st_size > largest)
        return EFBIG;
    for (size_t size; bytes->size <= largest && !bytes->failed && (size = fread(block, 1, sizeof block, file)) > 0;)
        plog_buffer_add(bytes, block, size);
    if (ferror(file))
        return errno ? errno : EIO;
    if (bytes->failed)
        return ENOMEM;
    return bytes->size > largest ? EFBIG : 0;
}

/* Jansson does not report a failed allocation as such: it gives no error, or blames the token that it was reading. */
static bool memory_ran_out;

static void *allocate_for_parser(size_t size) {
    void *memory = malloc(size);
    memory_ran_out |= !memory;
    return memory;
}

/* If a key is repeated, its last value is used. Early profiles need this, since they have "steps" twice for each
 * rank. */
static void parse(const struct plog_item *root, const char *text, size_t size) {
    static const char mark[] = "\xef\xbb\xbf";
    size_t skipped = strncmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    json_error_t error;
    memory_ran_out = false;
    json_set_alloc_funcs(allocate_for_parser, free);
    if (skipped + strspn(text + skipped, " \t\r\n") == size) {
        plog_item_fail(root, "line 1: the file is empty");
    } else if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0) {
        plog_item_fail(root, "line 1: the file is in UTF-16; save it as UTF-8");
    } else if (!(root->document->root = json_loadb(text + skipped, size - skipped, JSON_DECODE_INT_AS_REAL, &error)) ||
               memory_ran_out) {
        if (memory_ran_out) {
            plog_item_fail(root, PLOG_NO_MEMORY_TO_READ);
            return;
        }
        bool is_cut = (size_t)error.position >= size - skipped &&
                      json_error_code(&error) != json_error_end_of_input_expected && text[skipped] == '{';
        plog_item_fail(root, "line %d, column %d: %s%s", error.line, error.column, error.text,
                       is_cut ? "; the file seems to be cut off" : "");
    }
}

struct plog_item plog_document_read(struct plog_document *document, const char *path) {
    *document = (struct plog_document){0};
    struct plog_item root = {.document = document};
    struct plog_buffer bytes = {0};
    FILE *file = fopen(path, "re");
    int error = file ? read_bytes(file, &bytes) : errno;
    if (file)
        (void)fclose(file);
    if (error == EFBIG)
        plog_item_fail(&root, "the file is larger than %d MB, the most that can be read",
                       PLOG_LARGEST_DOCUMENT_MEGABYTES);
    else if (error == ENOMEM)
        plog_item_fail(&root, PLOG_NO_MEMORY_TO_READ);
    else if (error)
        plog_item_fail(&root, "%s", strerror(error));
    else
        parse(&root, plog_buffer_text(&bytes), bytes.size);
    plog_buffer_free(&bytes);
    root.value = document->root;
    return root;
}

void plog_document_free(struct plog_document *document) {
    json_decref(document->root);
    document->root = NULL;
}

static bool expect(const struct plog_item *item, bool fits, const char *wanted) {
    if (!item->value)
        plog_item_fail(item, "is missing");
    else if (!fits)
        plog_item_fail(item, "%sshould be %s", item->parent ? "" : "the top level ", wanted);
    return !item->document->failed;
}

struct plog_item plog_item_member(const struct plog_item *object, const char *key) {
    bool readable = object->value && expect(object, json_is_object(object->value), "an object");
    return (struct plog_item){object->document, readable ? json_object_get(object->value, key) : NULL, object, key, 0};
}

struct plog_item plog_item_required(const struct plog_item *object, const char *key) {
    struct plog_item member = plog_item_member(object, key);
    expect(&member, true, "");
    return member;
}

bool plog_item_next(const struct plog_item *list, struct plog_item *item) {
    int index = item->parent ? item->index + 1 : 0;
    bool readable = list->value && expect(list, json_is_array(list->value), "a list");
    *item = (struct plog_item){list->document, readable ? json_array_get(list->value, (size_t)index) : NULL, list, NULL,
                               index};
    return item->value != NULL;
}

bool plog_item_next_member(const struct plog_item *object, struct plog_item *item) {
    if (!object->value || !expect(object, json_is_object(object->value), "an object"))
        return false;
    void *place = item->parent ? json_object_iter_next(object->value, json_object_key_to_iter(item->key))
                               : json_object_iter(object->value);
    if (place)
        *item = (struct plog_item){object->document, json_object_iter_value(place), object, json_object_iter_key(place),
                                   item->parent ? item->index + 1 : 0};
    return place != NULL;
}

bool plog_item_is_text(const struct plog_item *item) {
    return json_is_string(item->value);
}

bool plog_item_is_null(const struct plog_item *item) {
    return json_is_null(item->value);
}

const char *plog_item_text(const struct plog_item *item) {
    return expect(item, json_is_string(item->value), "a string") ? json_string_value(item->value) : "";
}

double plog_item_number(const struct plog_item *item) {
    double number = json_number_value(item->value);
    return expect(item, json_is_number(item->value) && number >= 0, "a number, 0 or more") && number > 0 ? number : 0;
}

double plog_item_signed(const struct plog_item *item) {
    return expect(item, json_is_number(item->value), "a number") ? json_number_value(item->value) : 0;
}

int plog_item_whole(const struct plog_item *item, int least, int most) {
    double number = plog_item_number(item);
    if (number < least || number > most || number != (int)number)
        plog_item_fail(item, "should be a whole number from %d to %d", least, most);
    return item->document->failed ? least : (int)number;
}

const char *plog_member_text(const struct plog_item *object, const char *key) {
    struct plog_item member = plog_item_member(object, key);
    return plog_item_text(&member);
}

double plog_member_number(const struct plog_item *object, const char *key) {
    struct plog_item member = plog_item_member(object, key);
    return plog_item_number(&member);
}

int plog_member_whole(const struct plog_item *object, const char *key, int least, int most) {
    struct plog_item member = plog_item_member(object, key);
    return plog_item_whole(&member, least, most);
}

int plog_member_count_or(const struct plog_item *object, const char *key, int otherwise) {
    struct plog_item member = plog_item_member(object, key);
    return member.value ? plog_item_whole(&member, 0, INT_MAX / 2) : otherwise;
}

bool plog_member_flag_or(const struct plog_item *object, const char *key, bool otherwise) {
    struct plog_item member = plog_item_member(object, key);
    return member.value && expect(&member, json_is_boolean(member.value), "true or false") ? json_is_true(member.value)
                                                                                           : otherwise;
}
