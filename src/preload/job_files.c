#include "preload/job_files.h"

#include "schema/link.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { PROCESS, MARKS, REPORT, RANKS, OUTPUT_DEVICE, OUTPUT_INODE, NUMBERS };
enum { MOST_MARKS = 255 };

static long numbers[NUMBERS];
static char paths[REPORT + 1][64];

struct report_header {
    double cpu_seconds;
    size_t size;
};

/* The first process keeps its own report here, since it may have closed the files. */
static struct report_header own_header;
static const char *own_text;

bool plog_job_start(void) {
    char *rest = getenv(PLOG_RUN_VARIABLE);
    for (int at = 0; rest && at < NUMBERS; at++)
        numbers[at] = (long)strtoul(rest + (*rest == ':'), &rest, 10);
    for (int file = MARKS; file <= REPORT; file++)
        (void)snprintf(paths[file], sizeof paths[file], "/proc/%ld/fd/%ld", numbers[PROCESS], numbers[file]);
    return numbers[PROCESS] > 0 && numbers[MARKS] > 0;
}

bool plog_job_is_first_process(void) {
    return numbers[PROCESS] == getpid();
}

bool plog_job_has_one_rank(void) {
    return numbers[RANKS] == 1;
}

bool plog_job_has_its_output(void) {
    struct stat now;
    return fstat(STDOUT_FILENO, &now) == 0 && (long)now.st_dev == numbers[OUTPUT_DEVICE] &&
           (long)now.st_ino == numbers[OUTPUT_INODE];
}

/* Opens a file by its path in /proc, because a descendant may have had its descriptors closed. Returns -1 if the file
 * is gone. */
static int open_file(int file, int flags) {
    static const char expected[] = "/memfd:" PLOG_RUN_MARK;
    char target[sizeof expected - 1];
    if (readlink(paths[file], target, sizeof target) != (ssize_t)sizeof target ||
        memcmp(target, expected, sizeof target) != 0)
        return -1;
    return open(paths[file], flags | O_CLOEXEC);
}

static int read_and_close(int marks, off_t count) {
    char letters[MOST_MARKS + 1] = "";
    (void)!pread(marks, letters, count < MOST_MARKS ? (size_t)count : MOST_MARKS, 0);
    close(marks);
    return strchr(letters, PLOG_MARK_SETTLED) ? PLOG_MARK_SETTLED : *letters;
}

int plog_job_add_mark(enum plog_mark letter) {
    int marks = open_file(MARKS, O_RDWR | O_APPEND);
    if (marks < 0)
        return PLOG_MARK_SETTLED;
    bool is_needed = letter == PLOG_MARK_SETTLED || lseek(marks, 0, SEEK_END) == 0;
    return read_and_close(marks,
                          is_needed && write(marks, &(char){(char)letter}, 1) == 1 ? lseek(marks, 0, SEEK_CUR) - 1 : 1);
}

bool plog_job_is_settled(void) {
    int marks = open_file(MARKS, O_RDONLY);
    return marks < 0 ? !plog_job_is_first_process() : read_and_close(marks, MOST_MARKS) == PLOG_MARK_SETTLED;
}

/* It is one write, so that two programs which end together cannot mix their reports. */
void plog_job_save_report(double cpu_seconds, const char *text) {
    struct report_header header = {cpu_seconds, strlen(text)};
    own_header = header;
    own_text = text;
    int file = plog_job_is_first_process() ? -1 : open_file(REPORT, O_WRONLY);
    if (file < 0)
        return;
    (void)!writev(file, (struct iovec[]){{&header, sizeof header}, {(void *)text, header.size}}, 2);
    close(file);
}

static int open_report(struct report_header *header) {
    int file = own_text ? -1 : open_file(REPORT, O_RDONLY);
    if (file < 0 || read(file, header, sizeof *header) != (ssize_t)sizeof *header)
        *header = own_header;
    return file;
}

double plog_job_reported_seconds(void) {
    struct report_header header;
    int file = open_report(&header);
    if (file >= 0)
        close(file);
    return header.cpu_seconds;
}

void plog_job_print_report(int descriptor) {
    struct report_header header;
    char block[1024];
    int file = open_report(&header);
    for (size_t done = 0; done < header.size;) {
        size_t left = header.size - done;
        ssize_t size =
            own_text ? (ssize_t)left
                     : pread(file, block, left < sizeof block ? left : sizeof block, (off_t)(sizeof header + done));
        size = size > 0 ? write(descriptor, own_text ? own_text + done : block, (size_t)size) : 0;
        done += size > 0 ? (size_t)size : left;
    }
    if (file >= 0)
        close(file);
}
