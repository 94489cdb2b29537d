"""The cameras. Each gives `Event`s on one clock, that of `time.perf_counter`."""
