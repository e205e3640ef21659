"""What every storage driver must do. docs/adding-an-engine.md says how to run it on yours."""

import pytest

pytest.register_assert_rewrite(*(f"{__name__}.{name}" for name in ("obligations", "machine", "harness", "test_driver")))
