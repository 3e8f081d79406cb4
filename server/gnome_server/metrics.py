"""What a server counts. No label holds anything that a caller chose, so the series are few and fixed."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class Metrics:
    def __init__(self) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self.calls = Counter(
            "gnomes_calls", "Calls that have ended.", ("endpoint", "call", "status"), registry=own
        )
        self.call_seconds = Histogram(
            "gnomes_call_seconds", "Time to answer a unary call.", ("call",), buckets=_SECONDS, registry=own
        )
        self.commit_seconds = Histogram(
            "gnomes_commit_seconds", "Time for a match's commit.", buckets=_SECONDS, registry=own
        )
        self.entries = Counter("gnomes_entries", "Entries that this server committed.", registry=own)
        self.conflicts = Counter("gnomes_conflicts", "Commits that another came before.", registry=own)
        self.streams = Gauge("gnomes_open_streams", "Streams open on both endpoints.", registry=own)
        self.cached = Gauge("gnomes_cached_matches", "Matches in memory.", registry=own)
        self.store_up = Gauge("gnomes_store_up", "1 while the store takes writes.", registry=own)
