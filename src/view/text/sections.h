/* The parts that the text reports share. */
#ifndef PLOG_VIEW_TEXT_SECTIONS_H
#define PLOG_VIEW_TEXT_SECTIONS_H

#include "profile/listing.h"
#include "view/text/grid.h"

/* header.c */
/* Appends the program and its number of ranks. */
void plog_add_run_name(struct plog_buffer *name, const struct plog_profile *profile);
void plog_write_title(struct plog_out *out, const struct plog_profile *profile, const char *report);
/* Describes the run and its machine. */
void plog_write_header(struct plog_out *out, const struct plog_profile *profile);
/* Lists each GPU model, or with `in_detail` each device with its number and bus address. */
void plog_write_gpus(struct plog_out *out, const struct plog_profile *profile, bool in_detail);
/* Writes the run time, paused time and overhead. */
void plog_write_run_time(struct plog_out *out, const struct plog_profile *profile);
void plog_write_field(struct plog_out *out, const char *label, const char *value);
/* Writes the field unless its value is empty, and frees the value. */
void plog_finish_field(struct plog_out *out, const char *label, struct plog_buffer *value);
/* Writes the line, which it frees. `indent` is that of its continuations. */
void plog_finish_line(struct plog_out *out, struct plog_buffer *line, int indent);
void plog_write_paragraph(struct plog_out *out, const char *text);
void plog_write_warnings(struct plog_out *out, const struct plog_profile *profile);

/* usage.c */
/* Writes what the run's time went to. */
void plog_write_breakdown(struct plog_out *out, const struct plog_profile *profile);
/* Writes the start-up, the CPU use, the peak memory, the bytes read and written, and the number of samples. */
void plog_write_usage(struct plog_out *out, const struct plog_profile *profile);
/* Formats a sampled mean time, with a mark if it rests on few samples. The note explains the mark. */
struct plog_cell plog_sampled_cell(const struct plog_profile *profile, double seconds);
void plog_write_sampling_note(struct plog_out *out, const struct plog_profile *profile);

/* tables.c */
/* Writes the stages, then each stage's events, work and objects, and then the steps. */
void plog_write_event_tables(struct plog_out *out, const struct plog_profile *profile);
/* Writes those, the collectors' tables and MPI's. */
void plog_write_tables(struct plog_out *out, const struct plog_profile *profile);
/* Adds a row's calls, time, share, self time and spread over ranks to the grid's current row. */
void plog_add_time_cells(struct plog_grid *grid, const struct plog_profile *profile, enum plog_table_id table, int row);

/* Writes the grid under the title "WHAT in STAGE". */
void plog_write_titled(struct plog_grid *grid, struct plog_out *out, const char *what, const char *stage_name);

/* threads.c */
/* Writes where the threads ran, and how well they were used. */
void plog_write_thread_fields(struct plog_out *out, const struct plog_profile *profile);
/* Adds a row for the event, if several threads ran it. */
void plog_add_team_row(struct plog_grid *grid, const struct plog_profile *profile, int event);
struct plog_cell plog_team_cell(const struct plog_team *team, int part);
void plog_write_thread_note(struct plog_out *out, const struct plog_profile *profile);

/* mpi.c */
/* Writes the header's lines on the efficiencies and the waiting. */
void plog_write_efficiency(struct plog_out *out, const struct plog_profile *profile);
/* Writes each stage's efficiencies, the call sites, the ranks that come last, and the traffic. */
void plog_write_mpi(struct plog_out *out, const struct plog_profile *profile);
void plog_write_sites_note(struct plog_out *out, const struct plog_profile *profile);

/* summary.c */
/* Writes what the tables' figures mean. */
void plog_write_notes(struct plog_out *out, const struct plog_profile *profile);

/* traffic.c */
void plog_write_traffic(struct plog_out *out, const struct plog_traffic_map *map);

/* why.c */
/* Writes the verdict and the breakdown. */
void plog_write_verdict(struct plog_out *out, const struct plog_profile *profile);
void plog_write_findings(struct plog_out *out, const struct plog_profile *profile);
void plog_write_patches(struct plog_out *out, const struct plog_profile *profile);
void plog_write_map(struct plog_out *out, const struct plog_profile *profile);

/* device_tables.c */
void plog_write_device_tables(struct plog_out *out, const struct plog_profile *profile, int stage,
                              const struct plog_listing *events);

/* steps_table.c */
void plog_write_steps(struct plog_out *out, const struct plog_profile *profile, const struct plog_listing *stages,
                      const struct plog_listing *events);

#endif
