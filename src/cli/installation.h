/* Finding the rest of the installation from the command's own place, so that the tree can be moved. */
#ifndef PLOG_CLI_INSTALLATION_H
#define PLOG_CLI_INSTALLATION_H

/* Gives the full path of a file in the folder of libraries, for the caller to free, or null. */
char *plog_installed_library(const char *name);

#endif
