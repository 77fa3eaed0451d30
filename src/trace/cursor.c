#include "trace/cursor.h"

#include "base/files.h"
#include "schema/timeline_block.h"
#include "trace/scan.h"

#include <fcntl.h>
#include <unistd.h>

static bool find_own_block(struct plog_cursor *cursor, int descriptor) {
    if (cursor->thread > 0 && cursor->place == cursor->block_end)
        cursor->place = cursor->block_end =
            plog_worker_block_from(cursor->rank, (struct plog_block_place){cursor->thread, cursor->place});
    while (cursor->place == cursor->block_end && cursor->place < cursor->rank->good_size) {
        struct plog_block_head head;
        if (!plog_read_at(descriptor, &head, sizeof head, cursor->place))
            return false;
        cursor->block_end = cursor->place + (int64_t)sizeof head + head.size;
        cursor->place = head.thread == cursor->thread ? cursor->place + (int64_t)sizeof head : cursor->block_end;
    }
    return cursor->block_end <= cursor->rank->good_size;
}

static bool refill(struct plog_cursor *cursor) {
    memmove(cursor->window, cursor->window + cursor->start, cursor->end - cursor->start);
    cursor->end -= cursor->start;
    cursor->start = 0;
    int descriptor = open(cursor->rank->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    bool good = find_own_block(cursor, descriptor) && cursor->end < cursor->capacity;
    size_t size = (size_t)(cursor->block_end - cursor->place);
    size = size < cursor->capacity - cursor->end ? size : cursor->capacity - cursor->end;
    good = good && plog_read_at(descriptor, cursor->window + cursor->end, size, cursor->place);
    close(descriptor);
    cursor->end += size;
    cursor->place += (int64_t)size;
    return good;
}

bool plog_cursor_next(struct plog_cursor *cursor, struct plog_timeline *timeline, struct plog_record *record) {
    if (cursor->place == 0)
        cursor->place = cursor->block_end = sizeof(struct plog_timeline_head);
    for (;;) {
        size_t size = plog_record_take(cursor->window + cursor->start, cursor->end - cursor->start, record);
        cursor->start += size;
        if (size && plog_record_is_sound(cursor->rank, record))
            return true;
        if (!size && cursor->place >= cursor->rank->good_size)
            return false;
        if (size || !refill(cursor))
            return plog_timeline_fail(timeline, "%s changed, or could no longer be read, after it was checked",
                                      cursor->rank->path);
    }
}
