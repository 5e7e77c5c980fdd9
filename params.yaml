# Edit freely. `bnqa use PROFILE` writes this file afresh from the defaults and one of profiles/.

# The profile that this file was written from.
profile: sample

# The language of the benchmark, and the one translated into.
language: bn

seed: 1

# A Ray cluster: HOST:6379 from its nodes, or ray://HOST:10001. Changing it reruns nothing.
cluster: null

# [main] gives a branch its stages, and [] leaves them out.
branches:
  long_context: [main]
  comparison: [main]
  conversations: [main]

# Published files, as KEY: {name, url, sha256}. Each arrives at data/downloads/NAME.
downloads: {}

collect:
  # Files and folders, as KEY: {path, credit, licence, topic, url}.
  passages:
    sample: {path: data/sample/passages.jsonl}
  # MediaWiki sites, as KEY: {api, enabled, categories, depth, titles, max_articles, licence}.
  wikis: {}

curate:
  # Articles are cut at sentence ends into even passages of about this many words.
  words: 175
  min_words: 40
  max_words: 250
  # A passage is dropped if it shares this much of its three-word runs (Jaccard) with an earlier one.
  near_duplicate: 0.7

questions:
  # Question files, as KEY: {path, credit, licence, as_is}.
  sources:
    sample: {path: data/sample/questions.jsonl}
  # Chat models that write questions about the curated passages, as KEY: {chat, passages}.
  generators: {}

build:
  # Documents in an instance, the gold included.
  documents: 30
  # An instance's longest document is at most this many times its shortest, where the passages allow.
  length_spread: 1.6
  # Show titles. A question often names its gold's title, so leaving them out makes a harder benchmark.
  titles: true
  dense:
    # Choose half of the distractors by dense retrieval. Off, no model is loaded.
    enabled: false
    # Any sentence-transformers model, by hub id or folder.
    model: sentence-transformers/LaBSE
    # auto is float32 on a CPU and float16 on CUDA.
    precision: auto
    # How much of a passage's beginning stands for its topic.
    max_tokens: 128
    # How many of BM25's best passages are embedded for a question.
    shortlist: 60
    # How many instances the audit tries dense retrieval on.
    audited: 100

read:
  # Who reads the benchmark, as KEY: {baseline: keyword} or KEY: {chat: {preset, model, base_url}}.
  readers:
    keyword: {baseline: keyword}
    smollm2:
      chat: {model: HuggingFaceTB/SmolLM2-135M-Instruct}
      key_value: words
      documents: [20]
      positions: [1, 10, 20]
      questions: 16
      max_tokens: 16

# Translations made elsewhere, as KEY: {source, translation}, kept as data/recordings/KEY.parquet.
recordings:
  careful: {source: data/sample/translations/segments.en, translation: data/sample/translations/careful.bn}
  hasty: {source: data/sample/translations/segments.en, translation: data/sample/translations/hasty.bn}

compare:
  # As KEY: {path, layout}, or KEY: {path, source, reference}.
  test_sets:
    sample: {path: data/sample/translations, source: test.en, reference: test.bn}
  # As KEY: {name, model, ...}. Each translates every test set.
  systems:
    careful: {name: recorded, model: data/recordings/careful.parquet}
    hasty: {name: recorded, model: data/recordings/hasty.parquet}
  # The key of a test set that is not scored, but picks each chat model's prompt style.
  prompt_trial: null
  scoring:
    # Any of bleu, chrf (chrF++), comet, cometkiwi, cometkiwi_xl and bleurt.
    metrics: [bleu, chrf]
    # A hub id or folder in place of a metric's own model, as METRIC: MODEL.
    models: {}
    # For the learned metrics. auto is float32 on a CPU and float16 on CUDA.
    precision: auto
    # The test that names the better system: bootstrap or t-test. Both are reported.
    test: bootstrap
    # The level of significance, after Holm's correction for the number of pairs.
    alpha: 0.05
    resamples: 1000
    # For each pair of systems, list this many of the segments where they differ most.
    examples: 10

conversations:
  # Files to translate, as KEY: {path, role, limit, dataset, credit, licence}.
  sources:
    coqa-train: {path: data/sample/coqa-train.json, role: train}
    coqa-dev: {path: data/sample/coqa-dev.json, role: dev}
    quac-train: {path: data/sample/quac-train.json, role: train}
    quac-dev: {path: data/sample/quac-dev.json, role: dev}
  # The share of a mixed source's stories that is kept from training.
  held_out_share: 0.2
  # The share of held-out stories that is the test split. The rest is validation.
  test_share: 0.5
  # A chat model that turns QuAC's spans into short answers, as {base_url, model}. null keeps spans.
  rewriter: null

translate:
  system:
    # A preset, such as banglat5, indictrans2-1b, nllb-600m, chat or recorded. docs/models.md lists all.
    name: recorded
    # Another Hugging Face id or a folder of the same family. For recorded, the file.
    model: data/recordings/hasty.parquet
    beams: 5
    # The fast engine drops a beam whose log probability is this far behind. null is plain beam search.
    beam_margin: 0.7
    # auto is int8 on a CPU and half precision on CUDA.
    precision: auto
    # transformers is the reference, and far slower.
    engine: fast
    # For a chat model: where it is.
    chat: {}
    # For a chat model: how it is asked.
    prompt: plain

estimate:
  scorer:
    # aligned is ours, labse the plain cosine; cometkiwi is gated and wants a GPU.
    name: aligned
    # Another hub id or folder in place of the scorer's own model.
    model: null
    # For aligned: a file from `bnqa train-scorer` in place of the shipped weights.
    weights: null
    # auto is the fastest that the hardware has.
    precision: auto
  # Flag the faults that no score can overrule, and match answers against their evidence.
  checks: true

repair:
  enabled: true
  # Try other candidates for a score under this, as for any flag. default is the scorer's own threshold.
  below: default
  # The test split's own, so that it stays the same when `below` follows the threshold.
  test_below: default
  # How many more candidates the first system gives.
  alternatives: 4
  # As a last resort, have the first system translate a sentence clause by clause.
  by_clause: true
  # Other translators that each give a candidate, as KEY: {name, model}.
  systems:
    careful: {name: recorded, model: data/recordings/careful.parquet}

calibrate:
  # Ratings from 0 to 100, as KEY: {path, language}.
  ratings:
    sample: {path: data/sample/ratings.csv}
  # The share of kept segments that must be rated above 70, for `filter.threshold: calibrated`.
  target: 0.75
  # How many segments to draw for rating, into data/calibration/sample.csv.
  sample_size: 60
  # They come from a random pool of this many, which is all that the second scorer has to score.
  pool_size: 20000
  # Strata follow its agreement with `estimate.scorer`. null is LaBSE's cosine, or aligned beside labse.
  second_scorer: null

filter:
  # From 0 to 1, or default (the scorer's own), or calibrated (fitted to the ratings).
  threshold: default
  # prefix keeps the turns before the first failure; conversation drops all for any, as in the paper.
  policy: prefix
  # Fail an answer whose evidence holds it in English but not in translation.
  require_evidence_match: false
  # The test split's own, so that models trained at different thresholds face the same test.
  test_threshold: default
  test_policy: prefix
  test_require_evidence_match: false

baselines:
  # Models to fine-tune, as KEY: {model, ...}.
  models:
    small: {model: flan-t5-small, max_steps: 18, learning_rate: 0.0006, optimizer: adamw, batch_size: 4, max_tokens: 160, max_answer_tokens: 16, new_tokens: 600, validation_turns: 8}
  # Chat models to ask without training, as KEY: {preset} or KEY: {base_url, model}.
  zero_shot: {}
  # Answers made elsewhere, such as people's from `bnqa annotate`, as KEY: {path}.
  answers: {}
  # How answers are scored. coqa and bcoqa are only for comparing with published figures.
  rules: bnqa

track:
  # The MLflow experiment. MLFLOW_TRACKING_URI selects a server in place of mlflow.db.
  experiment: bnqa
