#include "symbols/demangle.h"

#include "base/loaded.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>

typedef char *demangler(const char *symbol, char *buffer, size_t *size, int *status);
/* A static C++ program has it, and could not load it. */
extern demangler plog_linked_demangler __asm__("__cxa_demangle") __attribute__((weak));

enum { LONGEST_TEMPLATE_ARGUMENTS = 40 };

static demangler *find_demangler(void) {
    static demangler *_Atomic found;
    if (plog_linked_demangler || found)
        return plog_linked_demangler ? plog_linked_demangler : found;
    void *address = plog_loaded_function("__cxa_demangle", NULL);
    void *library = address ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY);
    demangler *function;
    PLOG_SET_FUNCTION(function, library ? dlsym(library, "__cxa_demangle") : address);
    if (!function)
        (void)dlerror();
    found = function;
    return function;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Returns the length of the group that the first character opens. Inside parentheses, < and > are operators. */
static size_t group_length(const char *text) {
    const char *pair = strchr("()<>[]{}", *text);
    size_t length = 0;
    for (int depth = 0; text[length] && (length == 0 || depth > 0);) {
        depth += (text[length] == pair[0]) - (text[length] == pair[1]);
        length += *pair == '<' && text[length] == '(' ? group_length(text + length) : 1;
    }
    return length;
}

/* The name of an operator may hold brackets and spaces, as in "operator()", "operator<< <int>" or "operator new". */
static size_t operator_length(const char *text) {
    size_t length = strlen("operator");
    if (starts_with(text + length, "()"))
        return length + 2;
    if (text[length] == ' ')
        return length + strcspn(text + length, "(<");
    return length + strspn(text + length, "+-*/%^&|~!=<>,[] ");
}

static const char *after_qualifiers(const char *text) {
    static const char *const qualifiers[] = {" const", " volatile", " &&", " &"};
    for (int at = 0; at < PLOG_COUNT_OF(qualifiers); at++)
        text += starts_with(text, qualifiers[at]) ? strlen(qualifiers[at]) : 0;
    return text;
}

static void add_without_signature(const char *full, struct plog_buffer *name) {
    size_t start = name->size;
    for (const char *text = full; *text;) {
        bool starts_word = text == full || !(isalnum((unsigned char)text[-1]) || text[-1] == '_');
        size_t length = starts_word && starts_with(text, "operator") ? operator_length(text)
                        : strchr("(<[{", *text)                      ? group_length(text)
                                                                     : 1;
        if (starts_with(text, "(anonymous namespace)::"))
            length += strlen("::");
        else if (*text == '(')
            length = (size_t)(after_qualifiers(text + length) - text);
        else if (*text == ' ' && !name->failed && name->size > start)
            name->bytes[name->size = start] = '\0';
        else if (*text == '<' && length > LONGEST_TEMPLATE_ARGUMENTS)
            plog_buffer_add_text(name, "<...>");
        else if (*text == '{' && starts_with(text, "{lambda("))
            plog_buffer_format(name, "{lambda%.*s", (int)(length - 7 - group_length(text + 7)),
                               text + 7 + group_length(text + 7));
        else if (*text != '[' && *text != ' ')
            plog_buffer_add(name, text, length);
        text += length;
    }
}

/* gfortran writes __module_MOD_procedure and Intel's compiler module_mp_procedure_. Both end other names with _. */
static void add_plain(const char *symbol, struct plog_buffer *name) {
    size_t length = strlen(symbol);
    bool is_external = length > 1 && symbol[length - 1] == '_' && islower((unsigned char)*symbol);
    const char *mark = starts_with(symbol, "__") ? strstr(symbol, "_MOD_") : NULL;
    const char *intel_mark = is_external ? strstr(symbol, "_mp_") : NULL;
    if (mark && mark > symbol + 2)
        plog_buffer_format(name, "%.*s::%s", (int)(mark - symbol - 2), symbol + 2, mark + strlen("_MOD_"));
    else if (intel_mark && intel_mark[strlen("_mp_")])
        plog_buffer_format(name, "%.*s::%.*s", (int)(intel_mark - symbol), symbol,
                           (int)strlen(intel_mark + strlen("_mp_")) - 1, intel_mark + strlen("_mp_"));
    else
        plog_buffer_add(name, symbol, length - is_external);
}

void plog_demangle(const char *symbol, struct plog_buffer *name) {
    struct plog_buffer stem = {0};
    /* LLVM's OpenMP regions are named ".omp_outlined.", or in later versions "FUNCTION.omp_outlined". */
    size_t length = *symbol == '.' ? strlen(symbol) : strcspn(symbol, ".@");
    const char *gcc_region = strstr(symbol + length, "._omp_fn.");
    plog_buffer_add(&stem, symbol, length);
    demangler *demangle = starts_with(symbol, "_Z") ? find_demangler() : NULL;
    char *full = demangle ? demangle(plog_buffer_text(&stem), NULL, NULL, &(int){0}) : NULL;
    if (full)
        add_without_signature(full, name);
    else
        add_plain(plog_buffer_text(&stem), name);
    if (gcc_region)
        plog_buffer_format(name, "._omp_fn.%ld", strtol(gcc_region + strlen("._omp_fn."), NULL, 10));
    else if (strstr(symbol + length, ".omp_outlined"))
        plog_buffer_add_text(name, ".omp_outlined");
    name->failed |= stem.failed;
    free(full);
    plog_buffer_free(&stem);
}
