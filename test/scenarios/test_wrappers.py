"""Programs that know nothing of PLog, under the MPI wrappers: their answers are the same, and their counts are these.

The programs are in test/mpi. An int is 4 bytes and a short 2.
"""

import re

from harness import BUILD, PLOGPERF_RUN, PROGRAMS, SOURCE, Case, launcher, needs_fortran, needs_mpi

FIGURES = ("count", "messages", "bytes", "receives", "received_bytes", "reductions", "quantity")
WRAPPERS = BUILD / "lib" / "libplogperf_mpi.so"


def called(count=1):
    """A count of None stands for a poll, which is made as often as it takes."""
    return dict(count=count)


def sent(ints, messages=1, count=1):
    return dict(count=count, messages=messages, bytes=4 * ints)


def received(ints, receives=1, count=1):
    return dict(count=count, receives=receives, received_bytes=4 * ints)


def shared(ints, count=1):
    return dict(count=count, quantity=4 * ints)


def reduced(ints, count=1):
    return dict(count=count, quantity=4 * ints, reductions=count)


def each(names, figures=None):
    return {name: figures or called() for name in names.split()}


def sends(rank, ranks):
    modes = "Send Bsend Rsend Ssend Isend Ibsend Irsend Issend".split()
    persistent = 2 * (9 + 10 + 11 + 12)
    return {**{mode: sent(ints) for ints, mode in enumerate(modes, 1)},
            **each("Send_init Bsend_init Rsend_init Ssend_init Buffer_detach"),
            "Irecv": called(8), "Wait": received(36, 8, 8), "Recv_init": called(4), "Start": called(8),
            "Startall": sent(persistent, 8, 8), "Waitall": received(persistent, 8, 4 + 4 * 3),
            "Request_free": called(8),
            "Sendrecv": {**sent(13 + rank), **received(13 + (rank - 1) % ranks)},
            "Sendrecv_replace": {**sent(14), **received(14)}}


def completions(rank, ranks):
    many = {name: received(50 * size / 4, 50, count) for size, (name, count) in
            enumerate(dict(Waitany=51, Testany=None, Waitsome=None, Testsome=None, Testall=None, Waitall=1).items(), 1)}
    return {**each("Probe Iprobe Mprobe Imrecv"), **each("Improbe Request_get_status", called(None)), **many,
            "Recv": received(1), "Mrecv": received(2), "Wait": received(3), "Test": received(4), "Irecv": called(None)}


def edges(rank, ranks):
    return {**each("Send Recv Isend Send_init Recv_init Startall Waitall Imrecv Waitany Cancel"), "Irecv": called(3),
            "Sendrecv_replace": {**called(), **(sent(3) if rank < ranks - 1 else {}), **(received(3) if rank else {})},
            "Sendrecv": {**sent(0), **received(0)}, "Ssend": sent(12), "Wait": received(12), "Test": called(None)}


def errors(rank, ranks):
    return {**each("Isend Bcast Allreduce Recv Recv_init Start"), **each("Send Irecv", called(2)),
            "Waitall": received(3, 1, 2)}


def overlooked_errors(rank, ranks):
    """From 5.0.10, Open MPI's Waitall without statuses takes both truncated messages for whole ones."""
    return {**errors(rank, ranks), "Waitall": received(3 + 2 + 5, 3, 2)}


def new_requests(rank, ranks):
    return {**each("Psend_init Precv_init Pready Pready_range Pready_list Parrived Waitall"), "Isendrecv": sent(3),
            "Isendrecv_replace": sent(4), "Wait": received(7, 2, 2), "Startall": {**sent(20), **received(20)}}


def threads(rank, ranks):
    ints = 300 * (1 + 2 + 3 + 4)
    return {"Irecv": called(1200), "Issend": sent(ints, 1200, 1200), "Wait": received(ints, 1200, 2400)}


def every_form(blocking, persistent):
    forms = {**blocking, **{"I" + name.lower(): figures for name, figures in blocking.items()}}
    if persistent:
        totals = {key: sum(figures.get(key, 0) for figures in blocking.values()) for key in FIGURES}
        forms.update({name + "_init": called() for name in blocking}, Start=totals, Request_free=called(len(blocking)))
    return forms


def unrooted(place, others):
    """`place` is the rank within its group, and it sends to `others` ranks."""
    rising = range(1, others + 1)
    return dict(Allgather=shared(4), Allgatherv=shared(place + 1), Alltoall=shared(2 * others),
                Alltoallv=shared(sum(rising)), Alltoallw=shared(sum(n if n % 2 else n / 2 for n in rising)),
                Allreduce=reduced(6), Barrier=reduced(0))


def collectives(rank, ranks, persistent):
    root, rising = rank == 1, ranks * (ranks + 1) / 2
    return every_form(dict(Bcast=shared(7 * root), Scatter=shared(2 * ranks * root), Scatterv=shared(rising * root),
                           Gather=shared(3), Gatherv=shared(rank + 1), Reduce=reduced(5), **unrooted(rank, ranks),
                           Reduce_scatter_block=reduced(3 * ranks), Reduce_scatter=reduced(rising), Scan=reduced(8),
                           Exscan=reduced(9)), persistent)


def in_place(rank, ranks):
    return every_form(dict(Scatter=shared(2 * ranks * (rank == 1)), Gather=shared(3), Gatherv=shared(rank + 1),
                           Reduce=reduced(5), Allgather=shared(4), Allgatherv=shared(rank + 1),
                           Alltoall=shared(2 * ranks), Alltoallv=shared(2 * ranks), Alltoallw=shared(ranks),
                           Allreduce=reduced(6)), False)


def intercommunicators(rank, ranks):
    root, last = rank == 0, rank == ranks - 1
    forms = every_form(dict(Bcast=shared(7 * root), Scatter=shared(2 * root), Scatterv=shared(1 * root),
                            Gather=shared(3 * last), Gatherv=shared(1 * last), Reduce=reduced(5 * last),
                            **unrooted(0 if last else rank, ranks - 1 if last else 1),
                            Reduce_scatter_block=reduced(6)), False)
    return {**forms, **each("Comm_split Intercomm_create Intercomm_merge"),
            **({"Sendrecv": {**sent(5), **received(5)}} if root or last else {})}


def neighbours(rank, ranks, persistent):
    below, above = rank > 0, rank < ranks - 1
    forms = every_form(dict(Neighbor_allgather=shared(4), Neighbor_allgatherv=shared(3),
                            Neighbor_alltoallv=shared(below + 2 * above), Neighbor_alltoallw=shared(below + above),
                            Neighbor_alltoall=shared(5 * (below + above))), persistent)
    return {**forms, "Neighbor_alltoall": shared(5 * (below + above) + 3, 4),
            **each("Cart_create Graph_create Dist_graph_create Dist_graph_create_adjacent Comm_dup Comm_dup_with_info "
                   "Comm_idup Comm_create Comm_create_group Comm_split_type Cart_sub")}


def one_sided(rank, ranks):
    return {**each("Win_create Win_allocate Win_allocate_shared Win_create_dynamic Win_lock Win_unlock Win_lock_all "
                   "Win_unlock_all Win_flush Win_flush_local Win_flush_all Win_flush_local_all Win_sync "
                   "Win_wait Waitall"),
            **each("Win_post Win_start Win_complete", called(2)), "Win_fence": called(3), "Win_free": called(4),
            "Win_test": called(None), "Put": sent(1, 1, 2), "Accumulate": sent(2), "Get": received(3),
            "Get_accumulate": {**sent(4), **received(4 + 5, 2, 2)}, "Fetch_and_op": {**sent(1), **received(1)},
            "Compare_and_swap": {**sent(2), **received(1)}, "Rput": sent(6), "Rget": received(7),
            "Raccumulate": sent(8), "Rget_accumulate": {**sent(9), **received(9)}}


def files(rank, ranks):
    ways = ("X X_at X_all X_at_all X_ordered iX iX_at iX_all iX_at_all X_all_begin X_at_all_begin X_ordered_begin "
            "X_shared iX_shared").split()
    moved = {**{way: shared(ints) for ints, way in enumerate(ways, 1)}, **each("X_all_end X_at_all_end X_ordered_end")}
    return {**{"File_" + way.replace("X", verb): moved[way] for way in moved for verb in ("read", "write")},
            **each("File_open File_close File_preallocate File_set_size File_set_view File_sync"),
            **each("File_seek File_seek_shared", called(2)), "File_read_at": shared(2 + 3, 2),
            **(each("File_delete") if rank == 0 else {})}


def callbacks(rank, ranks):
    farewell = {0: {"Ssend": sent(1)}, 1: {"Recv": received(1)}}.get(rank, {})
    return {"Comm_dup": called(), "Allreduce": reduced(1 + 16 + 32, 3), **farewell}


@needs_mpi
class Wrappers(Case):
    def setUp(self):
        super().setUp()
        self.execute(["nm", "-D", "--defined-only", WRAPPERS])
        self.wrapped = set(re.findall(r" MPI_(\w+)", self.stdout))
        self.has_mpi_4 = "Isendrecv" in self.wrapped
        self.seen = set()

    def answers(self, ranks):
        return [self.text(f"answer.{rank}") for rank in range(ranks)]

    def check_counts(self, expected_of, ranks):
        for rank, own in enumerate(self.profile()["per_rank"]):
            expected, found = expected_of(rank, ranks), {}
            for event in own["stages"][0]["events"]:
                self.assertEqual(event["class"], "MPI")
                self.seen.add(event["name"][4:])
                total = found.setdefault(re.sub("^MPI_|_c$", "", event["name"]), {})
                total.update({key: total.get(key, 0) + event[key] for key in FIGURES if event[key]})
            for name, figures in expected.items():
                if figures["count"] is None and name in found:
                    found[name]["count"] = None
            self.assertEqual(found, {name: {key: value for key, value in figures.items() if value != 0}
                                     for name, figures in expected.items()}, f"rank {rank}")
        self.assertEqual((len(self.profile()["per_rank"]), self.profile().warned()), (ranks, []))

    def check_family(self, family, expected_of, programs, rank_counts=(2, 3)):
        for program in programs:
            for ranks in rank_counts:
                with self.subTest(family=family, program=program, ranks=ranks):
                    self.execute([*launcher(ranks), PROGRAMS / program, family])
                    answers = self.answers(ranks)
                    self.assertEqual(sum(each.count("error") for each in answers),
                                     ranks * {errors: 8, overlooked_errors: 6}.get(expected_of, 0))
                    self.execute([*launcher(ranks), *PLOGPERF_RUN, PROGRAMS / program, family])
                    self.assertEqual(self.answers(ranks), answers)
                    self.check_counts(expected_of, ranks)

    def test_every_call_of_every_family(self):
        families = {each.__name__: each for each in
                    (sends, completions, edges, errors, in_place, intercommunicators, one_sided, files, callbacks)}
        families["collectives"] = lambda rank, ranks: collectives(rank, ranks, self.has_mpi_4)
        families["neighbours"] = lambda rank, ranks: neighbours(rank, ranks, self.has_mpi_4)
        self.execute([*launcher(1), *PLOGPERF_RUN, PROGRAMS / "calls"])
        version = re.match(r"Open MPI v(\d+)\.(\d+)\.(\d+)", self.profile()["machine"]["mpi"])
        if version and tuple(map(int, version.groups())) >= (5, 0, 10):
            families["errors"] = overlooked_errors
        if self.has_mpi_4:
            families["new_requests"] = new_requests
        for family, expected_of in families.items():
            self.check_family(family, expected_of, ["calls", "calls_large"][:1 + ("Send_c" in self.wrapped)])
        self.assertEqual(self.wrapped - self.seen, {"Init", "Init_thread", "Pcontrol", "Abort"})

    def test_threads_that_all_call_mpi_at_once(self):
        self.check_family("threads", threads, ["calls"])

    def test_a_message_of_more_bytes_than_an_int_holds(self):
        ints = 2200e6 / 4
        self.execute([*launcher(2), *PLOGPERF_RUN, PROGRAMS / "calls", "huge"])
        self.check_counts(lambda rank, ranks: {"Recv": received(ints)} if rank else {"Send": sent(ints)}, 2)

    def test_linked_or_preloaded_they_report_without_the_command(self):
        options = {"PLOG_VIEW": "out.json", "PLOG_PER_RANK": "1"}
        preload = ["sh", "-c", f'LD_PRELOAD="$LD_PRELOAD {WRAPPERS}" exec "$@"', "-"]
        for command in [PROGRAMS / "calls_linked"], [*preload, PROGRAMS / "calls"]:
            self.execute([*launcher(2), *command, "sends"], options)
            self.check_counts(sends, 2)
            (self.folder / "out.json").unlink()
        self.execute([*launcher(2), PROGRAMS / "calls_linked", "sends"])
        self.assertEqual((self.stdout, self.stderr), ("", ""))

    def test_linked_and_under_the_command_too_each_call_counts_once(self):
        for program in "calls_linked", "calls_static":
            self.execute([*launcher(2), *PLOGPERF_RUN, PROGRAMS / program, "sends"])
            self.check_counts(sends, 2)
            self.assertEqual(self.stderr, "")

    def test_an_exception_through_a_wrapper_ends_its_call(self):
        self.execute([*launcher(1), *PLOGPERF_RUN, PROGRAMS / "throwing"])
        self.assertEqual((self.stdout, self.profile().paths()), ("caught\n", [(), ("MPI_Barrier",), ("MPI_Send",)]))

    @needs_fortran
    def test_fortrans_three_bindings(self):
        expected = {**each("Comm_dup Irecv"), "Isend": sent(3), "Waitall": received(3), "Allgather": shared(2),
                    "Barrier": reduced(0)}
        for binding in "HEADER", "MODULE", "F08":
            for ranks, command, answer in ((2, [*PLOGPERF_RUN, PROGRAMS / f"bindings_{binding}"], "6 60 0"),
                                           (3, [*PLOGPERF_RUN, PROGRAMS / f"bindings_{binding}", "threads"], "9 120 0"),
                                           (2, [PROGRAMS / f"bindings_{binding}_linked"], "6 60 0")):
                with self.subTest(binding=binding, command=command):
                    self.execute([*launcher(ranks), *command], {"PLOG_VIEW": "out.json", "PLOG_PER_RANK": "1"})
                    self.assertEqual((self.stdout.strip(), self.stderr), (answer, ""))
                    self.check_counts(lambda rank, ranks: expected, ranks)
                    (self.folder / "out.json").unlink()

    def test_the_manual_lists_every_call(self):
        listed = set(re.findall(r"`(?:MPI_)?(\w+)`", (SOURCE / "docs" / "mpi.md").read_text()))
        plain = {re.sub("_c$", "", name) for name in self.wrapped}
        forms = {form for name in listed for form in (name, "I" + name.lower(), name + "_init")}
        self.assertEqual(plain - forms, set())
