"""Parameters for collecting and curating passages."""

from bnqa.params.base import Section


class Collect(Section):
    pass


class Curate(Section):
    pass
