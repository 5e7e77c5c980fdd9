"""Parameters for reading the benchmark."""

from bnqa.params.base import Section


class Read(Section):
    pass
