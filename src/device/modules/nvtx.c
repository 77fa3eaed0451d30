/* NVTX is all in its headers. It is a module apart from CUDA's, so that ranges bring no runtime into a program. */
#include "device/ranges.h"

#include <nvtx3/nvToolsExt.h>

PLOG_MODULE_EXPORT const struct plog_ranges PLogModule = {PLOG_MODULE_VERSION, nvtxRangePushA, nvtxRangePop};
