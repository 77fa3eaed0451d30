#include "symbols/elf_file.h"

#include "base/numbers.h"
#include "device/usage.h"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

struct file {
    int descriptor;
    Elf64_Ehdr header;
};

/* Returns the number of bytes read. What is missing reads as zeros. */
static size_t read_part(const struct file *file, void *bytes, size_t size, uint64_t offset) {
    ssize_t result = pread(file->descriptor, bytes, size, (off_t)offset);
    size_t got = result > 0 ? (size_t)result : 0;
    memset((char *)bytes + got, 0, size - got);
    plog_usage_discount_read((int64_t)got);
    return got;
}

static struct file open_file(const char *path) {
    struct file file = {.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    read_part(&file, &file.header, sizeof file.header, 0);
    return file;
}

static void close_file(const struct file *file) {
    if (file->descriptor >= 0)
        close(file->descriptor);
}

static Elf64_Shdr section_numbered(const struct file *file, uint64_t number) {
    Elf64_Shdr section;
    read_part(file, &section, sizeof section, file->header.e_shoff + number * sizeof section);
    return section;
}

bool plog_elf_find_section(const char *path, const char *name, uint64_t *address, uint64_t *size) {
    struct file file = open_file(path);
    uint64_t names = section_numbered(&file, file.header.e_shstrndx).sh_offset;
    bool is_found = false;
    for (uint64_t number = 0; number < file.header.e_shnum && !is_found; number++) {
        char own_name[32];
        Elf64_Shdr section = section_numbered(&file, number);
        read_part(&file, own_name, sizeof own_name, names + section.sh_name);
        is_found = strncmp(own_name, name, sizeof own_name) == 0;
        *address = section.sh_addr;
        *size = section.sh_size;
    }
    close_file(&file);
    return is_found;
}

bool plog_elf_has_fingerprint(const char *path, uint64_t fingerprint) {
    char start[PLOG_FINGERPRINT_BYTES];
    struct file file = open_file(path);
    read_part(&file, start, sizeof start, 0);
    close_file(&file);
    return plog_hash_bytes(start, sizeof start) == fingerprint;
}

static bool is_plainer(const char *name, const char *other) {
    size_t underscores = strspn(name, "_"), others = strspn(other, "_");
    return underscores != others ? underscores < others : strlen(name) < strlen(other);
}

static void offer_symbol(const struct file *file, const Elf64_Sym *symbol, uint64_t strings,
                         const struct plog_symbol_search *search) {
    enum { LONGEST_SYMBOL = 8191 };
    char name[LONGEST_SYMBOL + 1];
    name[0] = name[LONGEST_SYMBOL] = '\0';
    int at = plog_first_not_below(search->addresses, search->count, symbol->st_value);
    for (; at < search->count && search->addresses[at] - symbol->st_value < symbol->st_size; at++) {
        if (!*name)
            read_part(file, name, LONGEST_SYMBOL, strings + symbol->st_name);
        int *best = &search->symbols[at];
        if (*name && (*best < 0 || is_plainer(name, plog_names_text(search->names, *best))))
            *best = plog_names_intern(search->names, name);
    }
}

static void read_table(const struct file *file, const Elf64_Shdr *table, const struct plog_symbol_search *search) {
    Elf64_Sym symbols[512];
    uint64_t strings = section_numbered(file, table->sh_link).sh_offset;
    size_t got = 1;
    for (uint64_t done = 0; done < table->sh_size && got > 0; done += got) {
        uint64_t left = table->sh_size - done;
        got = read_part(file, symbols, left < sizeof symbols ? left : sizeof symbols, table->sh_offset + done);
        for (const Elf64_Sym *symbol = symbols; symbol < symbols + got / sizeof *symbol; symbol++)
            if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF)
                offer_symbol(file, symbol, strings, search);
    }
}

void plog_elf_find_symbols(const char *path, const struct plog_symbol_search *search) {
    struct file file = open_file(path);
    for (uint64_t number = 0; number < file.header.e_shnum; number++) {
        Elf64_Shdr section = section_numbered(&file, number);
        if (section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM)
            read_table(&file, &section, search);
    }
    close_file(&file);
}
