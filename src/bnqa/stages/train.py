"""Fine-tune one model on each of its arms and seeds."""

from bnqa.conversations.baselines.experiment import loss_curves, train_runs
from bnqa.files import write_curves
from bnqa.formats.conversations import read_conversations
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    spec = params.baselines.models[key]
    files = {name: paths.SPLITS / f"{name}.jsonl" for name in ("train", "validation")}
    if set(spec.arms) != {"filtered"}:
        files["unfiltered"] = paths.UNFILTERED
    splits = {name: read_conversations(path, params.language) for name, path in files.items()}
    train_runs(spec, splits, params.language, params.seed, paths.MODELS / key)
    write_curves(paths.PLOTS / f"loss-{key}.csv", loss_curves(spec, params.seed, paths.MODELS / key))
