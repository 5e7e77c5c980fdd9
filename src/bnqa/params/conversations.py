"""Parameters for translating and filtering conversations."""

from bnqa.params.base import Section


class Conversations(Section):
    pass


class Translate(Section):
    pass


class Estimate(Section):
    pass


class Repair(Section):
    pass


class Filter(Section):
    pass
