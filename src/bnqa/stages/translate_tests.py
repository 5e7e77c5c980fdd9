"""Have one system translate every test set, a chat model in the prompt style that wins its trial."""

from typing import Any

import pandas as pd

from bnqa.files import replacing, write_json, write_parquet
from bnqa.formats.tables import read_parquet
from bnqa.models.translators import system_signature, translate_texts
from bnqa.params.schema import Params
from bnqa.params.translator import PRESETS
from bnqa.stages import paths
from bnqa.text.normalize import tidy
from bnqa.translation.prompt_trial import pick_prompt
from bnqa.validation.gate import validate


def run(params: Params, key: str) -> None:
    settings, language = params.compare, params.language
    spec = settings.systems[key]
    sets = {name: read_parquet(paths.TEST_SETS / f"{name}.parquet") for name in settings.test_sets}
    sources = {name: sets[name]["source"].tolist() for name in settings.scored_sets}

    method: dict[str, Any] = {}
    if settings.prompt_trial and PRESETS[spec.name].family == "chat":
        trial = sets[settings.prompt_trial]
        scored = [line for lines in sources.values() for line in lines]
        spec, method["prompt_trial"] = pick_prompt(
            spec, trial["source"].tolist(), trial["reference"].tolist(), scored, language, params.seed
        )
    rows = [
        (f"{name}:{number}", name, source, tidy(written, language), written)
        for name, lines in sources.items()
        for number, (source, written) in enumerate(
            zip(lines, translate_texts(spec, lines, language), strict=True), 1
        )
    ]
    table = pd.DataFrame(rows, columns=["id", "test_set", "source", "translation", "as_given"])
    worded = table[table["source"].str.strip() != ""]  # A blank line stays only to keep the files aligned.
    validate("translations", worded, paths.SYSTEM_OUTPUTS / key, language)
    with replacing(paths.SYSTEM_OUTPUTS / key) as folder:
        write_parquet(folder / "translations.parquet", table)
        write_json(folder / "system.json", {"signature": system_signature(spec), **method})
