"""The name that `harness.open_harness` had in 1.0.0, which the recorder in tests/released imports."""

from contract_tests.harness import open_harness as rig

__all__ = ["rig"]
