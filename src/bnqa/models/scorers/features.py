"""What the aligned scorer sees of a pair: how well each token finds a partner on the other side."""

import numpy as np

from bnqa.models.scorers.encoder import Encoded, Floats, unit


def features(source: Encoded, translation: Encoded) -> Floats:
    centred = [unit(side.states - side.states.mean(0)) for side in (source, translation)]
    similarity = centred[0] @ centred[1].T
    values = [source.sentence @ translation.sentence]
    for best in (similarity.max(1), similarity.max(0)):
        values += [np.log(max(len(best), 6)), best.mean(), best.min()]
    return np.array(values, dtype=np.float32)
