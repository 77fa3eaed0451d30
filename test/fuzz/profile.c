/* The input is a json profile, or a rank's snapshot. Whatever is accepted goes through every viewer, and diff. */
#include "fuzz.h"

#include "cli/commands.h"
#include "cli/saved/source.h"

#include <stdlib.h>
#include <string.h>

static void view_in_every_format(const char *path, const char *twin) {
    static struct plog_out out;
    struct plog_saved saved;
    struct plog_buffer problem = {0};
    bool opened = plog_saved_open(&saved, path, &problem);
    const struct plog_view view = {&saved.profile, plog_saved_each_rank, &saved, saved.has_ranks, 0, false, NULL};
    for (int number = 0; opened && plog_format_at(number); number++) {
        plog_out_open(&out, "/dev/null");
        if (saved.has_ranks || plog_format_at(number)->rank_use != PLOG_RANKS_NEEDED)
            plog_format_at(number)->write(&out, &view);
        plog_out_close(&out);
    }
    if (opened)
        plog_command_diff.run(3, (char *[]){"--fail-above=5", (char *)path, (char *)twin, NULL});
    else if (problem.size == 0)
        abort();
    plog_saved_close(&saved);
    plog_buffer_free(&problem);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    plog_command_is_silent = true;
    write_scratch("kept/rank-0.json", data, size);
    const char *file = scratch_path("kept/rank-0.json");
    view_in_every_format(memmem(data, size, "\"snapshot\"", strlen("\"snapshot\"")) ? scratch_path("kept") : file,
                         file);
    return 0;
}
