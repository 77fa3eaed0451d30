#include "profile/fields.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"

#define SEPARATOR "\x1f"

void plog_fields_join(struct plog_buffer *name, const char *const fields[PLOG_MAX_FIELDS]) {
    int count = PLOG_MAX_FIELDS;
    while (count > 1 && !(fields[count - 1] && *fields[count - 1]))
        count--;
    for (int at = 0; at < count; at++) {
        plog_buffer_add_text(name, at ? SEPARATOR : "");
        size_t start = name->size;
        plog_text_add_repaired(name, fields[at] ? fields[at] : "");
        for (char *own = name->size > start ? name->bytes + start : NULL; own && (own = strchr(own, *SEPARATOR));)
            *own = '?';
    }
}

void plog_list_add(struct plog_buffer *list, const char *item) {
    plog_buffer_format(list, "%s%s", list->size ? PLOG_ITEM_SEPARATOR : "", item);
}

const char *plog_list_take(const char **list) {
    char *rest = (char *)*list;
    const char *item = rest && *rest ? plog_text_split(&rest, *PLOG_ITEM_SEPARATOR) : NULL;
    *list = rest;
    return item;
}

int plog_profile_joined_name(struct plog_profile *profile, const char *name, const char *second) {
    struct plog_buffer joined = {0};
    plog_fields_join(&joined, (const char *[PLOG_MAX_FIELDS]){name, second});
    profile->incomplete |= joined.failed;
    int id = plog_profile_name(profile, plog_buffer_text(&joined));
    plog_buffer_free(&joined);
    return id;
}

bool plog_fields_start_alike(const char *one, const char *other) {
    size_t length = strcspn(one, SEPARATOR);
    return length == strcspn(other, SEPARATOR) && memcmp(one, other, length) == 0;
}

uint64_t plog_first_field_hash(const char *name) {
    return plog_hash_bytes(name, strcspn(name, SEPARATOR)) | 1;
}

struct plog_fields plog_fields_split(const char *name) {
    struct plog_fields fields = {0};
    plog_buffer_add_text(&fields.storage, name);
    char *rest = fields.storage.failed ? NULL : fields.storage.bytes;
    for (int at = 0; at < PLOG_MAX_FIELDS; at++)
        fields.text[at] = rest ? plog_text_split(&rest, *SEPARATOR) : "";
    return fields;
}

struct plog_fields plog_profile_fields(const struct plog_profile *profile, enum plog_table_id table, int row) {
    const char *name = plog_profile_row_name(profile, table, row);
    return plog_table_info(table)->fields[0].key ? plog_fields_split(name)
                                                 : (struct plog_fields){.text = {name, "", "", ""}};
}

void plog_profile_add_label(struct plog_buffer *label, const struct plog_profile *profile, enum plog_table_id table,
                            int row) {
    struct plog_fields fields = plog_profile_fields(profile, table, row);
    bool is_open = false;
    plog_buffer_add_text(label, fields.text[0]);
    for (int at = 1; at < PLOG_MAX_FIELDS; at++) {
        const char *text = fields.text[at] + plog_folder_length(fields.text[at]);
        const char *separator = plog_table_info(table)->fields[at].is_number ? ":" : ", ";
        /* A function with no symbol already has its library in its name. */
        if (!*text || (strncmp(fields.text[0], text, strlen(text)) == 0 && fields.text[0][strlen(text)] == '+'))
            continue;
        plog_buffer_format(label, "%s%s", is_open ? separator : " (", text);
        is_open = true;
    }
    plog_buffer_add_text(label, is_open ? ")" : "");
    label->failed |= fields.storage.failed;
    plog_buffer_free(&fields.storage);
}
