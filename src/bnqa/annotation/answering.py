"""The human baseline: a person answers whole conversations, turn by turn."""

from collections import Counter, defaultdict
from pathlib import Path

from bnqa.annotation.study import Journal, Page, Text, key_of
from bnqa.errors import BnqaError
from bnqa.formats.conversations import Conversation, Turn, read_conversations
from bnqa.formats.predictions import Predictions, write_predictions

_PER_PERSON = 5  # As in the BCoQA paper.


class AnsweringTask:
    def __init__(self, split: Path, out: Path, per_person: int | None, language: str) -> None:
        conversations = [each for each in read_conversations(split, language) if each.turns]
        if repeated := [
            name for name, count in Counter(each.id for each in conversations).items() if count > 1
        ]:
            raise BnqaError(f"{split}: two conversations have the id {repeated[0]}. Give each its own.")
        # In the order of their hashes, which is random and survives a restart.
        self.conversations = {
            each.id: each for each in sorted(conversations, key=lambda each: key_of(each.id))
        }
        self.turns = {_key(each, turn): (each, turn) for each in conversations for turn in each.turns}
        self.quota = min(per_person or _PER_PERSON, len(conversations))
        self.language = language
        self.predictions = out.with_suffix(".predictions.json")
        self.journal = Journal(out, ["id", "turn_id", "question", "rater", "answer"])
        # By person, then by the conversations assigned to them, then by turn.
        self.answers: defaultdict[str, dict[str, dict[int, str]]] = defaultdict(dict)
        self.finished: dict[str, str] = {}  # Who finished each conversation first.
        for record in self.journal.earlier:
            if key_of(record["id"], record["turn_id"], record["question"]) in self.turns:
                self._note(record["rater"], record["id"], record["turn_id"], record["answer"])
        self._export()

    def page(self, person: str) -> Page:
        mine = self.answers[person]
        started = [name for name in mine if self._open_turn(person, name)]
        done = len(mine) - len(started)
        name = started[0] if started else self._assign(person)
        if name is None or (turn := self._open_turn(person, name)) is None:
            return Page("", done, done)
        conversation = self.conversations[name]
        place = conversation.turns.index(turn)
        texts = [("Story", conversation.story)]
        # Later questions build on the dataset's answers, so the history holds those, as a model's does.
        if history := [f"{earlier.question}  →  {earlier.answer}" for earlier in conversation.turns[:place]]:
            texts.append(("The conversation so far, with the answers that the asker got", "\n".join(history)))
        texts.append((f"Question {place + 1} of {len(conversation.turns)}", turn.question))
        shown = [Text(label, text, self.language) for label, text in texts]
        return Page(_key(conversation, turn), done, max(self.quota, done + 1), shown)

    def save(self, person: str, key: str, answer: str | None) -> None:
        if key not in self.turns:
            raise BnqaError("This page is out of date. Reload it.")
        if not (answer := (answer or "").strip()):
            raise BnqaError("Type an answer, or use one of the three buttons.")
        conversation, turn = self.turns[key]
        if self._open_turn(person, conversation.id) != turn:  # Answered already, and its reference seen.
            return
        asked = {"id": conversation.id, "turn_id": turn.turn_id, "question": turn.question}
        self.journal.append({**asked, "rater": person, "answer": answer})
        self._note(person, conversation.id, turn.turn_id, answer)
        if conversation.id in self.finished:
            self._export()

    def _open_turn(self, person: str, name: str) -> Turn | None:
        given = self.answers[person].get(name, {})
        return next((turn for turn in self.conversations[name].turns if turn.turn_id not in given), None)

    def _assign(self, person: str) -> str | None:
        """One that nobody has, or else one that somebody left unfinished."""
        left = [name for name in self.conversations if name not in self.finished]
        if not left or len(self.answers[person]) >= self.quota:
            return None
        takers = Counter(name for theirs in self.answers.values() for name in theirs)
        name = min(left, key=takers.__getitem__)
        self.answers[person][name] = {}
        return name

    def _note(self, person: str, name: str, turn_id: int, answer: str) -> None:
        self.answers[person].setdefault(name, {})[turn_id] = answer
        if self._open_turn(person, name) is None:
            self.finished.setdefault(name, person)

    def _export(self) -> None:
        """Only finished conversations, since a turn that was never reached would score as a wrong answer."""
        predictions: Predictions = {
            (name, turn_id): answer
            for name, person in self.finished.items()
            for turn_id, answer in self.answers[person][name].items()
        }
        if predictions:
            write_predictions(self.predictions, predictions)


def _key(conversation: Conversation, turn: Turn) -> str:
    return key_of(conversation.id, turn.turn_id, turn.question)
