"""GPU timers: the real back ends over a stand-in with a scripted device clock, and over real runtimes with no GPU."""

import csv
import os
import re
import statistics
import unittest

from harness import (BAD_ARGUMENT, BUILD, DEVICE, END_WITHOUT_BEGIN, LIMIT, MAIN, SANITIZED, TO_JSON, Case, fields,
                     needs_mpi)

DEVICES = BUILD / "test" / "devices"
CUDART, HIP = os.environ.get("TEST_CUDART"), os.environ.get("TEST_HIP")
GPU_TIME, POOL = 8, 8192
GPU_LIBRARY, GPU_KERNEL, GPU_TO_DEVICE = 8, 9, 10
HAS_GPU = os.path.exists("/dev/nvidiactl") or os.path.exists("/dev/kfd")


def kernel(script, stream, seconds, error=0):
    script.gpu_begin(stream, error=error)
    script.device("launch", stream, seconds)
    script.gpu_end(stream)


def launch(script, name, stream, seconds):
    with script.event(name):
        kernel(script, stream, seconds)


class OnStandIn:
    def run_on_device(self, body, ranks=0, arguments=TO_JSON, waits=0, finishes=True):
        counts = []

        def whole(script):
            for library in self.libraries:
                script.load(library)
            body(script)
            counts.append(script.device("count", "waits"))
            if finishes:
                script.device("go")
            script.finalize(), script.initialize_without_arguments()
            counts.extend(script.device("count", name) for name in ("faults", "live"))

        self.record(whole, ranks, arguments)
        self.assertEqual([call.value for call in counts[:2]], [waits, 0], self.stderr)
        self.live_events = counts[2].value
        return self.profile() if "out.json" in self.files() else None

    def gpu_times(self, profile, stage=MAIN):
        return {event["name"]: event["gpu_time"]["sum"] for event in profile.stage(stage)["events"]}

    def test_time_goes_to_where_it_was_launched_however_late_it_completes(self):
        def body(script):
            with script.stage("Setup"):
                launch(script, "A", 1, 3)
            with script.event("Outer"):
                script.wait(0.5)
                launch(script, "A", 1, 2)
                launch(script, "B", 2, 7)
                kernel(script, 1, 1)
            self.early = script.event_metric(MAIN, "A", GPU_TIME)
            script.device("advance", 5)
            self.later = script.event_metric(MAIN, "A", GPU_TIME)
            script.device("advance", 1)
            self.past_a_busy_stream = script.event_metric(MAIN, "Outer", GPU_TIME)
            kernel(script, 0, 4)

        profile = self.run_on_device(body)
        self.assertEqual((self.early.value, self.later.value, self.past_a_busy_stream.value, self.live_events),
                         (0, 2, 3, 0))
        self.assertEqual((self.gpu_times(profile), self.gpu_times(profile, "Setup")),
                         (dict(Outer=10, A=2, B=7), dict(A=3)))
        self.assertEqual([profile.stage(MAIN)["gpu_time"]["sum"], profile["run"]["gpu_time"]["sum"],
                          profile.event("Outer")["time"]["sum"], profile.warned()], [14, 17, 0.5, []])

    def test_time_goes_to_the_step_that_launched_it(self):
        def body(script):
            script.step_number(10)
            for seconds in 50, 1, 0, 6, 2:
                with script.step(), script.event("Outer"):
                    if seconds:
                        launch(script, "A", 1, seconds)
                    launch(script, "B", 2, 1)
                launch(script, "B", 2, 20)

        profile = self.run_on_device(body, 0, (*TO_JSON, "-log_view", "-log_skip_steps=1"))
        for stat, values in ((profile.event("A")["gpu_per_step"], [1, 0, 6, 2]),
                             (profile.event("Outer")["gpu_per_step"], [2, 1, 7, 3]),
                             (profile["steps"]["gpu_time"], [2, 1, 7, 3])):
            self.assertEqual([stat[key] for key in ("mean", "min", "max", "max_step")],
                             [statistics.mean(values), min(values), max(values), 13])
            self.assertAlmostEqual(stat["sd"], statistics.pstdev(values))
        self.assertEqual(self.gpu_times(profile, "Warm-up"), dict(Outer=51, A=50, B=1))
        self.assertEqual({section["name"]: sum(kind["gpu_time"]["sum"] for kind in section["kinds"])
                          for section in profile["sections"]},
                         {"Start-up": 0, "Warm-up": 51, "Time loop": 13 + 4 * 20, "Post-resolution": 20})
        self.assertEqual(fields(self.stdout, "(on the device)")[0][:3], ["3.250 s", "1.000 s", "7.000 s"])

    def test_a_timer_inside_another_on_its_stream_is_not_counted_twice(self):
        def body(script):
            with script.event("Outer"):
                script.gpu_begin(1), script.device("launch", 1, 1)
                launch(script, "Same stream", 1, 2)
                launch(script, "Other stream", 2, 4)
                script.device("launch", 1, 8), script.gpu_end(1)

        self.assertEqual(self.gpu_times(self.run_on_device(body)), {"Outer": 15, "Same stream": 2, "Other stream": 4})

    def test_a_detached_call_has_the_gpu_work_up_to_its_detachment(self):
        def body(script):
            script.begin("A"), script.begin("B"), kernel(script, 1, 1), script.gpu_flops(10), script.end("A")
            kernel(script, 1, 9), script.gpu_flops(90), script.end("B")

        event = self.run_on_device(body).event("B")
        self.assertEqual([event[key]["sum"] for key in ("gpu_time", "gpu_flops", "flops")], [1, 10, 100])

    def test_devices_and_threads(self):
        def body(script):
            worker = script.worker(1)
            worker.device("use", 1)
            with script.event("Main"):
                kernel(worker, 0, 1)
                launch(worker, "Both", 0, 2)
            launch(script, "Both", 5, 4)
            launch(script, "Both", 0, 8)
            worker.end_thread()
            self.current = script.device("count", "current")

        profile = self.run_on_device(body, 0, (*TO_JSON, "-log_view", "summary,detail"))
        self.assertEqual((self.gpu_times(profile), self.current.value), (dict(Main=1, Both=14), 0))
        self.assertEqual(profile["machine"]["gpus"],
                         [dict(name="Stand-in " + model, runtime=self.runtime, driver=self.driver_version,
                               device=device,
                               memory_bytes=(device + 1) * 2**34, ranks=1) for device, model in enumerate("AB")])
        self.assertEqual(fields(self.stdout, "GPU")[0],
                         [f"Stand-in A, 16 GiB, {self.runtime}, driver {self.driver_version}"])
        self.assertIn(["device 1 at 0000:3c:00: Stand-in B, 32 GiB"], fields(self.stdout, "GPU"))

    @needs_mpi
    def test_ranks_with_a_device_each_and_one_with_none(self):
        def body(script):
            if script.rank:
                script.device("use", script.rank - 1)
                with script.step():
                    launch(script, "A", 0, script.rank)

        profile = self.run_on_device(body, 3, (*TO_JSON, "-log_per_rank"))
        self.assert_stat(profile.event("A")["gpu_time"], [0, 1, 2])
        self.assertEqual([profile.event("A")["gpu_per_step"][key] for key in ("mean", "max", "max_rank")], [1.5, 2, 2])
        self.assertEqual([[gpu["bus"] for gpu in own["gpus"]] for own in profile["per_rank"][1:]],
                         [["0000:3b:00"], ["0000:3c:00"]])
        self.assertEqual({gpu["runtime"] for gpu in profile["machine"]["gpus"]}, {self.runtime})

    def test_only_the_fence_waits_and_verbose_prints_each_timer(self):
        def body(script):
            script.option("gpu_verbose")
            launch(script, "Free", 1, 1)
            script.option("gpu_fence")
            with script.step():
                launch(script, "Fenced", 1, 2)
            self.known = script.event_metric(MAIN, "Fenced", GPU_TIME)

        self.run_on_device(body, waits=1)
        self.assertEqual((self.known.value, self.stderr.splitlines()),
                         (2, ['PLog GPU (rank 0, device 0): "Free" took 1.000 s',
                              'PLog GPU (rank 0, device 0, step 1): "Fenced" took 2.000 s']))

    def test_events_are_reused(self):
        def body(script):
            for _ in range(500):
                kernel(script, 1, 1), script.device("advance", 1)
            self.made = script.device("count", "made")

        self.assertEqual((self.run_on_device(body)["run"]["gpu_time"]["sum"], self.made.value), (500, 2))

    def test_a_full_pool_leaves_timers_out_and_says_so_but_never_waits(self):
        def body(script):
            for number in range(POOL + 3):
                kernel(script, 1, 1, LIMIT if number >= POOL else 0)
            self.made = script.device("count", "made")
            script.device("advance", POOL + 3)
            launch(script, "After", 1, 2)

        profile = self.run_on_device(body)
        self.assertEqual((profile["run"]["gpu_time"]["sum"], self.made.value), (POOL + 2, 2 * POOL))
        self.assertEqual(profile.warned(), [("limit", "GPU timers", 3, 0)])

    def test_one_slow_stream_does_not_fill_the_pool(self):
        def body(script):
            launch(script, "Slow", 2, 10 * POOL)
            for _ in range(POOL + 100):
                kernel(script, 1, 1), script.device("advance", 1)

        profile = self.run_on_device(body)
        self.assertEqual((profile["run"]["gpu_time"]["sum"], profile.warned()), (11 * POOL + 100, []))

    def test_a_failing_call_costs_its_own_timer_and_leaves_no_error_behind(self):
        def body(script):
            script.device("fail", "create"), kernel(script, 1, 1, DEVICE)
            script.device("fail", "record"), kernel(script, 1, 2, DEVICE)
            script.gpu_begin(1), script.device("fail", "record"), script.gpu_end(1, error=DEVICE)
            for call in "query", "elapsed":
                kernel(script, 1, 4), script.device("advance", 100)
                script.device("fail", call), script.stage_metric(MAIN, GPU_TIME)
            launch(script, "Fine", 1, 8), kernel(script, 1, 16)
            self.error = script.device("count", "error")

        profile = self.run_on_device(body)
        self.assertEqual((profile["run"]["gpu_time"]["sum"], self.error.value, self.live_events), (24, 0, 0))
        warned = [(kind, re.sub("^[a-z]+Event", "", name), count) for kind, name, count, _ in profile.warned()]
        self.assertEqual(warned[:2], [("device", "Create", 1), ("device", "Record", 2)])
        self.assertEqual((warned[-1][1], sum(count for _, _, count in warned[2:])), ("ElapsedTime", 2))
        self.assertIn("scripted failure", self.stderr)

    def test_the_programs_own_error_is_still_there_for_it_to_read(self):
        def body(script):
            kernel(script, 1, 1)
            script.gpu_begin(1), script.device("error", 1), script.gpu_end(1, error=None)
            kernel(script, 1, 0, None), script.stage_metric(MAIN, GPU_TIME)
            self.error = script.device("count", "error")
            script.device("error", 0)

        self.assertEqual((self.run_on_device(body)["run"]["gpu_time"]["sum"], self.error.value), (1, 1))

    def test_a_capture_is_left_alone(self):
        def body(script):
            launch(script, "Before", 1, 1), script.device("advance", 1)
            script.gpu_begin(3)
            script.device("capture", 1, 1), script.device("capture", 3, 1)
            launch(script, "Captured", 1, 0)
            launch(script, "Beside", 2, 2)
            script.gpu_end(3, error=DEVICE)
            script.device("capture", 1, 0), script.device("capture", 3, 0)
            launch(script, "Graph", 1, 4)

        profile = self.run_on_device(body)
        self.assertEqual(self.gpu_times(profile), dict(Before=1, Captured=0, Beside=2, Graph=4))
        self.assertEqual(profile.warned(), [("device", "PLogGpuTimeEnd", 1, 0)])

    def test_pause_reset_and_misuse(self):
        def body(script):
            launch(script, "A", 1, 1), script.reset()
            script.pause(), kernel(script, 1, 2), script.resume()
            launch(script, "A", 1, 4)
            script.gpu_end(1, error=END_WITHOUT_BEGIN)
            script.gpu_flops(-1, error=BAD_ARGUMENT), script.to_gpu("nan", error=BAD_ARGUMENT)
            script.gpu_begin(2), script.device("launch", 2, 8)

        profile = self.run_on_device(body)
        self.assertEqual((profile["run"]["gpu_time"]["sum"], "to_gpu_copies" in profile.stage(MAIN)), (4, False))
        self.assertEqual([each[:2] for each in profile.warned()],
                         [("end_without_begin", "PLogGpuTimeEnd"), ("bad_argument", "PLogGpuFlops"),
                          ("bad_argument", "PLogCpuToGpu"), ("left_open", "PLogGpuTimeBegin")])

    def test_every_format_has_the_gpu(self):
        def body(script):
            script.kind("Solver", GPU_LIBRARY), script.kind("Blocking", GPU_KERNEL), script.kind("Up", GPU_TO_DEVICE)
            for _ in range(2):
                with script.step():
                    with script.event("Solver"):
                        script.wait(1), launch(script, "Inner", 1, 8), script.gpu_flops(16e6), script.flops(48e6)
                    script.timed("Blocking", 3)
                    launch(script, "Plain", 1, 2)
                    with script.event("Up"):
                        kernel(script, 1, 0.5), script.to_gpu(2**30)
                    with script.event("Down"):
                        kernel(script, 1, 0.25), script.to_host(2**30)
                    script.wait(16)

        profile = self.run_on_device(body, 0, (*TO_JSON, "-log_view", "summary:s,tu:case,:p,csv:c"))
        self.assertEqual([profile.event("Solver")[key]["sum"] for key in ("gpu_time", "gpu_flops", "flops")],
                         [16, 32e6, 128e6])
        self.assertIn(["2.000 s", "16.00 s", "32.00 M", "2.000 M"], fields(self.text("s"), "Solver"))
        self.assertIn(["2", "2.147 GB", "-", "-", "2.147 GB/s"], fields(self.text("s"), "Up"))
        rows = {line.split(":")[0]: [cell.strip() for cell in line.split("|")[1:]]
                for line in self.text("case.TU").splitlines()}
        self.assertEqual([rows[name]
                          for name in ("Libraries", "Kernels", "Copy host to device", "Copy device to host")],
                         [["8", "40.0", "1", ""], ["5", "25.0", "2", ""], ["0.5", "2.5", "1", "2 GB/s"],
                          ["0.25", "1.2", "1", "4 GB/s"]])
        name, version = self.runtime.split()
        self.assertIn(f"\nGPU model: Stand-in A\n{name} runtime version: {version}\n"
                      f"{name} drivers version: {self.driver_version}\n", self.text("case.TU"))
        petsc = {line.split()[0]: line.split()[-6:] for line in self.text("p").splitlines() if line.strip()}
        self.assertEqual((petsc["Solver"], petsc["Up"]), (["2", "0", "0.00e+00", "0", "0.00e+00", "25"],
                                                          ["0", "2", "2.15e+03", "0", "0.00e+00", "0"]))
        row, = (row for row in csv.DictReader(self.text("c").splitlines()) if row["event"] == "Down")
        self.assertEqual((row["gpu_time_sum"], row["to_host_bytes_sum"]), ("0.5", "2147483648"))


@unittest.skipUnless(CUDART, "built without CUDA")
class Cuda(OnStandIn, Case):
    libraries, runtime, driver_version = [DEVICES / "libcuda.so.1"], "CUDA 12.9", "13.0"

    def test_events_are_not_touched_after_a_device_reset(self):
        def body(script):
            launch(script, "Read in time", 1, 1), script.device("advance", 1)
            launch(script, "Lost", 1, 2), script.device("reset")
            launch(script, "After", 1, 4)

        profile = self.run_on_device(body)
        self.assertEqual(self.gpu_times(profile), {"Read in time": 1, "Lost": 0, "After": 4})
        self.assertEqual(profile.warned(), [("device", "cudaDeviceReset", 1, 0)])

    def test_no_context_is_made_on_a_device_that_the_program_has_not_used(self):
        self.run_on_device(lambda script: kernel(script, 4, 1, DEVICE))
        self.assertIn("has not used the device yet", self.stderr)

    def test_the_header_has_the_device_of_a_program_with_no_timer(self):
        self.assertEqual([gpu["name"] for gpu in self.run_on_device(
            lambda script: None)["machine"]["gpus"]], ["Stand-in A"])

    def test_a_kernel_that_never_ends_does_not_hang_the_report(self):
        def body(script):
            launch(script, "Endless", 1, 1000), launch(script, "Short", 2, 1), script.device("advance", 1)

        profile = self.run_on_device(body, finishes=False)
        self.assertEqual((self.gpu_times(profile), profile.warned()),
                         (dict(Endless=0, Short=1), [("device", "GPU timers", 1, 0)]))


class Cuda11(Cuda):
    libraries = [DEVICES / "11" / "libcuda.so.1"]


@unittest.skipUnless(HIP, "built without HIP")
class Hip(OnStandIn, Case):
    libraries, runtime, driver_version = [DEVICES / "libstand_in_hip_6.so", HIP], "HIP 6.2", "6.10"

    def test_the_legacy_streams_handle(self):
        self.assertEqual(self.gpu_times(self.run_on_device(lambda script: launch(script, "A", 1 / 16, 3))), {"A": 3})


class Hip7(Hip):
    libraries, runtime = [DEVICES / "libstand_in_hip_7.so", HIP], "HIP 7.2"

    def test_an_error_that_the_program_tolerates_loses_no_timer(self):
        def body(script):
            kernel(script, 1, 1), script.device("error", 1), kernel(script, 1, 2), kernel(script, 2, 4)
            self.error = script.device("count", "error")

        profile = self.run_on_device(body)
        self.assertEqual((profile["run"]["gpu_time"]["sum"], self.error.value, profile.warned()), (7, 1, []))


class WithoutDevice(Case):
    def check_no_device(self, library, reason):
        def body(script):
            if library:
                script.load(library)
            for _ in range(3):
                with script.event("A"):
                    script.gpu_begin(0, error=DEVICE), script.wait(1), script.gpu_flops(5), script.gpu_end(0)

        profile = self.record(body)
        self.assertRegex(self.stderr, rf'^PLog warning \(device, rank 0\): "PLogGpuTimeBegin" .*{reason}.*\n$')
        self.assertEqual([profile.event("A")[key]["sum"] for key in ("time", "gpu_flops")], [3, 15])
        self.assertEqual(("gpu_time" in profile.event("A"), profile["machine"]["gpus"]), (False, []))

    def test_with_no_runtime(self):
        self.check_no_device(None, "neither CUDA nor HIP")

    @unittest.skipUnless(CUDART and not HAS_GPU, "needs CUDA and no GPU")
    def test_with_the_real_cuda_runtime(self):
        self.check_no_device(CUDART, r"CUDA has no device \(cudaGetDeviceCount: .*(driver|no CUDA-capable)")

    @unittest.skipUnless(HIP and not HAS_GPU and not SANITIZED, "needs HIP, no GPU and no sanitizer")
    def test_with_the_real_hip_runtime(self):
        self.check_no_device(HIP, r"HIP has no device \(hipGetDeviceCount: (hipErrorNoDevice|no ROCm)")

    def test_a_run_that_uses_no_gpu_loads_nothing_for_one(self):
        def body(script):
            script.timed("A", 1), script.view("json:out.json")
            self.found = [script.is_mapped(name) for name in ("plogperf_cuda", "plogperf_hip", "plogperf_nvtx",
                                                              "plogperf_papi", "libcuda", "libamdhip",
                                                              "libplogperf.so")]

        profile = self.record(body)
        self.assertEqual([call.value > 0 for call in self.found], [False] * 6 + [True])
        self.assertEqual([key for key in profile.event("A") if re.search("gpu|host|memory|counters", key)], [])
