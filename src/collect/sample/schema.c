#include "schema/declarations.h"

const struct plog_declarations plog_sample_declarations = {
    .options = (const struct plog_option[]){
        {"sample", PLOG_OPTION_SWITCH, PLOG_BEFORE_RUN, "",
         .purpose = "sample stacks, to see functions, libraries and files; on under plogperf run",
         .is_on_under_run = true},
        {"sample_rate", PLOG_OPTION_RATE, PLOG_BEFORE_RUN, "HZ",
         .purpose = "samples in a second of a thread's CPU time; by default 200, falling to 50", .otherwise = "200"},
        {"basic", PLOG_OPTION_SWITCH, PLOG_BEFORE_RUN, "",
         .purpose = "leave off what plogperf run turns on: no timer and no signal handler"},
        {0}}};
