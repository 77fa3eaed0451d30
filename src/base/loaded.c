#include "base/loaded.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

_Static_assert(sizeof(void *) == 8, "relocations are read as 64-bit ELF");

struct object {
    const struct dl_phdr_info *info;
    const char *strings;
    size_t strings_size;
    const Elf64_Sym *symbols;
    const uint32_t *hash, *gnu_hash;
    struct relocations {
        const Elf64_Rela *items;
        size_t bytes;
    } calls, data;
};

static void *at_address(uintptr_t address) {
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static const Elf64_Phdr *segment_holding(const struct dl_phdr_info *info, Elf64_Word type, uintptr_t address) {
    for (const Elf64_Phdr *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++)
        if (segment->p_type == type && address - (info->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return segment;
    return NULL;
}

static bool holds(const struct dl_phdr_info *info, const void *address) {
    return address && segment_holding(info, PT_LOAD, (uintptr_t)address);
}

/* Some loaders relocate the dynamic section's pointers to addresses, and others leave them as offsets. */
static const void *pointed_at(const struct dl_phdr_info *info, const Elf64_Dyn *entry) {
    uintptr_t value = entry->d_un.d_ptr;
    return at_address(segment_holding(info, PT_LOAD, value) ? value : info->dlpi_addr + value);
}

static struct object read_object(const struct dl_phdr_info *info) {
    struct object object = {.info = info};
    const Elf64_Dyn *entry = NULL;
    for (int at = 0; at < info->dlpi_phnum; at++)
        if (info->dlpi_phdr[at].p_type == PT_DYNAMIC)
            entry = at_address(info->dlpi_addr + info->dlpi_phdr[at].p_vaddr);
    for (; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB)
            object.strings = pointed_at(info, entry);
        else if (entry->d_tag == DT_STRSZ)
            object.strings_size = entry->d_un.d_val;
        else if (entry->d_tag == DT_SYMTAB)
            object.symbols = pointed_at(info, entry);
        else if (entry->d_tag == DT_HASH)
            object.hash = pointed_at(info, entry);
        else if (entry->d_tag == DT_GNU_HASH)
            object.gnu_hash = pointed_at(info, entry);
        else if (entry->d_tag == DT_JMPREL)
            object.calls.items = pointed_at(info, entry);
        else if (entry->d_tag == DT_PLTRELSZ)
            object.calls.bytes = entry->d_un.d_val;
        else if (entry->d_tag == DT_RELA)
            object.data.items = pointed_at(info, entry);
        else if (entry->d_tag == DT_RELASZ)
            object.data.bytes = entry->d_un.d_val;
    return object;
}

const char *plog_loaded_path(const void *object) {
    Dl_info place;
    return object && dladdr(object, &place) ? place.dli_fname : NULL;
}

static bool is_plogs_path(const char *path) {
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash && strncmp(slash + 1, PLOG_LIBRARY_PREFIX, strlen(PLOG_LIBRARY_PREFIX)) == 0;
}

bool plog_loaded_is_plog(const void *object) {
    return is_plogs_path(plog_loaded_path(object));
}

static void *function_numbered(const struct object *object, uint32_t number, const char *name) {
    const Elf64_Sym *symbol = &object->symbols[number];
    bool is_it = symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
                 strcmp(object->strings + symbol->st_name, name) == 0;
    return is_it ? at_address(object->info->dlpi_addr + symbol->st_value) : NULL;
}

/* A GNU hash table has four header words, a Bloom filter of 64-bit words, the buckets, and the chains. An odd value
 * ends a chain. */
static void *look_up_hashed(const struct object *object, const char *name) {
    const uint32_t *table = object->gnu_hash;
    const uint32_t bucket_count = table[0], first_hashed = table[1];
    const uint32_t *buckets = table + 4 + 2 * (size_t)table[2];
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    for (uint32_t number = bucket_count ? buckets[hash % bucket_count] : 0; number && number >= first_hashed;
         number++) {
        void *function = function_numbered(object, number, name);
        if (function || (buckets[bucket_count + number - first_hashed] & 1))
            return function;
    }
    return NULL;
}

/* This replaces dlsym, which would need a handle from dlopen, and dlopen allocates. */
static void *look_up(const struct dl_phdr_info *info, const char *name) {
    struct object object = read_object(info);
    void *function = NULL;
    if (!object.strings || !object.symbols)
        return NULL;
    if (object.gnu_hash)
        return look_up_hashed(&object, name);
    for (uint32_t number = 0; object.hash && !function && number < object.hash[1]; number++)
        function = function_numbered(&object, number, name);
    return function;
}

struct search {
    const char *name;
    const void *only, *after, *except[2]; /* Each is an address inside an object, or null. */
    bool wants_function;                  /* If false, any mention of the name is a match. */
    void *function;
};

static int search_object(struct dl_phdr_info *info, size_t size, void *context) {
    struct search *search = context;
    bool is_passed_over = search->only
                              ? !holds(info, search->only)
                              : search->after || holds(info, search->except[0]) || holds(info, search->except[1]) ||
                                    (!search->wants_function && is_plogs_path(info->dlpi_name));
    (void)size;
    if (holds(info, search->after))
        search->after = NULL;
    if (is_passed_over)
        return false;
    if (search->wants_function)
        return (search->function = look_up(info, search->name)) != NULL;
    struct object object = read_object(info);
    return object.strings && memmem(object.strings, object.strings_size, search->name, strlen(search->name) + 1);
}

static void *find_function(struct search search) {
    search.wants_function = true;
    dl_iterate_phdr(search_object, &search);
    return search.function;
}

void *plog_loaded_function(const char *name, const void *after) {
    return find_function((struct search){name, .after = after});
}

void *plog_loaded_function_in(const void *object, const char *name) {
    return object ? find_function((struct search){name, .only = object}) : NULL;
}

bool plog_loaded_mentions(const void *object, const char *name) {
    return object && dl_iterate_phdr(search_object, &(struct search){name, .only = object}) != 0;
}

bool plog_loaded_any_mentions(const char *name, const void *except, const void *except_too) {
    return dl_iterate_phdr(search_object, &(struct search){name, .except = {except, except_too}}) != 0;
}

/* The loader makes every whole page of the RELRO segment read-only, so such a page is made writable for this write. */
static void write_slot(const struct dl_phdr_info *info, uintptr_t slot, void *function) {
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    uintptr_t page = slot & ~(page_size - 1);
    const Elf64_Phdr *loaded = segment_holding(info, PT_LOAD, slot);
    const Elf64_Phdr *sealed = segment_holding(info, PT_GNU_RELRO, slot);
    bool read_only = sealed && page + page_size <= info->dlpi_addr + sealed->p_vaddr + sealed->p_memsz;
    if (!loaded || !(loaded->p_flags & PF_W) ||
        (read_only && mprotect(at_address(page), page_size, PROT_READ | PROT_WRITE) != 0))
        return;
    memcpy(at_address(slot), &function, sizeof function);
    if (read_only)
        mprotect(at_address(page), page_size, PROT_READ);
}

struct redirection {
    const void *address;
    void *(*replace)(const char *name);
};

/* A pointer that only starts out as the function's address may hold something else by now. */
static bool is_variable(const struct object *object, const Elf64_Rela *relocation) {
    uint64_t type = ELF64_R_TYPE(relocation->r_info);
    return (type == R_X86_64_64 || type == R_AARCH64_ABS64) &&
           !segment_holding(object->info, PT_GNU_RELRO, object->info->dlpi_addr + relocation->r_offset);
}

static void redirect_each(const struct object *object, struct relocations relocations,
                          const struct redirection *redirection) {
    for (size_t at = 0; relocations.items && at < relocations.bytes / sizeof *relocations.items; at++) {
        const Elf64_Rela *relocation = &relocations.items[at];
        const Elf64_Sym *symbol = &object->symbols[ELF64_R_SYM(relocation->r_info)];
        if (!symbol->st_name || ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT || relocation->r_addend != 0)
            continue;
        void *function = redirection->replace(object->strings + symbol->st_name);
        if (function && !is_variable(object, relocation))
            write_slot(object->info, object->info->dlpi_addr + relocation->r_offset, function);
    }
}

static int redirect(struct dl_phdr_info *info, size_t size, void *context) {
    const struct redirection *redirection = context;
    (void)size;
    if (redirection->address && !holds(info, redirection->address))
        return 0;
    struct object object = read_object(info);
    if (object.strings && object.symbols) {
        redirect_each(&object, object.calls, redirection);
        redirect_each(&object, object.data, redirection);
    }
    return 0;
}

void plog_loaded_redirect(const void *object, void *(*replace)(const char *name)) {
    dl_iterate_phdr(redirect, &(struct redirection){object, replace});
}
