"""Parameters that name a translation system."""

from bnqa.params.base import Section


class SystemSpec(Section):
    pass


class Recording(Section):
    pass
