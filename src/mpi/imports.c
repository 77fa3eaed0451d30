#include "mpi/imports.h"

#include "base/link.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

_Static_assert(sizeof(void *) == 8, "relocations are read as 64-bit ELF");

struct object {
    const struct dl_phdr_info *info;
    const char *strings;
    size_t strings_size;
    const Elf64_Sym *symbols;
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

/* Some loaders turn these offsets into addresses, and some leave them. */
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

struct search {
    const char *name;
    const void *definer;
};

static int mentions(struct dl_phdr_info *info, size_t size, void *context) {
    const struct search *search = context;
    (void)size;
    if (segment_holding(info, PT_LOAD, (uintptr_t)search->definer))
        return !strstr(info->dlpi_name, PLOG_SHARED_LIBRARY);
    struct object object = read_object(info);
    return object.strings && memmem(object.strings, object.strings_size, search->name, strlen(search->name) + 1);
}

bool plog_imports_mention(const char *name, const void *definer) {
    return dl_iterate_phdr(mentions, &(struct search){name, definer}) != 0;
}

/* The loader makes the whole pages of the RELRO segment read-only; such a page is opened for just this one write. */
static void write_slot(const struct dl_phdr_info *info, uintptr_t slot, plog_function function) {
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
    plog_function (*replace)(const char *name);
};

static void redirect_each(const struct object *object, struct relocations relocations,
                          const struct redirection *redirection) {
    for (size_t at = 0; relocations.items && at < relocations.bytes / sizeof *relocations.items; at++) {
        const Elf64_Rela *relocation = &relocations.items[at];
        const Elf64_Sym *symbol = &object->symbols[ELF64_R_SYM(relocation->r_info)];
        if (!symbol->st_name || symbol->st_shndx != SHN_UNDEF || relocation->r_addend != 0)
            continue;
        plog_function function = redirection->replace(object->strings + symbol->st_name);
        if (function)
            write_slot(object->info, object->info->dlpi_addr + relocation->r_offset, function);
    }
}

static int redirect(struct dl_phdr_info *info, size_t size, void *context) {
    const struct redirection *redirection = context;
    (void)size;
    if (!segment_holding(info, PT_LOAD, (uintptr_t)redirection->address))
        return 0;
    struct object object = read_object(info);
    if (object.strings && object.symbols) {
        redirect_each(&object, object.calls, redirection);
        redirect_each(&object, object.data, redirection);
    }
    return 1;
}

void plog_imports_redirect(const void *address, plog_function (*replace)(const char *name)) {
    dl_iterate_phdr(redirect, &(struct redirection){address, replace});
}
