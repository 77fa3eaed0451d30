/* What the text reports say about threads. */
#include "profile/breakdown.h"
#include "view/text/sections.h"

enum { SHOWN_PLACEMENTS = 4 };

static void write_placements(struct plog_out *out, const struct plog_profile *profile) {
    const struct plog_table *table = &profile->tables[PLOG_TABLE_PLACEMENTS];
    struct plog_buffer value = {0};
    int ranks_left = profile->ranks;
    for (int row = 0; row < table->count && row < SHOWN_PLACEMENTS; row++) {
        int ranks = table->rows[row].ranks;
        ranks_left -= ranks;
        plog_buffer_add_text(&value, row > 0 ? "; " : "");
        if (ranks == profile->ranks)
            plog_buffer_add_text(&value, ranks > 1 ? "every rank has " : "");
        else
            plog_buffer_format(&value, ranks > 1 ? "rank %d and %d more have " : "rank %d has ",
                               table->rows[row].first_rank, ranks - 1);
        plog_buffer_add_text(&value, plog_profile_row_name(profile, PLOG_TABLE_PLACEMENTS, row));
    }
    if (table->count > SHOWN_PLACEMENTS)
        plog_buffer_format(&value, "; the detail report has the other %d", ranks_left);
    plog_finish_field(out, "Placement", &value);
}

static void write_openmp_use(struct plog_out *out, const struct plog_profile *profile) {
    struct plog_stat threads = plog_openmp_stat(profile, PLOG_OPENMP_THREADS);
    double available = plog_openmp_stat(profile, PLOG_OPENMP_AVAILABLE).sum;
    struct plog_buffer value = {0};
    if (available > 0)
        plog_buffer_format(&value,
                           "%s%.0f OpenMP threads work for %.0f%% of the time%s, and wait in the runtime for %.0f%%; "
                           "%s of the run is serial",
                           threads.min < threads.max ? "up to " : "", threads.max,
                           100 * plog_thread_efficiency(profile),
                           profile->metadata[PLOG_METADATA_MPI].known ? " outside MPI" : "",
                           100 * plog_openmp_stat(profile, PLOG_OPENMP_WAITING).sum / available,
                           plog_cell_share(plog_openmp_stat(profile, PLOG_OPENMP_SERIAL).mean,
                                           plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).mean)
                               .text);
    plog_finish_field(out, "Thread use", &value);
}

void plog_write_thread_fields(struct plog_out *out, const struct plog_profile *profile) {
    struct plog_stat threads = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_THREADS);
    struct plog_buffer value = {0};
    write_placements(out, profile);
    write_openmp_use(out, profile);
    if (threads.max > 1)
        plog_buffer_format(&value, "%s%.0f a rank recorded; an event's time is that of the rank's slowest thread",
                           threads.min < threads.max ? "up to " : "", threads.max);
    plog_finish_field(out, "Threads", &value);
}

struct plog_cell plog_team_cell(const struct plog_team *team, int part) {
    if (team->count == 0)
        return (struct plog_cell){""};
    return part == 0 ? plog_cell_number(team->count) : plog_cell_seconds(plog_team_part(team, part));
}

void plog_add_team_row(struct plog_grid *grid, const struct plog_profile *profile, int event) {
    const struct plog_cell nothing = {""};
    struct plog_team team = plog_profile_team(profile, PLOG_TABLE_EVENTS, event);
    if (team.count == 0)
        return;
    plog_grid_row(grid, plog_profile_row_name(profile, PLOG_TABLE_EVENTS, event), 0);
    for (int part = 0; part < PLOG_TEAM_PARTS; part++)
        plog_grid_cell(grid, plog_team_part_label(part), plog_team_cell(&team, part));
    plog_grid_cell(grid, "Max/mean", plog_cell_ratio(team.max, team.mean));
    plog_grid_cell(grid, "Slowest thread",
                   team.is_max_in_turn ? (struct plog_cell){"several in turn"} : plog_cell_number(team.slowest));
    plog_grid_cell(grid, "On rank", profile->ranks > 1 ? plog_cell_number(team.rank) : nothing);
}

void plog_write_thread_note(struct plog_out *out, const struct plog_profile *profile) {
    struct plog_buffer note = {0};
    if (plog_profile_has_teams(profile, PLOG_TABLE_EVENTS) && plog_profile_measured(profile, METRIC_FLOPS))
        plog_buffer_add_text(&note,
                             "An event's Flop/s is the flops of all its threads over the slowest thread's time. ");
    if (plog_profile_has_teams(profile, PLOG_TABLE_REGIONS))
        plog_buffer_add_text(&note, "A region's time is elapsed time; its threads' times leave out their waiting. ");
    if (profile->ranks > 1 &&
        (plog_profile_has_teams(profile, PLOG_TABLE_EVENTS) || plog_profile_has_teams(profile, PLOG_TABLE_REGIONS)))
        plog_buffer_add_text(&note, "The times by thread are those of the slowest rank that has several threads. ");
    if (plog_out_needs(out, !note.failed) && note.size > 0) {
        note.bytes[note.size - 1] = '\0';
        plog_write_paragraph(out, note.bytes);
    }
    plog_buffer_free(&note);
}
