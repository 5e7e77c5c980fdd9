"""Translating and scoring without bnqa: as the libraries' manuals have it, and as someone who tuned it."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

INSTRUCTION = "translate English to German: "
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def generate(model, texts):
    """transformers, 5 beams, batches of 16."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer, network = AutoTokenizer.from_pretrained(model), AutoModelForSeq2SeqLM.from_pretrained(model)
    written = []
    for start in range(0, len(texts), 16):
        batch = [INSTRUCTION + text for text in texts[start : start + 16]]
        inputs = tokenizer(batch, return_tensors="pt", padding=True)
        ids = network.generate(**inputs, num_beams=5, max_new_tokens=3 * inputs.input_ids.shape[1])
        written += tokenizer.batch_decode(ids, skip_special_tokens=True)
    return written


def ctranslate2(folder, texts):
    """int8, 5 beams, sorted batches, a worker on each core, and no import of transformers."""
    from ctranslate2 import Translator
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    translator = Translator(folder, compute_type="int8", inter_threads=CORES, intra_threads=1)
    sources = [each.tokens for each in tokenizer.encode_batch([INSTRUCTION + text for text in texts])]
    found = translator.translate_batch(sources, beam_size=5, max_batch_size=16, max_decoding_length=200)
    return [tokenizer.decode(list(map(tokenizer.token_to_id, each.hypotheses[0]))) for each in found]


def sentence_transformers(model, sources, translations):
    """LaBSE's cosine in float32."""
    from sentence_transformers import SentenceTransformer

    network = SentenceTransformer(model, device="cpu")
    return (network.encode(sources) * network.encode(translations)).sum(1).tolist()


def int8_labse(folder, sources, translations):
    """LaBSE's cosine through CTranslate2, with sorted batches and a worker on each core."""
    from ctranslate2 import Encoder
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    tokenizer, dense = (
        Tokenizer.from_file(f"{folder}/tokenizer.json"),
        load_file(f"{folder}/dense.safetensors"),
    )
    encoder = Encoder(folder, compute_type="int8", inter_threads=CORES, intra_threads=1)
    ids = {text: tokenizer.encode(text).ids[:256] for text in {*sources, *translations}}
    texts = sorted(ids, key=lambda text: len(ids[text]))

    def embed(start):
        states = encoder.forward_batch([ids[text] for text in texts[start : start + 32]]).last_hidden_state
        vectors = np.tanh(np.array(states)[:, 0] @ dense["linear.weight"].T + dense["linear.bias"])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    with ThreadPoolExecutor(CORES) as pool:
        vectors = dict(
            zip(texts, np.concatenate(list(pool.map(embed, range(0, len(texts), 32)))), strict=True)
        )
    return [
        float(vectors[first] @ vectors[second]) for first, second in zip(sources, translations, strict=True)
    ]


def comet(folder, sources, translations):
    from comet import load_from_checkpoint

    samples = [{"src": source, "mt": text} for source, text in zip(sources, translations, strict=True)]
    network = load_from_checkpoint(f"{folder}/checkpoints/model.ckpt")
    return network.predict(samples, gpus=0, progress_bar=False).scores


def answer(model, prompts, most_tokens):
    """One `generate` for each prompt, in float32."""
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(model)
    network = AutoModelForCausalLM.from_pretrained(model, dtype="float32")
    replies = []
    for prompt in prompts:
        turn = [{"role": "user", "content": prompt}]
        given = tokenizer.apply_chat_template(
            turn, add_generation_prompt=True, return_tensors="pt", return_dict=True
        )
        written = network.generate(**given, max_new_tokens=most_tokens, do_sample=False)
        text = tokenizer.decode(written[0, given.input_ids.shape[1] :], skip_special_tokens=True)
        replies.append(text.strip().partition("\n")[0].strip())
    return replies


def splits(path, translate, translator, score, scorer):
    """The BCoQA paper's way from QuAC to splits: a conversation goes if any segment scores under 0.7."""
    import re

    def sentences(text):
        return re.split(r'(?<=[a-z0-9)"][.!?])\s+(?=["A-Z])', text.removesuffix("CANNOTANSWER").strip())

    conversations = [
        [
            story["context"],
            *(text for qa in story["qas"] for text in (qa["question"], qa["orig_answer"]["text"])),
        ]
        for article in json.loads(Path(path).read_bytes())["data"]
        for story in article["paragraphs"]
    ]
    segments = [each for texts in conversations for text in texts for each in sentences(text) if each]
    if translate == "ctranslate2":
        segments = list(dict.fromkeys(segments))
    translations = globals()[translate](translator, segments)
    scores = globals()[score](scorer, segments, translations)
    good = {"": "unbekannt"} | {
        segment: text
        for segment, text, value in zip(segments, translations, scores, strict=True)
        if value >= 0.7
    }
    kept = [
        [" ".join(good[each] for each in sentences(text)) for text in texts]
        for texts in conversations
        if all(each in good for text in texts for each in sentences(text))
    ]
    held_out = len(kept) // 10
    return {
        "test": kept[:held_out],
        "validation": kept[held_out : 2 * held_out],
        "train": kept[2 * held_out :],
    }


if __name__ == "__main__":
    import sys

    name, given, result = sys.argv[1:]
    Path(result).write_text(json.dumps(globals()[name](*json.loads(Path(given).read_bytes()))))
