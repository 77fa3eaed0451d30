/* Names as the data formats hold them. */
#ifndef PLOG_BASE_ESCAPE_H
#define PLOG_BASE_ESCAPE_H

#include "base/out.h"

/* Writes the text with its controls, and any of the `reserved` characters, shown as \xNN or the like. Returns its
 * width; with a null `out` it only measures. */
int plog_out_visible(struct plog_out *out, const char *text, const char *reserved);
bool plog_looks_like_formula(const char *text);
/* A string literal that reads back exactly. With `in_html` it cannot end a script element. */
void plog_out_json_string(struct plog_out *out, const char *text, bool in_html);
/* Text for between tags, with controls made visible. */
void plog_out_html(struct plog_out *out, const char *text, bool keeps_lines);
/* An RFC 4180 field, with controls made visible, that no spreadsheet takes for a formula. */
void plog_out_csv_field(struct plog_out *out, const char *text);

#endif
