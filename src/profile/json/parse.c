/* Fills a document from YAJL's stream of tokens, a block of the file at a time. */
#include "base/text.h"
#include "profile/json/document.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <yajl/yajl_parse.h>

enum { DEEPEST = 2048, MOST_VALUES = 1 << 29, LARGEST_TERABYTES = 1 };

struct parser {
    struct plog_document *document;
    const struct plog_streamed_list *list;
    yajl_handle yajl;
    struct plog_buffer text;
    int key;
    int depth;
    uint32_t open[DEEPEST]; /* The indexes of the open lists and objects. */
    bool starts_at_list;    /* It reads the streamed list alone. */
    int list_depth;         /* The depth of that list's elements while it is open, and otherwise 0. */
    size_t kept_reals;
    int64_t block_start, line, line_start;
    bool is_object;
    const char *problem; /* Why a callback has stopped the parser. */
};

static struct plog_value *values_of(const struct plog_document *document) {
    return (void *)document->values.bytes;
}

static uint32_t count_of(const struct plog_document *document) {
    return (uint32_t)(document->values.size / sizeof(struct plog_value));
}

static int stop(struct parser *parser, const char *problem) {
    parser->problem = problem;
    return false;
}

static void visit_element(struct parser *parser) {
    struct plog_document *document = parser->document;
    uint32_t first = parser->open[parser->depth - 1] + 1;
    const struct plog_item root = {.document = document}, list = {document, NULL, &root, parser->list->key, 0};
    const struct plog_item element = {document, values_of(document) + first, &list, NULL, document->list_length++};
    if (!*document->list_fault)
        parser->list->visit(parser->list->context, &element);
    if (document->failed)
        memcpy(document->list_fault, document->fault, sizeof document->fault);
    document->failed = false;
    document->values.size = first * sizeof(struct plog_value);
    document->reals.size = parser->kept_reals;
}

static int add(struct parser *parser, enum plog_value_type type, uint32_t content) {
    struct plog_value *value = plog_buffer_extend(&parser->document->values, sizeof *value);
    if (!value)
        return stop(parser, PLOG_NO_MEMORY_TO_READ);
    *value = (struct plog_value){type & 7, (uint32_t)parser->key & (MOST_VALUES - 1), content};
    if (type < PLOG_JSON_LIST && parser->depth > 0 && parser->depth == parser->list_depth)
        visit_element(parser);
    return count_of(parser->document) < MOST_VALUES || stop(parser, "the file has more values than can be read");
}

static int on_null(void *parser) {
    return add(parser, PLOG_JSON_NULL, 0);
}

static int on_flag(void *parser, int flag) {
    return add(parser, PLOG_JSON_FLAG, flag != 0);
}

static const char *terminated(struct parser *parser, const void *bytes, size_t size) {
    parser->text.size = 0;
    plog_buffer_add(&parser->text, bytes, size);
    return plog_buffer_text(&parser->text);
}

static int on_number(void *context, const char *digits, size_t size) {
    enum { DIGITS_THAT_FIT = 9 };
    struct parser *parser = context;
    struct plog_buffer *reals = &parser->document->reals;
    uint32_t whole = 0;
    size_t at = 0;
    for (; at < size && at < DIGITS_THAT_FIT && digits[at] >= '0' && digits[at] <= '9'; at++)
        whole = 10 * whole + (uint32_t)(digits[at] - '0');
    if (at == size)
        return add(parser, PLOG_JSON_WHOLE, whole);
    double real = strtod(terminated(parser, digits, size), NULL);
    PLOG_PACK(reals, real);
    if (reals->failed || parser->text.failed)
        return stop(parser, PLOG_NO_MEMORY_TO_READ);
    return isfinite(real) ? add(parser, PLOG_JSON_REAL, (uint32_t)(reals->size / sizeof real - 1))
                          : stop(parser, "real number overflow");
}

/* Returns -1 once it has stopped the parser. YAJL lets some malformed UTF-8 through. */
static int intern(struct parser *parser, const unsigned char *bytes, size_t size) {
    const char *text = terminated(parser, bytes, size);
    const struct plog_name *known = plog_names_find(&parser->document->texts, text);
    if (!parser->text.failed && strlen(text) < size)
        return stop(parser, "\\u0000 is not allowed") - 1;
    if (known && !parser->text.failed)
        return known->id;
    struct plog_buffer repaired = {0};
    plog_text_add_repaired(&repaired, text);
    int id = repaired.failed || parser->text.failed
                 ? -1
                 : plog_names_intern(&parser->document->texts, plog_buffer_text(&repaired));
    plog_buffer_free(&repaired);
    return id >= 0 && id < MOST_VALUES ? id : stop(parser, PLOG_NO_MEMORY_TO_READ) - 1;
}

static int on_text(void *parser, const unsigned char *bytes, size_t size) {
    int id = intern(parser, bytes, size);
    return id >= 0 && add(parser, PLOG_JSON_TEXT, (uint32_t)id);
}

static int on_key(void *context, const unsigned char *bytes, size_t size) {
    struct parser *parser = context;
    return (parser->key = intern(parser, bytes, size)) >= 0;
}

static int open_value(struct parser *parser, enum plog_value_type type) {
    if (parser->depth == DEEPEST)
        return stop(parser, "maximum parsing depth reached");
    parser->open[parser->depth++] = count_of(parser->document);
    return add(parser, type, 0);
}

static int on_object(void *context) {
    struct parser *parser = context;
    parser->is_object |= parser->depth == 0;
    return open_value(parser, PLOG_JSON_OBJECT);
}

static int on_list(void *context) {
    struct parser *parser = context;
    struct plog_document *document = parser->document;
    bool is_streamed = parser->starts_at_list
                           ? parser->depth == 0
                           : parser->list && parser->depth == 1 && parser->is_object &&
                                 strcmp(plog_names_text(&document->texts, parser->key), parser->list->key) == 0;
    if (is_streamed) {
        parser->list_depth = parser->depth + 1;
        parser->kept_reals = document->reals.size;
        document->list_start = parser->block_start + (int64_t)yajl_get_bytes_consumed(parser->yajl) - 1;
        document->list_length = 0;
    }
    return open_value(parser, PLOG_JSON_LIST);
}

static int on_close(void *context) {
    struct parser *parser = context;
    uint32_t index = parser->open[--parser->depth];
    values_of(parser->document)[index].content = count_of(parser->document) - index - 1;
    if (parser->depth < parser->list_depth)
        parser->list_depth = 0;
    else if (parser->depth > 0 && parser->depth == parser->list_depth)
        visit_element(parser);
    return !parser->starts_at_list || parser->depth > 0 || stop(parser, "");
}

static void pass(struct parser *parser, const char *block, size_t size) {
    for (const char *end = block; (end = memchr(end, '\n', size - (size_t)(end - block))); parser->line++)
        parser->line_start = parser->block_start + (++end - block);
    parser->block_start += (int64_t)size;
}

static void tell_fault(struct parser *parser, bool is_at_end) {
    const struct plog_item root = {.document = parser->document};
    char *said = parser->problem ? NULL : (char *)yajl_get_error(parser->yajl, false, NULL, 0);
    const char *text = said && strstr(said, ": ") ? plog_text_trim(strstr(said, ": ") + 2) : parser->problem;
    if (!text || strcmp(text, PLOG_NO_MEMORY_TO_READ) == 0)
        plog_item_fail(&root, PLOG_NO_MEMORY_TO_READ);
    else
        plog_item_fail(&root, "line %lld, column %lld: %s%s", (long long)parser->line,
                       (long long)(parser->block_start - parser->line_start), text,
                       is_at_end && parser->is_object && parser->depth > 0 ? "; the file seems to be cut off" : "");
    if (said)
        yajl_free_error(parser->yajl, (unsigned char *)said);
}

/* What it reads also goes to `copy`, unless that is null. */
static void parse(struct parser *parser, FILE *file, FILE *copy) {
    static const yajl_callbacks callbacks = {on_null,   on_flag, NULL,     NULL,    on_number, on_text,
                                             on_object, on_key,  on_close, on_list, on_close};
    const struct plog_item root = {.document = parser->document};
    char block[65536 + 1];
    bool is_blank = true, is_good = (parser->yajl = yajl_alloc(&callbacks, NULL, parser));
    parser->line = 1;
    for (size_t size; is_good && (size = fread(block, 1, sizeof block - 1, file)) > 0;) {
        block[size] = '\0';
        if (parser->block_start == 0 && plog_text_is_utf16(block))
            plog_item_fail(&root, "line 1: the file is in UTF-16; save it as UTF-8");
        if (copy && fwrite(block, 1, size, copy) < size)
            plog_item_fail(&root, "its temporary copy cannot be written: %s", strerror(errno));
        size_t skipped = parser->block_start == 0 ? plog_text_mark_size(block) : 0;
        parser->block_start += (int64_t)skipped;
        parser->line_start += (int64_t)skipped;
        const char *text = block + skipped;
        size -= skipped;
        is_blank = is_blank && strspn(text, " \t\r\n") == size;
        is_good =
            !root.document->failed && yajl_parse(parser->yajl, (const unsigned char *)text, size) == yajl_status_ok;
        pass(parser, text, is_good ? size : yajl_get_bytes_consumed(parser->yajl));
    }
    if (!parser->yajl)
        plog_item_fail(&root, PLOG_NO_MEMORY_TO_READ);
    else if (ferror(file))
        plog_item_fail(&root, "%s", strerror(errno ? errno : EIO));
    else if (is_blank)
        plog_item_fail(&root, "line 1: the file is empty");
    else if (is_good ? yajl_complete_parse(parser->yajl) != yajl_status_ok : !parser->problem || *parser->problem)
        tell_fault(parser, is_good);
    if (parser->yajl)
        yajl_free(parser->yajl);
    plog_buffer_free(&parser->text);
}

struct plog_item plog_document_read(struct plog_document *document, const char *path,
                                    const struct plog_streamed_list *list) {
    *document = (struct plog_document){0};
    struct plog_item root = {.document = document};
    struct parser parser = {.document = document, .list = list};
    struct stat status = {0};
    FILE *file = fopen(path, "re");
    /* A pipe cannot be read again. */
    bool needs_copy = file && fstat(fileno(file), &status) == 0 && list && !S_ISREG(status.st_mode);
    document->file = needs_copy ? tmpfile() : file;
    if (!document->file)
        plog_item_fail(&root, "%s%s", file ? "its temporary copy cannot be written: " : "", strerror(errno));
    else if ((double)status.st_size > LARGEST_TERABYTES * 1e12)
        plog_item_fail(&root, "the file is larger than %d TB, the most that can be read", LARGEST_TERABYTES);
    else
        parse(&parser, file, needs_copy ? document->file : NULL);
    if (needs_copy)
        (void)fclose(file);
    root.value = document->failed ? NULL : values_of(document);
    return root;
}

bool plog_document_visit_again(const struct plog_document *document, const struct plog_streamed_list *list) {
    struct plog_document elements = {0};
    struct parser parser = {.document = &elements, .list = list, .starts_at_list = true};
    elements.failed = fseeko(document->file, document->list_start, SEEK_SET) != 0;
    parse(&parser, document->file, NULL);
    plog_document_free(&elements);
    return !elements.failed && !*elements.list_fault && elements.list_length == document->list_length;
}

void plog_document_free(struct plog_document *document) {
    if (document->file)
        (void)fclose(document->file);
    document->file = NULL;
    plog_document_forget_values(document);
}

void plog_document_forget_values(struct plog_document *document) {
    plog_buffer_free(&document->values);
    plog_buffer_free(&document->reals);
    plog_names_free(&document->texts);
    document->texts = (struct plog_names){.capacity = 0};
}
