"""CometKiwi on the fast engine. `comet.Comet` is the reference, and runs every other precision."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

from bnqa.files import write_json
from bnqa.formats.plain import read_json
from bnqa.models import hub
from bnqa.models.cache import remembered
from bnqa.models.metrics.comet import Comet
from bnqa.models.metrics.running import Row
from bnqa.models.networks import FORMAT
from bnqa.models.probe import faulty_pairs, probe_pairs
from bnqa.models.tokenizing import plain_tokenizer

_MOST_DRIFT = 0.1  # The mean change allowed, as a share of the scores' standard deviation.


class Int8Kiwi:
    def __init__(self, model: str, precision: str = "int8", folder: Path | None = None) -> None:
        from bnqa.models.networks.bert import Bert

        folder = folder or _converted(model)
        self._network, self._tokenizer = Bert.load(folder), plain_tokenizer(folder / "tokenizer.json")
        self._settings = read_json(folder / "kiwi.json")
        self.window = self._settings["window"]

    def length(self, row: Row) -> int:
        return len(_ids(self._tokenizer, row))

    def score(self, lengths: Mapping[Row, int]) -> dict[Row, float]:
        sequences = {row: _ids(self._tokenizer, row) for row in lengths}
        scores = self._network.each(self._forward, set(sequences.values()))
        return {row: scores[ids] for row, ids in sequences.items()}

    def _forward(self, batch: Sequence[tuple[int, ...]]) -> list[float]:
        """A mix of every layer's first state goes through the head, which stays in float32."""
        import torch

        from bnqa.models.networks.network import firsts

        normed, lengths, mixed = self._settings["normed"], list(map(len, batch)), torch.zeros(1)
        layers = self._network.layers(batch, first_only=not normed)
        for share, states in zip(self._settings["mix"], layers, strict=True):
            if normed:
                texts = states.split(lengths)
                states = torch.stack([(each[0] - each.mean()) / each.std(correction=0) for each in texts])
            mixed = mixed + share * (states if len(states) == len(batch) else states[firsts(batch)])
        for number, step in enumerate(self._settings["head"]):
            if part := self._network.parts.get(f"head.{number}"):
                mixed = torch.addmm(part["offset"], mixed, part["matrix"])
            else:
                mixed = getattr(torch.nn, step)()(mixed)
        return mixed.flatten().tolist()


def unfitness(model: str) -> str:
    """Why the model should not run in int8, or nothing. It is tried once, against its own float32 scores."""
    key = {"unfit_for_int8": hub.revision(model), "format": FORMAT}
    return remembered(key, lambda: read_json(_converted(model) / "trial.json")["unfit"])


def _converted(model: str) -> Path:
    return hub.converted(model, f"kiwi-int8-{FORMAT}", partial(_convert, model))


def _ids(tokenizer: Any, row: Row) -> tuple[int, ...]:
    source, translation = row
    return tuple(tokenizer.encode(translation, source).ids)


def _convert(model: str, out: Path) -> None:
    import torch

    reference = Comet(model, "float32")
    settings = reference.network.hparams
    if settings.get("input_segments") != ["mt", "src"] or settings.encoder_model != "XLM-RoBERTa":
        out.mkdir()
        write_json(out / "trial.json", {"unfit": "only CometKiwi's form on XLM-RoBERTa runs in int8"})
        return
    with torch.no_grad():
        _save(reference.network.cpu(), reference.window, out)
        fast = Int8Kiwi(model, folder=out)
        rows: list[Row] = [*probe_pairs(), *faulty_pairs()]
        lengths = {row: length for row in rows if (length := fast.length(row)) <= fast.window}
        expected, found = reference.score(lengths), fast.score(lengths)
    drift = fmean(abs(found[row] - expected[row]) for row in lengths)
    is_fit = drift <= _MOST_DRIFT * pstdev(expected.values())
    write_json(out / "trial.json", {"unfit": "" if is_fit else f"int8 changes its scores by {drift:.3f}"})


def _save(network: Any, window: int, out: Path) -> None:
    import torch
    from tokenizers import Tokenizer

    from bnqa.models.networks.bert import save_bert

    tokenizer = Tokenizer.from_str(network.encoder.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.enable_truncation(window)
    steps = [step for step in network.estimator.ff if not isinstance(step, torch.nn.Dropout)]
    head = {
        f"head.{number}": {"matrix": step.weight.T, "offset": step.bias}
        for number, step in enumerate(steps)
        if isinstance(step, torch.nn.Linear)
    }
    save_bert(network.encoder.model, [_ids(tokenizer, row) for row in probe_pairs()], out, "int8", head)
    tokenizer.save(str(out / "tokenizer.json"))
    if mixer := network.layerwise_attention:
        mix = mixer.gamma * mixer.transform_fn(torch.cat(list(mixer.scalar_parameters)), dim=0)
    else:
        mix = torch.eye(network.encoder.num_layers)[network.hparams.sent_layer]
    settings = {"window": window, "mix": mix.tolist(), "normed": bool(mixer and mixer.layer_norm)}
    write_json(out / "kiwi.json", settings | {"head": [type(step).__name__ for step in steps]})
