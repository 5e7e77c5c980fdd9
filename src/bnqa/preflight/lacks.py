"""The quick check: everything that the parameters need and this machine lacks."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from bnqa.errors import BnqaError
from bnqa.preflight.needs import Need
from bnqa.preflight.plan import Plan
from bnqa.preflight.wants import Want, is_among

_REQUESTS_AT_ONCE = 16


class Lack(NamedTuple):
    heading: str
    parameters: list[str]
    message: str


def in_doubt(wants: Sequence[Want]) -> list[Want]:
    """Those that a glance at this machine does not settle."""
    at_hand = {need: need.is_at_hand() for need in {want.need for want in wants}}
    return [want for want in wants if not at_hand[want.need]]


def of_stages(wants: Sequence[Want], stages: set[str], plan: Plan) -> list[Want]:
    return [want for want in wants if stages & set(want.stages) and not is_among(want.need, plan.outputs)]


def find_lacks(wants: Sequence[Want]) -> list[Lack]:
    """Each lack once, with all the parameters that meet it."""
    needs = list(dict.fromkeys(want.need for want in wants))
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
        faults = dict(zip(needs, pool.map(_fault, needs), strict=True))
    parameters = defaultdict(list)
    for need, parameter, _ in wants:
        if faults[need]:
            parameters[need.heading, faults[need]].append(parameter)
    return [Lack(heading, names, message) for (heading, message), names in parameters.items()]


def _fault(need: Need) -> str:
    try:
        need.check()
    except (BnqaError, OSError) as error:
        return str(error)
    return ""
