"""Does fine-tuning raise flan-t5-small's F1 on held-out English conversations? About 5 core-minutes."""

import tempfile
from dataclasses import replace
from pathlib import Path

from english_turns import english_conversations

from bnqa.conversations.baselines.inputs import turn_examples
from bnqa.conversations.scoring import compare, score_turns, summarize
from bnqa.models.training import fine_tune, predict, prepare
from bnqa.params.baselines import TrainSpec

SPEC = TrainSpec(
    model="flan-t5-small", epochs=1, max_steps=40, batch_size=4, learning_rate=2e-4, max_answer_tokens=32
)
HELD_OUT_STORIES = 180

conversations = english_conversations()
held_out, training = conversations[:HELD_OUT_STORIES], conversations[HELD_OUT_STORIES:]
examples = list(turn_examples(training, "en").values())
# The last turn of each story, since the first that the file has of it lacks the turns before.
gold = [replace(conversation, turns=conversation.turns[-1:]) for conversation in held_out]
asked = turn_examples(held_out, "en")
prompts = {key: asked[key].prompt for key in ((story.id, story.turns[0].turn_id) for story in gold)}


def scores(name, folder):
    answers = [prediction.answer for prediction in predict(folder, list(prompts.values()), SPEC, "en")]
    scored = score_turns(gold, dict(zip(prompts, answers, strict=True)), "en", "bnqa", name)
    print(name, {key: value for key, value in summarize(scored).items() if key != "by_type"}, flush=True)
    return scored


with tempfile.TemporaryDirectory() as untrained:
    for part in prepare(SPEC, examples, "en", seed=1):
        part.save_pretrained(untrained)
    before = scores("before", Path(untrained))
after = scores("after", fine_tune(SPEC, examples, [], "en", seed=1))
print("rise", compare(after, before))
