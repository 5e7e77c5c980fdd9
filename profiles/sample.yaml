# The model-written sample in data/sample, with small open models. Needs no token and no data.

collect:
  passages:
    sample: {path: data/sample/passages.jsonl}

questions:
  sources:
    sample: {path: data/sample/questions.jsonl}

read:
  readers:
    keyword: {baseline: keyword}
    smollm2:
      chat: {model: HuggingFaceTB/SmolLM2-135M-Instruct}
      key_value: words
      documents: [20]
      positions: [1, 10, 20]
      questions: 16
      max_tokens: 16

recordings:
  careful: {source: data/sample/translations/segments.en, translation: data/sample/translations/careful.bn}
  hasty: {source: data/sample/translations/segments.en, translation: data/sample/translations/hasty.bn}

compare:
  test_sets:
    sample: {path: data/sample/translations, source: test.en, reference: test.bn}
  systems:
    careful: {name: recorded, model: data/recordings/careful.parquet}
    hasty: {name: recorded, model: data/recordings/hasty.parquet}

conversations:
  sources:
    coqa-train: {path: data/sample/coqa-train.json, role: train}
    coqa-dev: {path: data/sample/coqa-dev.json, role: dev}
    quac-train: {path: data/sample/quac-train.json, role: train}
    quac-dev: {path: data/sample/quac-dev.json, role: dev}

translate:
  system: {name: recorded, model: data/recordings/hasty.parquet}

repair:
  systems:
    careful: {name: recorded, model: data/recordings/careful.parquet}

calibrate:
  ratings:
    sample: {path: data/sample/ratings.csv}
  target: 0.75 # These ratings hold every planted fault, so the usual 0.85 is out of reach.
  sample_size: 60

baselines:
  models:
    # It has never seen Bangla and trains for under a minute, so its score shows only that the path works.
    small:
      model: flan-t5-small
      new_tokens: 600
      max_steps: 18
      batch_size: 4
      max_tokens: 160
      max_answer_tokens: 16
      optimizer: adamw
      learning_rate: 0.0006
      validation_turns: 8
