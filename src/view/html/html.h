/* The parts of the html pages. */
#ifndef PLOG_VIEW_HTML_HTML_H
#define PLOG_VIEW_HTML_HTML_H

#include "profile/json/writer.h"
#include "profile/profile.h"

/* The build embeds the style sheet, and all the scripts as one. */
extern PLOG_HIDDEN const unsigned char plog_html_style[], plog_html_script[];

/* These are in markup.c. Between the first two, the parts of the text reports write html. */
void plog_html_begin(struct plog_out *out, struct plog_markup *markup, const char *title);
/* `write_data` adds the members of the object that the scripts draw. */
void plog_html_end(struct plog_out *out, void (*write_data)(struct plog_json *json, const void *source),
                   const void *source);

/* This is in data.c. Its source is a profile. */
void plog_html_report_data(struct plog_json *json, const void *source);

/* This is in terms.c. It returns the number of a column's label among the terms, which is under 64, or else -1. */
int plog_html_term(const char *label, const char **meaning);

#endif
