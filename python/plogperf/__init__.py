"""Stage and event logging for simulation codes.

The first call starts the run, with its options from PLOG_* in the environment. The report is written at
exit, or at MPI_Finalize. A misuse prints a warning, and the program goes on.
"""

import atexit
import contextlib
import functools
import inspect
import sys
from typing import TYPE_CHECKING, Any, Callable, Iterable, Iterator, NamedTuple, Optional, TypeVar, Union, cast

from . import _native
from ._native import add_elements, attach, flops, get_option, gpu_time, quantity, reset, set_info, step_value
from ._profile import Profile, load

__all__ = ["Event", "Profile", "Span", "Stage", "Statistic", "add_elements", "attach", "event", "flops", "get_option",
           "gpu_time", "load", "paused", "quantity", "reset", "set_info", "set_option", "stage", "step", "step_value",
           "steps", "view"]
__version__ = _native.version()

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Item = TypeVar("_Item")

# In the order of their numbers in plog.h.
_METRICS = ("count", "time", "self", "flops", "messages", "bytes", "reductions", "quantity", "gpu_time", "open_time",
            "receives", "received_bytes", "last_step")
_KINDS = ("compute", "solver", "message", "reduction", "halo", "write", "write_parallel", "backup", "gpu_library",
          "gpu_kernel", "gpu_to_device", "gpu_to_host", "gpu_alloc", "read")
_ALL_STAGES = -3


class Statistic(NamedTuple):
    """A metric over the ranks."""

    min: float
    mean: float
    max: float
    min_rank: int
    max_rank: int


class _Scope:
    """The extension derives classes that have these members."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        """A handle means nothing in another process, so a copy is made from the name."""
        return _made_by[self]

    def __call__(self, function: _Function) -> _Function:
        if isinstance(function, (staticmethod, classmethod)):
            return cast(_Function, type(function)(self(function.__func__)))
        if inspect.isclass(function):
            raise TypeError("an event or a stage cannot decorate a class; decorate its methods")
        return self._decorate(function)

    def _decorate(self, function: _Function) -> _Function:
        raise NotImplementedError

    if TYPE_CHECKING:
        @property
        def handle(self) -> int: ...

        def __enter__(self: _Item) -> _Item: ...

        def __exit__(self, *exception: object) -> None: ...


_made_by: dict[_Scope, tuple[Callable[..., Any], tuple[Any, ...]]] = {}


def _number(name: str, names: tuple[str, ...]) -> int:
    if name not in names:
        raise ValueError(f"{name!r} is not one of {', '.join(names)}")
    return names.index(name)


def _within(scope: _Scope, function: _Function) -> _Function:
    """A generator is timed while it runs, and not while its caller does."""
    def call(*arguments: Any, **keywords: Any) -> Any:
        with scope:
            return function(*arguments, **keywords)

    def generate(*arguments: Any, **keywords: Any) -> Any:
        generator = function(*arguments, **keywords)
        resume, value = generator.send, None
        while True:
            try:
                with scope:
                    item = resume(value)
            except StopIteration as stop:
                return stop.value
            try:
                resume, value = generator.send, (yield item)
            except BaseException as error:
                resume, value = generator.throw, error

    return cast(_Function, functools.wraps(function)(generate if inspect.isgeneratorfunction(function) else call))


class Span:
    """A call of an event that may end on any thread, or in any task. It begins when it is made."""

    def __init__(self, of: "Event") -> None:
        self._handle = _native.span_begin(of.handle)

    def end(self) -> None:
        handle, self._handle = self._handle, 0
        _native.span_end(handle)

    def __enter__(self) -> "Span":
        return self

    def __exit__(self, *exception: object) -> None:
        self.end()


class Stage(_Scope):
    """A phase of the run: a context manager, and a decorator. `stage` makes one."""

    __slots__ = ()

    def _decorate(self, function: _Function) -> _Function:
        if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError("a stage cannot decorate an async function, because tasks do not nest")
        return _within(self, function)

    def metric(self, name: str) -> float:
        """Returns a metric of this rank, such as "time" or "last_step"."""
        return _native.stage_metric(self.handle, _number(name, _METRICS))


class Event(_Scope):
    """A timed operation: a context manager, and a decorator. `event` makes one."""

    __slots__ = ()

    def _decorate(self, function: _Function) -> _Function:
        """The calls of a coroutine function are spans, because tasks do not nest."""
        async def run(*arguments: Any, **keywords: Any) -> Any:
            with self.span():
                return await function(*arguments, **keywords)

        if inspect.isasyncgenfunction(function):
            raise TypeError("an event cannot decorate an async generator; use span() inside it")
        if inspect.iscoroutinefunction(function):
            return cast(_Function, functools.wraps(function)(run))
        return _within(self, function)

    def span(self) -> Span:
        return Span(self)

    def set_active(self, active: bool) -> None:
        _native.set_event_active(self.handle, active)

    def metric(self, name: str, stage: Optional[Stage] = None) -> float:
        """Returns a metric of this rank, such as "time" or "last_step", in one stage or else in all."""
        return _native.event_metric(stage.handle if stage else _ALL_STAGES, self.handle, _number(name, _METRICS))

    def reduce(self, name: str, stage: Optional[Stage] = None) -> Statistic:
        """Returns that metric over the ranks. Collective."""
        where = stage.handle if stage else _ALL_STAGES
        return Statistic(*_native.event_reduce(where, self.handle, _number(name, _METRICS)))


_new_event, _new_stage = _native.scope_type(Event, False), _native.scope_type(Stage, True)


def _checked(name: str) -> str:
    if not isinstance(name, str):
        raise TypeError(f'a name is needed, as in @plogperf.event("Solve"), not {name!r}')
    # A name may come from a file name that is not UTF-8.
    return name.encode(errors="replace").decode()


@functools.lru_cache(maxsize=None)
def event(name: str, group: str = "", kind: Optional[str] = None) -> Event:
    """Returns the event with this name. `group` is its class, and `kind` one such as "solver" or "write"."""
    attach()
    made = _new_event(_native.event_handle(_checked(name), group, -1 if kind is None else _number(kind, _KINDS)))
    _made_by[made] = event, (name, group, kind)
    return made


@functools.lru_cache(maxsize=None)
def stage(name: str) -> Stage:
    """Returns the stage with this name. Only the thread that started the run may enter it."""
    attach()
    made = _new_stage(_native.stage_handle(_checked(name)))
    _made_by[made] = stage, (name,)
    return made


@contextlib.contextmanager
def step(number: Optional[int] = None) -> Iterator[None]:
    """Makes its block one time step. Later steps count on from `number`."""
    if number is not None:
        _native.step_number(number)
    _native.step_begin()
    try:
        yield
    finally:
        _native.step_end()


def steps(items: Iterable[_Item], start: Optional[int] = None) -> Iterator[_Item]:
    """Makes each turn of a loop over the items one time step. The first has the number `start`."""
    if start is not None:
        _native.step_number(start)
    for item in items:
        _native.step_begin()
        try:
            yield item
        finally:
            _native.step_end()


@contextlib.contextmanager
def paused() -> Iterator[None]:
    """Records nothing on this thread during its block."""
    _native.pause_recording()
    try:
        yield
    finally:
        _native.resume_recording()


def set_option(name: str, value: Union[str, float, bool, None] = None) -> None:
    """Sets an option, without starting the run. The environment takes precedence."""
    _native.set_option(name, None if value is None else str(value))


def view(spec: str = "summary") -> None:
    """Reports the run so far. Collective."""
    sys.stdout.flush()
    _native.view(spec)


def _may_have_other_ranks() -> bool:
    mpi, petsc = sys.modules.get("mpi4py.MPI"), sys.modules.get("petsc4py.PETSc")
    if mpi:
        return bool(mpi.COMM_WORLD.Get_size() > 1)
    return not (petsc and petsc.Sys.isInitialized() and not petsc.Sys.isFinalized() and petsc.COMM_WORLD.size == 1)


@atexit.register
def _at_exit() -> None:
    """mpi4py and petsc4py finalize MPI after this, and the report then waits even for a rank that has recorded nothing.
    Without MPI, Python dies of an uncaught KeyboardInterrupt before the library's own turn comes."""
    if _native.mpi_is_running():
        if _native.is_active() or _may_have_other_ranks():
            _native.attach()
    elif getattr(sys, "last_type", None) is KeyboardInterrupt and _native.is_active():
        _native.finalize()
