"""Prometheus metrics. No label names a library, a user or any content."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from memport.bootstrap import Memport


class Metrics:
    def __init__(self, memport: Memport) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._calls = Counter("memport_tool_calls", "Tool calls", ["tool", "outcome"], registry=registry)
        self._seconds = Histogram("memport_tool_seconds", "Duration of tool calls", ["tool"], registry=registry)
        memport.observers.append(self._observe)
        Gauge("memport_index_bytes", "Size of the search index", registry=registry).set_function(
            lambda: memport.ports.index.size_bytes
        )
        Gauge("memport_model_ready", "1 once the models are loaded", registry=registry).set_function(
            lambda: all(model.is_ready for model in memport.models)
        )

    def _observe(self, tool: str, outcome: str, seconds: float) -> None:
        self._calls.labels(tool, outcome).inc()
        self._seconds.labels(tool).observe(seconds)

    def text(self) -> bytes:
        return generate_latest(self._registry)
