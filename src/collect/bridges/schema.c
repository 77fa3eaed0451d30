#include "schema/bridges.h"
#include "schema/declarations.h"

const struct plog_declarations plog_bridges_declarations = {
    .options = (const struct plog_option[]){{"bridges", PLOG_OPTION_WORDS, PLOG_BEFORE_RUN, "NAME,...",
                                             "record the events of " PLOG_BRIDGE_NAMES, .need = PLOG_BRIDGE_NAMES},
                                            {0}}};
