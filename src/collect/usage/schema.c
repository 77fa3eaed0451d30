#include "schema/declarations.h"

const struct plog_declarations plog_usage_declarations = {0};
