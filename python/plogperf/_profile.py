"""Saved profiles as pandas tables."""

import json
import os
from typing import TYPE_CHECKING, Any, Dict, Iterable, List, Union

if TYPE_CHECKING:
    import pandas

Row = Dict[str, Any]
_VERSION = 1


def _flat(row: Row) -> Row:
    """A statistic gives the columns of the csv format, such as time_max, and its mean under its own name too."""
    columns: Row = {}
    for key, value in row.items():
        if key in ("events", "objects", "order", "first_rank", "by_rank"):
            continue
        if isinstance(value, dict):
            if "mean" in value:
                columns[key] = value["mean"]
            columns.update({f"{key}_{part}": number for part, number in _flat(value).items()})
        else:
            columns[key] = value
    return columns


def _table(rows: Iterable[Row], *first_columns: str) -> "pandas.DataFrame":
    """An empty table still has the first columns, so that a script need not test for one."""
    import pandas

    flat = [_flat(row) for row in rows]
    return pandas.DataFrame(flat, columns=list(dict.fromkeys([*first_columns, *(key for row in flat for key in row)])))


class Profile:
    """A json profile. `data` is the whole file, and the tables need pandas. Times are in seconds."""

    def __init__(self, data: Row) -> None:
        self.data = data

    @property
    def stages(self) -> "pandas.DataFrame":
        return _table(self.data["stages"], "name", "count", "time")

    @property
    def events(self) -> "pandas.DataFrame":
        return _table(({"stage": stage["name"], **event} for stage in self.data["stages"] for event in stage["events"]),
                      "stage", "name", "count", "time", "self")

    @property
    def functions(self) -> "pandas.DataFrame":
        return _table(self.data.get("functions", []), "name", "module", "self", "time")

    @property
    def sites(self) -> "pandas.DataFrame":
        return _table(self.data.get("sites", []), "call", "callers", "count", "time", "wait", "bytes")

    @property
    def findings(self) -> "pandas.DataFrame":
        return _table(self.data.get("findings", []), "kind", "cost", "text")

    @property
    def steps(self) -> "pandas.DataFrame":
        """The step history, with the columns of the steps_csv format."""
        import pandas

        history = self.data.get("history", {})
        columns: Dict[str, List[Any]] = {
            "step": history.get("step", []), "step_time_min": history.get("min", []),
            "step_time_mean": [seconds / history["ranks"] for seconds in history.get("sum", [])],
            "step_time_max": history.get("max", [])}
        for value in history.get("values", []):
            name = "value_step_time" if value["name"] == "step_time" else value["name"]
            columns.update({f"{name}_{part}": value[part] for part in ("min", "mean", "max")})
        columns.update({f"{row['stage']} > {row['event']}": row["time"] for row in history.get("events", [])
                        if "event" in row})
        return pandas.DataFrame(columns)


def load(path: Union[str, "os.PathLike[str]"]) -> Profile:
    """Reads a profile that PLOG_VIEW=FILE.json wrote. It starts no run. A file that is no profile raises ValueError."""
    with open(path, "rb") as file:
        try:
            data = json.load(file)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{path} is not whole JSON: {error}") from None
    if not isinstance(data, dict) or data.get("format") != "plogperf-profile":
        raise ValueError(f"{path} is not a PLog profile; PLOG_VIEW=FILE.json writes one")
    if data.get("version") != _VERSION or not isinstance(data.get("stages"), list):
        raise ValueError(f"{path} is a profile of version {data.get('version')} that this package cannot read; "
                         "plogperf view FILE --view json:NEW.json converts it")
    return Profile(data)
