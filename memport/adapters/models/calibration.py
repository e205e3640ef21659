"""Measures a model's cosines on a few fixed texts. One model gives unrelated texts 0.04, and another 0.75."""

from collections.abc import Callable, Sequence

import numpy as np

from memport.ports import Vector
from memport.ports.models import CosineScale, EmbeddedQuery

# Each on a subject of its own, and some with no word in common.
_PROBES = {
    "Where does the spare key live?": "The spare key is under the blue flowerpot by the back door.",
    "How long should the bread be baked?": "Leave the loaf in the oven for forty minutes at 220 degrees.",
    "Which language is the compiler written in?": "We wrote the compiler in OCaml.",
    "Who approves travel expenses?": "Claims for trips go to the finance lead for sign-off.",
    "What am I allergic to?": "Peanuts give me a severe reaction.",
    "When is the rent due?": "The landlord expects payment on the first of each month.",
    "Why did the nightly build fail?": "The overnight job broke because a certificate had expired.",
    "What instrument do I play?": "I have practised the cello since school.",
    "How are passwords stored?": "Credentials are hashed with Argon2 and a salt.",
    "Which train goes to the airport?": "Take the express from platform four to reach the terminal.",
    "How often do the ferns need watering?": "The ferns get a drink twice a week in summer.",
    "What did the customer complain about?": "The client was unhappy that the parcel came late and damaged.",
}


def measure(encode_query: Callable[[str], EmbeddedQuery], encode: Callable[[Sequence[str]], Vector]) -> CosineScale:
    questions, answers = np.array([encode_query(text).vector for text in _PROBES]), encode(list(_PROBES.values()))
    cosines, others = questions @ answers.T, ~np.eye(len(_PROBES), dtype=np.bool_)
    figures = (
        cosines[others].mean(),
        cosines.diagonal().mean(),
        (answers @ answers.T)[others].mean(),
        cosines[others].std(),
    )
    # Rounded, since a model's last bits differ between processors.
    return CosineScale(*(round(float(figure), 3) for figure in figures))
