"""How secrets in text are found, and what stands in for them."""

from collections.abc import Callable, Sequence

# Each secret in a text, in order and apart: where it starts and ends, and what it is, such as "an AWS access key".
FindSecrets = Callable[[str], Sequence[tuple[int, int, str]]]

MARKER = "[masked]"
