/* The html viewer as a module of the shared library. The static library and the command have it built in. */
#ifndef PLOG_PAGE_PAGE_H
#define PLOG_PAGE_PAGE_H

#include "device/module.h"
#include "view/formats.h"

struct plog_page_module {
    int version;
    /* The module reads the library's own structures, so it must come from the same sources. */
    size_t profile_size;
    void (*write)(struct plog_out *out, const struct plog_view *view);
};

#endif
