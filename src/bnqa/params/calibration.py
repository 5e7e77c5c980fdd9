"""Parameters for fitting the threshold to ratings."""

from bnqa.params.base import Section


class Calibrate(Section):
    pass
