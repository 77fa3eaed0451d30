"""A reader of CLOG-02.44, written from the format, that checks the frame as it goes."""

import collections
import struct

# The body of each type of record, after its head of time, communicator, rank, thread and type.
BODIES = {0: "", 1: "", 2: "iii4x24s32s40s", 3: "i4x24s32s40s", 5: "i4x", 6: "i4x32s", 7: "iiiii4x", 9: "iiii32s"}
Log = collections.namedtuple("Log", "preamble states solos arrows memberships table")


def text(field):
    assert b"\0" in field
    return field.split(b"\0")[0].decode()


def read_preamble(data):
    version, *words = data[:1024].rstrip(b"\0").decode().split("\0")
    assert version == "CLOG-02.44"
    preamble = {label.rstrip("="): value.strip() for label, value in zip(words[:-4:2], words[1:-4:2])}
    assert words[-4] == "commtable_fptr=" and preamble["is_big_endian"] == preamble["is_finalzed"] == "TRUE"
    return {**preamble, "table": int(words[-3]) * int(words[-2]) + int(words[-1])}


def records(data, size, end):
    for start in range(1024, end, size):
        place, kind = start, None
        while kind not in (0, 1):
            time, comm, rank, thread, kind = struct.unpack_from(">diiii", data, place)
            yield time, comm, rank, thread, kind, struct.unpack_from(">" + BODIES[kind], data, place + 24)
            place += 24 + struct.calcsize(">" + BODIES[kind])
            assert place <= start + size
        assert (kind == 0) == (start + size == end)


def read(data):
    preamble = read_preamble(data)
    log = Log(preamble, [], [], [], [], [])
    definitions, opened, halves, previous = {}, collections.defaultdict(list), collections.defaultdict(list), 0
    for time, comm, rank, thread, kind, body in records(data, int(preamble["block_size"]), preamble["table"]):
        assert time >= previous and rank < int(preamble["max_comm_world_size"])
        assert thread < int(preamble["max_thread_count"])
        previous = time
        if kind == 2:
            assert body[1] >= int(preamble["user_eventID_start"]) and text(body[3])
            definitions.update({body[1]: ("start", body[0], text(body[4])), body[2]: ("end", body[0], text(body[4]))})
        elif kind == 3:
            assert body[0] >= int(preamble["user_solo_eventID_start"])
            definitions[body[0]] = ("solo", text(body[3]), text(body[2]))
        elif kind in (5, 6):
            role, state, name = definitions[body[0]]
            if role == "solo":
                length = struct.unpack_from(">h", body[1])[0] if state == "%s" else 0
                log.solos.append((rank, name, time, body[1][2:2 + length].decode() if length else ""))
            elif role == "start":
                opened[rank, thread, state].append(time)
            else:
                # As Jumpshot does, it takes the oldest start.
                log.states.append((rank, thread, name, opened[rank, thread, state].pop(0), time))
        elif kind == 7:
            assert body[1] == comm
            pair = {-101: (rank, body[2]), -102: (body[2], rank)}[body[0]]
            halves[pair, body[3], body[0]].append((time, body[4]))
        elif kind == 9:
            log.memberships.append((*body[:4], body[4]))
    assert not any(opened.values())
    for (pair, tag, role), sends in list(halves.items()):
        if role == -101:
            assert len(sends) == len(halves[pair, tag, -102])
            log.arrows.extend((*pair, tag, size, sent, heard)
                              for (sent, size), (heard, _) in zip(sends, halves[pair, tag, -102]))
    count, = struct.unpack_from(">i", data, preamble["table"])
    log.table.extend(struct.iter_unpack(">32sii", data[preamble["table"] + 4:]))
    assert len(log.table) == count
    return log
