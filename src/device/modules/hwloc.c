/* Offers the library's own use of hwloc as a module. */
#include "device/machine.h"
#include "device/module.h"

PLOG_MODULE_EXPORT const struct plog_topology_backend PLogModule = {PLOG_MODULE_VERSION, plog_topology_discover};
