#include "stack/objects.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/pages.h"
#include "symbols/elf_file.h"
#include "symbols/roles.h"

#include <elf.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/auxv.h>

struct plog_kept_file plog_maps_file;

enum { PATH_POOL_BYTES = 1 << 19, PATIENCE = 200 };
/* An object that has stayed for a while is trusted to stay for a part of that time more. Those that were there at the
 * start count as some seconds old. */
enum { HINTS = 256, HINT_SHIFT = 16, TRUSTED_PART = 64, LONGEST_TRUST = 250000000 };
static const uint64_t head_start = 4000000000;

/* Only the holder of `is_scanning` writes these. An object is published by `count`. */
static struct {
    struct plog_object objects[PLOG_MAX_OBJECTS];
    char paths[PATH_POOL_BYTES], text[2 * PATH_MAX];
    size_t paths_used;
    uint64_t next_scan;
    union {
        Elf64_Ehdr header;
        unsigned char bytes[PLOG_FINGERPRINT_BYTES];
    } start;
    struct plog_window window;
    /* Any thread writes these. A hint is the object that some address was last found in. */
    _Atomic uint64_t trusted_until[PLOG_MAX_OBJECTS];
    _Atomic uint16_t hints[HINTS];
} * table;
/* The stack grows down into the gap above the mapping before it. */
static _Atomic uintptr_t gap_start, stack_start, stack_end;
static _Atomic int count, first_count;
static _Atomic bool has_openmp;
static atomic_flag is_scanning = ATOMIC_FLAG_INIT;

struct mapping {
    uintptr_t start, end, offset, inode;
    bool is_code;
    const char *path;
};

/* The C library's parsers are not safe in a signal handler. This one also passes the separator after the digits. */
static uintptr_t take_hexadecimal(const char **text) {
    static const char digits[] = "0123456789abcdef";
    uintptr_t number = 0;
    for (const char *digit; **text && (digit = strchr(digits, *(*text)++));)
        number = number * 16 + (uintptr_t)(digit - digits);
    return number;
}

/* A line reads "START-END rwxp OFFSET MAJOR:MINOR INODE PATH". The inode is decimal, but is only compared. */
static struct mapping read_mapping(const char *line) {
    struct mapping mapping = {.start = take_hexadecimal(&line)};
    mapping.end = take_hexadecimal(&line);
    mapping.is_code = strnlen(line, 5) == 5 && line[2] == 'x';
    line += strnlen(line, 5);
    mapping.offset = take_hexadecimal(&line);
    take_hexadecimal(&line);
    take_hexadecimal(&line);
    mapping.inode = take_hexadecimal(&line);
    mapping.path = line + strspn(line, " ");
    return mapping;
}

static void read_segments(struct plog_object *object, const Elf64_Ehdr *header) {
    bool has_bias = false;
    uintptr_t index = 0;
    for (size_t at = 0; at < header->e_phnum; at++) {
        Elf64_Phdr segment;
        if (!plog_memory_read(object->header + header->e_phoff + at * sizeof segment, &segment, sizeof segment))
            return;
        if (segment.p_type == PT_LOAD && !has_bias)
            object->bias = object->header - (segment.p_vaddr - segment.p_offset);
        has_bias |= segment.p_type == PT_LOAD;
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X) {
            object->code_start = object->code_end ? object->code_start : object->bias + segment.p_vaddr;
            object->code_end = object->bias + segment.p_vaddr + segment.p_memsz;
        }
        index = segment.p_type == PT_GNU_EH_FRAME ? segment.p_vaddr : index;
    }
    table->window.start = 0;
    if (index)
        object->index = plog_entries_open_index(&table->window, object->bias + index);
}

static void add_object(uintptr_t header, const struct mapping *code) {
    struct plog_object object = {.header = header, .path = table->paths + table->paths_used, .number = count};
    size_t path_size = strlen(code->path) + 1;
    if (count == PLOG_MAX_OBJECTS || table->paths_used + path_size > PATH_POOL_BYTES ||
        !plog_memory_read(header, &table->start, sizeof table->start) || memcmp(&table->start, ELFMAG, SELFMAG) != 0)
        return;
    object.found = plog_clock_monotonic();
    object.fingerprint = plog_hash_bytes(&table->start, sizeof table->start);
    for (int at = 0; at < count; at++)
        if (table->objects[at].header == header && table->objects[at].fingerprint == object.fingerprint)
            return;
    read_segments(&object, &table->start.header);
    if (code->start >= object.code_end)
        return;
    memcpy(table->paths + table->paths_used, code->path, path_size);
    table->paths_used += path_size;
    object.is_c_library = plog_is_c_library(code->path + plog_folder_length(code->path));
    object.is_openmp_runtime = plog_is_openmp_runtime(code->path + plog_folder_length(code->path));
    has_openmp = has_openmp || object.is_openmp_runtime;
    table->objects[count] = object;
    count++;
}

static void note_if_stack(const struct mapping *mapping, uintptr_t last_end) {
    if (strcmp(mapping->path, "[stack]") != 0)
        return;
    gap_start = last_end;
    stack_start = mapping->start;
    stack_end = mapping->end;
}

/* An object is a run of mappings of one file, of which the first holds the ELF header and a later one the code. */
static void scan(void) {
    struct mapping first = {0};
    uintptr_t last_end = 0;
    size_t kept = 0;
    long got;
    for (uint64_t offset = 0;
         (got = plog_kept_read(&plog_maps_file, table->text + kept, sizeof table->text - kept, offset)) > 0;
         offset += (uint64_t)got) {
        char *line = table->text;
        kept += (size_t)got;
        for (char *end; (end = memchr(line, '\n', kept)); kept -= (size_t)(end + 1 - line), line = end + 1) {
            *end = '\0';
            struct mapping mapping = read_mapping(line);
            if (*mapping.path && mapping.offset == 0 && (mapping.inode != first.inode || !mapping.inode))
                first = mapping;
            if (*mapping.path && mapping.is_code && mapping.inode == first.inode)
                add_object(first.start, &mapping);
            note_if_stack(&mapping, last_end);
            last_end = mapping.end;
        }
        memmove(table->text, line, kept);
    }
}

/* Code that a program generates is in no object. The time spent looking for it in vain is bounded. */
bool plog_objects_refresh(void) {
    int before = count;
    if (atomic_flag_test_and_set(&is_scanning))
        return false;
    uint64_t start = plog_clock_monotonic();
    if (start >= table->next_scan && plog_kept_is_open(&plog_maps_file)) {
        scan();
        table->next_scan = count > before ? 0 : start + PATIENCE * (plog_clock_monotonic() - start);
    }
    atomic_flag_clear(&is_scanning);
    return count > before;
}

bool plog_objects_have_openmp(void) {
    return has_openmp;
}

const struct plog_object *plog_object_numbered(int number) {
    return &table->objects[number];
}

const struct plog_object *plog_object_at(uintptr_t address, struct plog_window *window) {
    for (int at = count - 1; at >= 0; at--) {
        const struct plog_object *object = &table->objects[at];
        if (address < object->code_start || address >= object->code_end)
            continue;
        window->start = 0;
        if (plog_memory_read(object->header, window->bytes, PLOG_FINGERPRINT_BYTES) &&
            plog_hash_bytes(window->bytes, PLOG_FINGERPRINT_BYTES) == object->fingerprint)
            return object;
    }
    return NULL;
}

const struct plog_object *plog_object_lately_at(uintptr_t address, struct plog_window *window, uint64_t now) {
    _Atomic uint16_t *hint = &table->hints[(address >> HINT_SHIFT) % HINTS];
    const struct plog_object *object = &table->objects[*hint];
    if (now < table->trusted_until[object->number] && address >= object->code_start && address < object->code_end)
        return object;
    if (!(object = plog_object_at(address, window)))
        return NULL;
    uint64_t age = (now > object->found ? now - object->found : 0) + (object->number < first_count ? head_start : 0);
    table->trusted_until[object->number] =
        now + (age / TRUSTED_PART < LONGEST_TRUST ? age / TRUSTED_PART : LONGEST_TRUST);
    *hint = (uint16_t)object->number;
    return object;
}

uintptr_t plog_first_stack_end(uintptr_t address) {
    if (address >= gap_start && address < stack_start)
        plog_objects_refresh();
    uintptr_t end = stack_end;
    return address >= stack_start && address < end ? end : 0;
}

/* The linker gives a static program no index of its unwinding entries. */
static void index_program(void) {
    const struct plog_object *program = plog_object_at(getauxval(AT_ENTRY), &table->window);
    uint64_t address, size;
    if (program && program->index.count == 0 && plog_elf_find_section("/proc/self/exe", ".eh_frame", &address, &size))
        table->objects[program->number].index = plog_entries_make_index(&table->window, program->bias + address, size);
}

bool plog_objects_start(void) {
    bool is_first = !table;
    if (!PLOG_MAP_ONCE(table))
        return false;
    plog_objects_refresh();
    first_count = count;
    if (is_first)
        index_program();
    return true;
}
