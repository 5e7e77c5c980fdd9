"""The rating task: who rates which translation next."""

from collections import Counter, defaultdict
from pathlib import Path

from bnqa.annotation.study import Journal, Page, Text, key_of
from bnqa.errors import BnqaError
from bnqa.formats.pairs import PAIR, read_pairs

_SECOND_OPINION_EVERY = 5  # Without segments rated twice, agreement between raters is unknown.


class RatingTask:
    def __init__(self, sample: Path, out: Path, per_person: int | None, language: str) -> None:
        rows = read_pairs(sample).drop(columns="fixed")
        rows = rows.assign(weight=rows.groupby(PAIR)["weight"].transform("sum")).drop_duplicates(PAIR)
        self.segments = {key_of(row["source"], row["translation"]): row for row in rows.to_dict("records")}
        self.quota = min(per_person or len(self.segments), len(self.segments))
        self.language = language
        self.journal = Journal(out, [*PAIR, "rater", "rating"])
        self.rated: defaultdict[str, set[str]] = defaultdict(set)
        self.showing: dict[str, str] = {}
        for record in self.journal.earlier:
            if (key := key_of(record["source"], record["translation"])) in self.segments:
                self.rated[record["rater"]].add(key)

    def page(self, person: str) -> Page:
        done = len(self.rated[person])
        if done >= self.quota:
            self.showing.pop(person, None)
            return Page("", self.quota, self.quota)
        if person not in self.showing or self.showing[person] in self.rated[person]:
            self.showing[person] = self._next(person)
        segment = self.segments[self.showing[person]]
        texts = [
            Text("Source", segment["source"], "en"),
            Text("Translation", segment["translation"], self.language),
        ]
        return Page(self.showing[person], done, self.quota, texts)

    def save(self, person: str, key: str, rating: float | None) -> None:
        if key not in self.segments:
            raise BnqaError("This page is out of date. Reload it.")
        if not isinstance(rating, int | float) or not 0 <= rating <= 100:
            raise BnqaError("Give a rating from 0 to 100.")
        if key not in self.rated[person]:
            self.journal.append({**self.segments[key], "rater": person, "rating": rating})
            self.rated[person].add(key)

    def _next(self, person: str) -> str:
        """The first segment with the fewest raters, counting those who have it open."""
        mine = self.rated[person]
        raters = Counter(key for keys in self.rated.values() for key in keys)
        raters.update(key for other, key in self.showing.items() if key not in self.rated[other])
        wanted = 1 if (len(mine) + 1) % _SECOND_OPINION_EVERY == 0 else 0
        left = (key for key in self.segments if key not in mine)
        return min(left, key=lambda key: (raters[key] != wanted, raters[key]))
