"""Parameters for comparing translation systems."""

from bnqa.params.base import Section


class Compare(Section):
    pass
