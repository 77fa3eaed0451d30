#include "schema/declarations.h"

const struct plog_declarations plog_sites_declarations = {
    .options = (const struct plog_option[]){
        {"sites", PLOG_OPTION_SWITCH, PLOG_BEFORE_RUN, "",
         .purpose = "MPI calls by call path, with their waiting, and the traffic; on under plogperf run",
         .is_on_under_run = true},
        {0}}};
