#include "stack/cursor.h"

struct plog_frame_cursor plog_take_block(struct plog_frame_cursor *cursor, uint64_t size) {
    uintptr_t start = cursor->at;
    cursor->failed |= size > cursor->end - start;
    cursor->at += cursor->failed ? 0 : size;
    return (struct plog_frame_cursor){cursor->window, start, cursor->at, cursor->failed};
}

uint64_t plog_take_unsigned(struct plog_frame_cursor *cursor, size_t size) {
    uint64_t number = 0;
    uintptr_t address = plog_take_block(cursor, size).at;
    cursor->failed = cursor->failed || !plog_window_read(cursor->window, address, size, &number);
    return cursor->failed ? 0 : number;
}

static uint64_t extend_sign(uint64_t number, size_t bits) {
    return bits < 64 && number >> (bits - 1) ? number | UINT64_MAX << bits : number;
}

uint64_t plog_take_signed(struct plog_frame_cursor *cursor, size_t size) {
    return extend_sign(plog_take_unsigned(cursor, size), 8 * size);
}

static uint64_t take_leb(struct plog_frame_cursor *cursor, bool is_signed) {
    uint64_t number = 0;
    for (size_t bits = 0; bits < 64; bits += 7) {
        uint64_t byte = plog_take_unsigned(cursor, 1);
        number |= (byte & 0x7f) << bits;
        if (byte < 0x80)
            return is_signed ? extend_sign(number, bits + 7) : number;
    }
    cursor->failed = true;
    return 0;
}

uint64_t plog_take_uleb(struct plog_frame_cursor *cursor) {
    return take_leb(cursor, false);
}

uint64_t plog_take_sleb(struct plog_frame_cursor *cursor) {
    return take_leb(cursor, true);
}

uint64_t plog_take_pointer(struct plog_frame_cursor *cursor, uint64_t encoding) {
    enum { WIDTH = 0x07, LEB = 0x01, SIGNED = 0x08, ORIGIN = 0x70, PC_RELATIVE = 0x10 };
    static const size_t sizes[WIDTH + 1] = {8, 0, 2, 4, 8};
    uint64_t origin = (encoding & ORIGIN) == PC_RELATIVE ? cursor->at : 0;
    size_t size = sizes[encoding & WIDTH];
    cursor->failed |= (encoding & ORIGIN) > PC_RELATIVE || (size == 0 && (encoding & WIDTH) != LEB);
    if (size == 0)
        return origin + take_leb(cursor, encoding & SIGNED);
    return origin + (encoding & SIGNED ? plog_take_signed(cursor, size) : plog_take_unsigned(cursor, size));
}
