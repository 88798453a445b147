"""The figures of `stats`, in Prometheus' text format."""

from collections.abc import Iterator, Mapping
from typing import Any, get_args

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from protocol.errors import ErrorCode

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

# name, the key in `stats`, and what it means
GAUGES = (
    ("players", "players", "Players in the world, with those who linger"),
    ("monsters", "monsters", "Monsters, alive or dead"),
    ("units_in_combat", "in_combat", "Units in combat"),
    ("zones", "zones", "Open zones and instances"),
    ("connections", "connections", "Game connections"),
    ("joins_waiting", "joins_waiting", "Joins that wait for their tick"),
    ("mailbox_depth", "backlog", "Messages left in mailboxes after the last tick"),
    ("tick_median_seconds", "tick_ms_median", "The median tick's work, over the last 10 s"),
    ("tick_p99_seconds", "tick_ms_p99", "The 99th percentile of the same"),
    ("tick_max_seconds", "tick_ms_max", "The longest of the same"),
    ("tick_lag_seconds", "lag_ms", "How late the last tick began"),
)
COUNTERS = (
    ("ticks", "tick", "Ticks run"),
    ("late_ticks", "late_ticks", "Ticks that ended after the next was due"),
    ("paused_seconds", "paused_seconds", "Time that game time stood still, beyond 2 s of lag"),
    ("tick_seconds", "busy_seconds", "Time spent in ticks"),
    ("messages", "messages", "Mailbox messages handled"),
    ("actor_crashes", "crashes", "Exceptions in actors"),
    ("instances_evicted", "instances_evicted", "Empty instances closed early, to make room"),
)


def render_metrics(stats: Mapping[str, Any]) -> str:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_Figures(stats))
    return generate_latest(registry).decode()


class _Figures(Collector):
    def __init__(self, stats: Mapping[str, Any]) -> None:
        self._stats = stats

    def collect(self) -> Iterator[Metric]:
        stats = self._stats
        for family, rows in ((GaugeMetricFamily, GAUGES), (CounterMetricFamily, COUNTERS)):
            for name, key, meaning in rows:
                yield self._figure(family, name, key, meaning)
        # Every code from the start, since Prometheus misses the first rise of a new series.
        refusals = dict.fromkeys(get_args(ErrorCode), 0) | stats["refusals"]
        yield _labelled("refusals", "Commands refused", "code", refusals)
        turned_away = stats["turned_away"]
        yield _labelled("turned_away", "Connections refused or cut off", "cause", turned_away)
        yield GaugeMetricFamily("aggro_problems", "Parts in trouble", len(stats["problems"]))

    def _figure(
        self,
        family: type[GaugeMetricFamily | CounterMetricFamily],
        name: str,
        key: str,
        meaning: str,
    ) -> Metric:
        """In a cluster, what workers measure is given for each."""
        scale = 0.001 if "_ms" in key else 1
        workers = [each for each in self._stats.get("workers", ()) if key in each]
        if not workers or key == "zones":
            return family(f"aggro_{name}", meaning, self._stats.get(key, 0) * scale)
        metric = family(f"aggro_{name}", meaning, labels=["worker"])
        for worker in workers:
            metric.add_metric([worker["name"]], worker[key] * scale)
        return metric


def _labelled(name: str, meaning: str, label: str, counts: Mapping[str, int]) -> Metric:
    metric = CounterMetricFamily(f"aggro_{name}", meaning, labels=[label])
    for value, count in counts.items():
        metric.add_metric([value], count)
    return metric
