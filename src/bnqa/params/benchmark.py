"""Parameters for questions and their distractors."""

from bnqa.params.base import Section


class Questions(Section):
    pass


class Build(Section):
    pass
