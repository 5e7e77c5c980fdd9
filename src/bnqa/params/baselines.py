"""Parameters for conversational QA baselines."""

from bnqa.params.base import Section


class Baselines(Section):
    pass
