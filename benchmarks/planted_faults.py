"""Plant faults in real Bangla translations, and count how many are rejected.

BNQA_MIRROR=... python benchmarks/planted_faults.py [--scorer NAME] [--per-kind 300]
"""

import argparse
import html
import os
import random
import re
from pathlib import Path

from bnqa.text.normalize import ascii_digits, normalize
from bnqa.text.sentences import sentences
from bnqa.translation.checks import flags

BANGLA_DIGITS = str.maketrans("0123456789", "০১২৩৪৫৬৭৮৯")
NUMBER_SWAPS = {
    "দুই": "পাঁচ", "দুটি": "তিনটি", "দুটো": "চারটে", "তিন": "সাত", "তিনটি": "আটটি", "চার": "ছয়", "পাঁচ": "দশ",
    "দশ": "বিশ", "ছয়": "তিন", "সাত": "আট", "মিলিয়ন": "লাখ", "বিলিয়ন": "কোটি", "হাজার": "লাখ", "লাখ": "কোটি",
}  # fmt: skip
PLACEHOLDERS = [
    "<ID1>",
    "< আইডি২ >",
    "<unk>",
    "⁇",
    "<extra_id_0>",
    "</s>",
    "ben_Beng",
    "{0}",
    "[UNK]",
    "\ufffd",
]
CHATTER = [
    "Here is the Bengali translation: {}",
    'Sure! The sentence in Bangla is:\n\n"{}"',
    "অনুবাদ: {}",
    "অবশ্যই! এখানে বাংলা অনুবাদ দেওয়া হলো: {}",
    "**Bengali:** {}",
    "{}\n\nNote: I kept the names as they are.",
    "{} (এটি একটি আক্ষরিক অনুবাদ।)",
    "{} Let me know if you need anything else!",
    "```\n{}\n```",
    "<think>The user wants Bangla.</think>{}",
    "দুঃখিত, একটি ভাষা মডেল হিসেবে আমি এটি অনুবাদ করতে পারছি না।",
]


def shifted(text, offset):
    """The same letters in another Indic script, whose blocks are laid out alike."""
    return re.sub("[ঁ-্]", lambda letter: chr(ord(letter[0]) + offset), text)


def replace_word(text, rng, change):
    word = rng.choice(list(re.finditer("[অ-হ][ঁ-্]{3,}", text)) or [None])
    return word and text[: word.start()] + change(word[0]) + text[word.end() :]


def cut(text, rng):
    """The first 30 to 70% of the words."""
    words = text.split()
    return " ".join(words[: max(1, round(len(words) * rng.uniform(0.3, 0.7)))]) if len(words) > 2 else None


def second_half(text):
    return " ".join(text.split()[len(text.split()) // 2 :])


def change_numeral(source, text, rng):
    shared = [match for match in re.finditer(r"\d+", text) if ascii_digits(match[0]) in source]
    if not shared:
        return None
    match = rng.choice(shared)
    value = int(match[0])
    new = str(rng.choice([value + 1, value + 10, value * 10 + 5, value // 2 + 17]))
    new = rng.choice([new, new.translate(BANGLA_DIGITS), new.translate(BANGLA_DIGITS), ""])
    return text[: match.start()] + new + text[match.end() :]


def change_number_word(source, text):
    if re.search("thousands|[mb]illions", source):  # vague, so another scale word may be just as right
        return None
    match = re.search(rf"(?<!\S)({'|'.join(NUMBER_SWAPS)})(?= )", text)
    return match and text[: match.start()] + NUMBER_SWAPS[match[0]] + text[match.end() :]


def forms(source, text, neighbour, rng):
    """Each kind of fault in each of its forms: a translation, a pair, or None where it does not apply."""
    words, start, english = text.split(), cut(text, rng), rng.choice(re.findall("[A-Za-z]+", source))
    both = f"{source} {neighbour[0]}"
    return {
        "empty": {"blank": rng.choice(["", " ", "\u200b"]), "punctuation": rng.choice(["।", "...", '""'])},
        "untranslated": {
            "copy": source,
            "copy with danda": source.rstrip(".").lower() + "।",
            "half copied": f"{start} {second_half(source)}" if len(source.split()) > 9 else None,
        },
        "wrong_script": {
            "Devanagari": shifted(text, -0x80),
            "Gujarati": shifted(text, 0x100),
            "other English": neighbour[0] if neighbour[0] != source else None,
            "one word": replace_word(text, rng, lambda word: shifted(word, -0x80)),
        },
        "mixed_script_word": {
            "Latin tail": replace_word(text, rng, lambda word: word[:2] + english[-4:].lower()),
            "Latin head": replace_word(text, rng, lambda word: english[:3].lower() + word[2:]),
            "Devanagari tail": replace_word(text, rng, lambda word: word[:2] + shifted(word[2:], -0x80)),
        },
        "loop": {
            "word": replace_word(text, rng, lambda word: " ".join([word] * rng.randint(4, 9))),
            "phrase": " ".join(words[:-1] + words[-4:-1] * rng.randint(2, 8) + words[-1:]) if start else None,
            "sentence": f"{text} {text}",
            "syllable": replace_word(text, rng, lambda word: word + word[-2:] * rng.randint(5, 30)),
        },
        "dropped_content": {
            "cut off": start,
            "cut off, with danda": start and start.rstrip(",") + "।",
            "first half lost": second_half(text) if len(words) > 3 else None,
            "sentence lost": (both, rng.choice([text, neighbour[1]]))
            if len(sentences(both, "en")) > 1
            else None,
        },
        "changed_number": {
            "digits": change_numeral(source, text, rng),
            "words": change_number_word(source, text),
        },
        "placeholder": {
            "for a word": replace_word(text, rng, lambda _: rng.choice(PLACEHOLDERS)),
            "at the end": f"{text} {rng.choice(PLACEHOLDERS)}",
        },
        "chatter": {"around": rng.choice(CHATTER).format(text)},
        "neighbour": {"next line": neighbour[1] if neighbour[0] != source and neighbour[1] != text else None},
    }


def plant(pairs, per_kind):
    """Up to `per_kind` faulty pairs of each kind, as {kind: {form: pairs}}, shared evenly among its forms."""
    rng, planted = random.Random(0), {}
    for at in rng.sample(range(len(pairs)), len(pairs)):
        source, text = pairs[at][0], normalize(html.unescape(pairs[at][1]))
        for kind, variants in forms(source, text, pairs[at - 1], rng).items():
            for form, fault in variants.items():
                found = planted.setdefault(kind, {}).setdefault(form, [])
                if fault is not None and len(found) < per_kind // len(variants):
                    found.append(fault if isinstance(fault, tuple) else (source, fault))
    return planted


def read_sets():
    folder = Path(os.environ["BNQA_MIRROR"]) / "mt"

    def lines(name):
        return (folder / name).read_text(encoding="utf-8").rstrip("\n").split("\n")

    def paired(source, translation):
        return list(zip(lines(source), lines(translation), strict=True))

    return {
        "Google": paired("flores-dev.en", "flores-dev.google.bn"),
        "Microsoft": paired("flores-dev.en", "flores-dev.microsoft.bn"),
        "Tatoeba": [tuple(line.split("\t")[:2]) for line in lines("tatoeba.en-bn.tsv")],
        "NTREX": paired("ntrex.en", "ntrex.bn"),
        "BanglaNMT": paired("banglanmt-test.en", "banglanmt-test.bn"),
        "NTREX German": paired("ntrex.en", "ntrex.de"),
    }


def rejected(pairs, scorer, language="bn"):
    if scorer is None:
        return sum(bool(flags(source, text, language)) for source, text in pairs)
    from bnqa.models.scorers import default_threshold
    from bnqa.params.scorer import ScorerSpec
    from bnqa.translation.quality import assess

    spec = ScorerSpec(name=scorer)
    results = assess([source for source, _ in pairs], [text for _, text in pairs], spec, language)
    return sum(bool(result.flags) or result.score < default_threshold(spec) for result in results)


def share(count, total):
    return f"{100 * count / total:5.1f}% of {total}" if total else "none"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scorer", help="also reject what this scorer puts under its default threshold")
    parser.add_argument("--per-kind", type=int, default=300, help="faults of each kind in each set")
    parser.add_argument("--untouched", type=int, default=5000, help="most untouched pairs from each set")
    options = parser.parse_args()
    sets = read_sets()
    print("Untouched pairs rejected")
    for name, pairs in sets.items():
        pairs = random.Random(0).sample(pairs, min(options.untouched, len(pairs)))
        count = rejected(pairs, options.scorer, "de" if "German" in name else "bn")
        print(f"  {name:18} {share(count, len(pairs))}")
    for name, pairs in {"FLORES": sets["Google"] + sets["Microsoft"], "Tatoeba": sets["Tatoeba"]}.items():
        print(f"Faults planted in {name} rejected")
        caught = total = 0
        for kind, variants in plant(pairs, options.per_kind).items():
            counts = {form: rejected(found, options.scorer) for form, found in variants.items() if found}
            size = sum(map(len, variants.values()))
            detail = ", ".join(f"{form} {count}/{len(variants[form])}" for form, count in counts.items())
            print(f"  {kind:18} {share(sum(counts.values()), size):14} ({detail})")
            caught, total = caught + sum(counts.values()), total + size
        print(f"  {'all':18} {share(caught, total)}")


if __name__ == "__main__":
    main()
