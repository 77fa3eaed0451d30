#include "view/help.h"

#include "base/option_table.h"
#include "view/formats.h"

enum { PURPOSE_COLUMN = 32 };

void plog_print_options(const char *prefix) {
    const struct plog_option *option;
    for (int number = 0; (option = plog_option_at(number)); number++) {
        int width = printf("  %s%s %s", prefix, option->name, option->value);
        printf("%*s%s\n", PURPOSE_COLUMN - width, "", option->purpose);
    }
    plog_print_formats();
}

void plog_print_formats(void) {
    printf("A SPEC is FORMAT[:FILE[:append]]. In FILE, %%j is the job, %%n the rank count, %%e the program and %%t the "
           "start time.\n");
    const struct plog_format *format;
    for (int number = 0; (format = plog_format_at(number)); number++)
        printf("  %-*s%s\n", PURPOSE_COLUMN - 2, format->name, format->purpose);
    (void)fflush(stdout);
}
