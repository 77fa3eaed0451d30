#include "fuzz.h"

#include "base/compiler.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* Changing bytes nearly always breaks the JSON, which is the parser's to see. So most changes are to one value. */

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room) __attribute__((weak));
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static json_t *odd_value(unsigned *seed) {
    static const char *const values[] = {"0",
                                         "1",
                                         "2",
                                         "3",
                                         "-1",
                                         "0.5",
                                         "1e-320",
                                         "1e308",
                                         "-1e308",
                                         "255",
                                         "1025",
                                         "65536",
                                         "2147483647",
                                         "2147483648",
                                         "1e18",
                                         "1e19",
                                         "null",
                                         "true",
                                         "[]",
                                         "{}",
                                         "\"\"",
                                         "\"Main Stage\"",
                                         "\"Time loop\"",
                                         "\"=\\n\\u202e<\"",
                                         "\"MPI_send\""};
    return json_loads(values[rand_r(seed) % PLOG_COUNT_OF(values)], JSON_DECODE_ANY, NULL);
}

static void change_within(json_t *parent, unsigned *seed) {
    size_t count = json_is_array(parent) ? json_array_size(parent) : json_object_size(parent);
    if (count == 0)
        return;
    size_t at = (size_t)rand_r(seed) % count;
    void *place = json_object_iter(parent);
    for (size_t passed = 0; place && passed < at; passed++)
        place = json_object_iter_next(parent, place);
    json_t *child = place ? json_object_iter_value(place) : json_array_get(parent, at);
    int choice = rand_r(seed) % 16;
    if ((json_is_array(child) || json_is_object(child)) && choice > 2)
        change_within(child, seed);
    else if (choice == 0)
        (void)(place ? json_object_del(parent, json_object_iter_key(place)) : json_array_remove(parent, at));
    else if (choice == 1 && !place)
        json_array_append_new(parent, json_deep_copy(child));
    else
        (void)(place ? json_object_iter_set_new(parent, place, odd_value(seed))
                     : json_array_set_new(parent, at, odd_value(seed)));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    json_t *root = seed % 8 ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    size_t changed = 0;
    if (root) {
        change_within(root, &seed);
        changed = json_dumpb(root, (char *)data, room, JSON_COMPACT);
        json_decref(root);
    }
    return root && changed <= room ? changed : LLVMFuzzerMutate(data, size, room);
}
