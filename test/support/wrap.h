/* Defines the function to which the linker's --wrap sends a name's calls. */
#ifndef WRAP_H
#define WRAP_H

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WRAP(type, name, parameters, ...)                                                                              \
    type __real_##name parameters;                                                                                     \
    type __wrap_##name parameters;                                                                                     \
    type __wrap_##name parameters {                                                                                    \
        __VA_ARGS__;                                                                                                   \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
