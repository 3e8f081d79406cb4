"""The server's Prometheus metrics. No label holds a caller's input, so the number of series is fixed."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.calls = Counter(
            "gnomes_calls", "Calls that have ended.", ("endpoint", "call", "status"), registry=registry
        )
        self.call_seconds = Histogram(
            "gnomes_call_seconds",
            "Time to answer a unary call.",
            ("call",),
            buckets=_SECONDS,
            registry=registry,
        )
        self.commit_seconds = Histogram(
            "gnomes_commit_seconds", "Time to commit to a match's log.", buckets=_SECONDS, registry=registry
        )
        self.entries = Counter("gnomes_entries", "Entries that this server committed.", registry=registry)
        self.conflicts = Counter("gnomes_conflicts", "Commits that lost a race.", registry=registry)
        self.streams = Gauge("gnomes_open_streams", "Streams open on both endpoints.", registry=registry)
        self.cached = Gauge("gnomes_cached_matches", "Matches in memory.", registry=registry)
        self.store_up = Gauge("gnomes_store_up", "1 while the store takes writes.", registry=registry)
