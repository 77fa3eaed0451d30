#include "rough.h"

#include <stdexcept>

__attribute__((noinline)) static void fail() {
    throw std::runtime_error("on purpose");
}

void throw_and_catch() {
    int caught = 0;
    for (int turn = 0; turn < 100; turn++)
        try {
            fail();
        } catch (const std::runtime_error &) {
            caught++;
        }
    check(caught == 100, "every exception is caught");
}
