#include "schema/declarations.h"

const struct plog_declarations plog_termination_declarations = {0};
