"""The one masker that every way into a library uses. It is apart from the rules, which a hook loads alone."""

from memport.adapters.secrets import find_all
from memport.domain.model.masking import Masker

MASKER = Masker(find_all)
