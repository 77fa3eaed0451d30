#include "profile/json/document.h"

#include <limits.h>
#include <stdarg.h>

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

static bool is(const struct plog_item *item, enum plog_value_type type) {
    return item->value && item->value->type == type;
}

static const struct plog_value *after(const struct plog_value *value) {
    return value + 1 + (value->type >= PLOG_JSON_LIST ? value->content : 0);
}

static bool expect(const struct plog_item *item, bool fits, const char *wanted) {
    if (!item->value)
        plog_item_fail(item, "is missing");
    else if (!fits)
        plog_item_fail(item, "%sshould be %s", item->parent ? "" : "the top level ", wanted);
    return item->value && !item->document->failed;
}

/* If a key is repeated, its last value is used. Early profiles have "steps" twice for each rank. */
struct plog_item plog_item_member(const struct plog_item *object, const char *key) {
    struct plog_item member = {object->document, NULL, object, key, 0};
    const struct plog_name *name = object->value && expect(object, is(object, PLOG_JSON_OBJECT), "an object")
                                       ? plog_names_find(&object->document->texts, key)
                                       : NULL;
    if (name)
        for (const struct plog_value *value = object->value + 1; value < after(object->value); value = after(value))
            member.value = (int)value->key == name->id ? value : member.value;
    return member;
}

struct plog_item plog_item_required(const struct plog_item *object, const char *key) {
    struct plog_item member = plog_item_member(object, key);
    expect(&member, true, "");
    return member;
}

static bool step(const struct plog_item *parent, struct plog_item *item, bool is_readable) {
    const struct plog_value *next = !is_readable    ? NULL
                                    : !item->parent ? parent->value + 1
                                    : item->value   ? after(item->value)
                                                    : NULL;
    *item = (struct plog_item){parent->document, next && next < after(parent->value) ? next : NULL, parent, NULL,
                               item->parent ? item->index + 1 : 0};
    return item->value != NULL;
}

bool plog_item_next(const struct plog_item *list, struct plog_item *item) {
    return step(list, item, list->value && expect(list, is(list, PLOG_JSON_LIST), "a list"));
}

bool plog_item_next_member(const struct plog_item *object, struct plog_item *item) {
    if (step(object, item, object->value && expect(object, is(object, PLOG_JSON_OBJECT), "an object")))
        item->key = plog_names_text(&object->document->texts, item->value->key);
    return item->value != NULL;
}

bool plog_item_is_text(const struct plog_item *item) {
    return is(item, PLOG_JSON_TEXT);
}

bool plog_item_is_null(const struct plog_item *item) {
    return is(item, PLOG_JSON_NULL);
}

bool plog_item_is_number(const struct plog_item *item) {
    return is(item, PLOG_JSON_WHOLE) || is(item, PLOG_JSON_REAL);
}

const char *plog_item_text(const struct plog_item *item) {
    return expect(item, is(item, PLOG_JSON_TEXT), "a string")
               ? plog_names_text(&item->document->texts, (int)item->value->content)
               : "";
}

static double number_of(const struct plog_item *item) {
    if (is(item, PLOG_JSON_REAL))
        return ((const double *)(const void *)item->document->reals.bytes)[item->value->content];
    return is(item, PLOG_JSON_WHOLE) ? item->value->content : 0;
}

double plog_item_number(const struct plog_item *item) {
    double number = number_of(item);
    return expect(item, plog_item_is_number(item) && number >= 0, "a number, 0 or more") && number > 0 ? number : 0;
}

double plog_item_signed(const struct plog_item *item) {
    return expect(item, plog_item_is_number(item), "a number") ? number_of(item) : 0;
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
    return member.value && expect(&member, is(&member, PLOG_JSON_FLAG), "true or false") ? member.value->content != 0
                                                                                         : otherwise;
}
