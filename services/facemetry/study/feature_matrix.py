"""Writing a cohort's feature matrix, one examination at a time."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from facemetry.core.result import Result
from facemetry.features.matrix import feature_labels, feature_vector
from facemetry.reporting.tables import csv_text, feature_cells
from facemetry.study.participants import Visit

_KEYS = ("participant", "visit")


class FeatureMatrix:
    def __init__(self, folder: Path, rows: int) -> None:
        self._folder, self._visits = folder, list[Visit]()
        # Parquet is written by column, so the rows wait on disk.
        shape = (len(feature_labels()), max(rows, 1))
        self._values = np.memmap(folder / "columns", np.float32, "w+", shape=shape)
        (folder / "features.csv").write_bytes(csv_text([[*_KEYS, *feature_labels()]]).encode())

    def add(self, visit: Visit, result: Result) -> None:
        values = feature_vector(result, visit.age, visit.female)
        self._values[:, len(self._visits)] = values
        self._visits.append(visit)
        keys = csv_text([[visit.participant, visit.visit]]).rstrip("\n")
        with (self._folder / "features.csv").open("ab") as file:
            file.write(",".join([keys, *feature_cells(values)]).encode() + b"\n")

    def finish(self) -> None:
        count = len(self._visits)
        values = np.asarray(self._values[:, :count]).ravel()
        cells = pa.array(values, mask=np.isnan(values))
        keys = [
            pa.array([getattr(visit, key) for visit in self._visits], pa.string()) for key in _KEYS
        ]
        columns = [cells.slice(n * count, count) for n in range(len(feature_labels()))]
        table = pa.table(keys + columns, names=[*_KEYS, *feature_labels()])
        # With this many columns, each one's statistics and dictionary would outweigh its values.
        pq.write_table(
            table,
            self._folder / "features.parquet",
            use_dictionary=False,
            write_statistics=False,
            store_schema=False,
        )
        del self._values  # Windows cannot remove a file that is mapped.
