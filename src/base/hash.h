/* The hashes behind the name, path and row tables. */
#ifndef PLOG_BASE_HASH_H
#define PLOG_BASE_HASH_H

#include "base/compiler.h"

#include <stdint.h>
#include <string.h>

/* XORing the two halves of the product lets every input bit affect the low bits, which index the tables. */
PLOG_ALWAYS_INLINE uint64_t plog_hash_pair(uint64_t first, uint64_t second) {
    first ^= UINT64_C(0x9e3779b97f4a7c15);
    second ^= UINT64_C(0xd1b54a32d192ed03);
#ifdef __SIZEOF_INT128__
    __extension__ unsigned __int128 product = (unsigned __int128)first * second;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    uint64_t product = (first ^ (first >> 32)) * (second ^ (second >> 32));
    return product ^ (product >> 32);
#endif
}

/* Takes the hash as a fraction from 0 up to 1, and returns that part of the whole. */
PLOG_ALWAYS_INLINE uint64_t plog_hash_fraction_of(uint64_t hash, uint64_t whole) {
#ifdef __SIZEOF_INT128__
    return (uint64_t)(__extension__(unsigned __int128) hash * whole >> 64);
#else
    return (uint64_t)((double)hash * 0x1p-64 * (double)whole);
#endif
}

/* A hash that is wide enough to stand for the bytes. */
static inline uint64_t plog_hash_bytes(const void *bytes, size_t size) {
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = plog_hash_pair(hash, word);
    }
    return hash;
}

PLOG_ALWAYS_INLINE uint64_t plog_hash_caseless_word(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word | UINT64_C(0x2020202020202020);
}

/* Ignores ASCII case, so that one table serves both exact and case-insensitive lookups. */
PLOG_ALWAYS_INLINE uint32_t plog_hash_text(const char *text, size_t length) {
    uint64_t hash = length;
    if (PLOG_UNLIKELY(length < 8)) {
        for (size_t at = 0; at < length; at++)
            hash = hash << 8 | ((unsigned char)text[at] | 0x20U);
        return (uint32_t)plog_hash_pair(hash, hash);
    }
    const char *end = text + length;
    const char *tail = length < 16 ? text : end - 16;
    for (; text < tail; text += 16)
        hash = plog_hash_pair(plog_hash_caseless_word(text) ^ hash, plog_hash_caseless_word(text + 8));
    hash = plog_hash_pair(plog_hash_caseless_word(tail) ^ hash, plog_hash_caseless_word(end - 8));
    return (uint32_t)((hash * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
}

#endif
