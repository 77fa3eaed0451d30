/* Writes the collectors' tables from their declarations. A table with no rows is left out. */
#ifndef PLOG_VIEW_DECLARED_H
#define PLOG_VIEW_DECLARED_H

#include "base/out.h"
#include "profile/profile.h"

void plog_write_declared(struct plog_out *out, const struct plog_profile *profile);

#endif
