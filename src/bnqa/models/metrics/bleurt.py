"""BLEURT checkpoints, through bleurt-pytorch."""

from collections.abc import Mapping, Sequence

from bnqa.errors import BnqaError
from bnqa.formats.plain import read_json
from bnqa.models import hub
from bnqa.models.metrics.running import Row, cached_scores, in_batches, make_ready


def bleurt_scores(
    model: str, translations: Sequence[str], references: Sequence[str], precision: str = "auto"
) -> list[float]:
    """Segment scores on the library's scale: about 0 to 1 for BLEURT-20."""
    # The network reads the reference first.
    return cached_scores("Bleurt", Bleurt, model, precision, list(zip(references, translations, strict=True)))


class Bleurt:
    def __init__(self, model: str, precision: str) -> None:
        folder = hub.model_folder(model)
        config = folder / "config.json"
        if not config.is_file() or read_json(config).get("model_type") != "bleurt":
            raise BnqaError(
                f"{model} is not a BLEURT model for PyTorch. Give lucadiliello/BLEURT-20, "
                "or a folder laid out as that is."
            )
        from bleurt_pytorch import BleurtForSequenceClassification
        from bleurt_pytorch.bleurt.tokenization_bleurt import BleurtSPTokenizer, BleurtTokenizerFast
        from safetensors import SafetensorError

        # The library would try the wrong class first, and print a warning about it.
        tokenizer = BleurtSPTokenizer if (folder / "spm.model").is_file() else BleurtTokenizerFast
        try:
            self._tokenizer = tokenizer.from_pretrained(folder)
            self._network, report = BleurtForSequenceClassification.from_pretrained(
                folder, output_loading_info=True
            )
        except (OSError, RuntimeError, TypeError, SafetensorError) as error:
            raise BnqaError(f"{model}: its tokenizer or weights cannot be read. Get it again.") from error
        if report["missing_keys"]:
            raise BnqaError(f"{model} lacks weights, such as {report['missing_keys'][0]}. Get it again.")
        make_ready(self._network, self._network.bleurt, [self._network.classifier], precision)
        self.window = self._network.config.max_position_embeddings

    def length(self, row: Row) -> int:
        return len(self._tokenizer([row], verbose=False)["input_ids"][0])

    def score(self, lengths: Mapping[Row, int]) -> dict[Row, float]:
        return in_batches(lengths, self._predict)

    def _predict(self, rows: Sequence[Row]) -> list[float]:
        batch = self._tokenizer(list(rows), padding=True, return_tensors="pt").to(self._network.device)
        return self._network(**batch).logits.flatten().tolist()
