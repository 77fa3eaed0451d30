#include "schema/declarations.h"

const struct plog_declarations plog_budget_declarations = {
    .options = (const struct plog_option[]){
        {"budget", PLOG_OPTION_PERCENT, PLOG_BEFORE_RUN, "PERCENT",
         .purpose = "past this overhead, count the shortest leaf events but time only some of their calls",
         .otherwise = ""},
        {0}}};
