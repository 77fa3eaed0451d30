#include "page/page.h"

PLOG_MODULE_EXPORT const struct plog_page_module PLogModule = {PLOG_MODULE_VERSION, sizeof(struct plog_profile),
                                                               plog_write_html};
