# A stage with `foreach` runs once for each entry of that key in params.yaml, so an empty key leaves it out.
# `make stage-deps` writes the src/ dependencies from what each stage imports.
stages:
  # Published files

  download:
    foreach: ${downloads}
    do:
      cmd: scripts/stage download ${key}
      deps: [
        src/bnqa/__init__.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
        src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/download.py,
        src/bnqa/stages/paths.py, src/bnqa/text,
      ]
      params: ["downloads.${key}"]
      outs: ["data/downloads/${item.name}"]

  # Long context

  collect:
    foreach: ${collect.passages}
    do:
      cmd: scripts/stage collect ${key}
      deps: [
        "${item.path}",
        src/bnqa/__init__.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
        src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/collect.py,
        src/bnqa/stages/paths.py, src/bnqa/text,
      ]
      params: ["collect.passages.${key}"]
      outs: ["data/long_context/raw/${key}.parquet"]

  crawl:
    foreach: ${collect.wikis}
    do:
      cmd: scripts/stage crawl ${key}
      deps: [
        src/bnqa/__init__.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
        src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/crawl.py,
        src/bnqa/stages/paths.py, src/bnqa/text,
      ]
      params: ["collect.wikis.${key}"]
      outs: ["data/long_context/raw/${key}.parquet"]

  curate:
    foreach: ${branches.long_context}
    do:
      cmd: scripts/stage curate
      deps: [
        data/long_context/raw, expectations/passages.json,
        src/bnqa/__init__.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
        src/bnqa/long_context/boilerplate.py, src/bnqa/long_context/clean.py, src/bnqa/long_context/curate.py,
        src/bnqa/long_context/cut.py, src/bnqa/long_context/duplicates.py, src/bnqa/long_context/glosses.py,
        src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/curate.py,
        src/bnqa/stages/paths.py, src/bnqa/text, src/bnqa/validation,
      ]
      params: [language, collect, curate]
      outs: [data/long_context/passages.parquet, data/long_context/rejected_passages.parquet]
      metrics:
        - metrics/curate.json: {cache: false}

  questions:
    foreach: ${questions.sources}
    do:
      cmd: scripts/stage questions ${key}
      deps: [
        "${item.path}",
        src/bnqa/__init__.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
        src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/paths.py,
        src/bnqa/stages/questions.py, src/bnqa/text,
      ]
      params: ["questions.sources.${key}"]
      outs: ["data/long_context/questions/${key}.jsonl"]

  generate:
    foreach: ${questions.generators}
    do:
      cmd: scripts/stage generate ${key}
      deps: [
        data/long_context/passages.parquet,
        src/bnqa/__init__.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
        src/bnqa/long_context/boilerplate.py, src/bnqa/long_context/clean.py, src/bnqa/long_context/cut.py,
        src/bnqa/long_context/generate.py, src/bnqa/long_context/glosses.py, src/bnqa/long_context/gold.py,
        src/bnqa/long_context/grid.py, src/bnqa/long_context/prompts.py, src/bnqa/long_context/questions.py,
        src/bnqa/long_context/standalone.py, src/bnqa/models/cache.py, src/bnqa/models/cache_file.py,
        src/bnqa/models/cache_salvage.py, src/bnqa/models/chat, src/bnqa/models/hardware.py, src/bnqa/models/hub.py,
        src/bnqa/models/made_once.py, src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/generate.py,
        src/bnqa/stages/paths.py, src/bnqa/text,
      ]
      params: [language, seed, curate, "questions.generators.${key}"]
      outs: ["data/long_context/questions/${key}.jsonl", "data/long_context/rejected_generated/${key}.jsonl"]
      metrics:
        - metrics/generate/${key}.json: {cache: false}

  build:
    foreach: ${branches.long_context}
    do:
      cmd: scripts/stage build
      deps: [
        data/long_context/passages.parquet, data/long_context/questions, expectations/benchmark.json,
        src/bnqa/__init__.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
        src/bnqa/long_context/as_is.py, src/bnqa/long_context/audit.py, src/bnqa/long_context/bm25.py,
        src/bnqa/long_context/boilerplate.py, src/bnqa/long_context/build.py, src/bnqa/long_context/clean.py,
        src/bnqa/long_context/curate.py, src/bnqa/long_context/cut.py, src/bnqa/long_context/distractors.py,
        src/bnqa/long_context/duplicates.py, src/bnqa/long_context/excerpts.py, src/bnqa/long_context/glosses.py,
        src/bnqa/long_context/gold.py, src/bnqa/long_context/leaks.py, src/bnqa/long_context/questions.py,
        src/bnqa/long_context/standalone.py, src/bnqa/models/cache.py, src/bnqa/models/cache_file.py,
        src/bnqa/models/cache_salvage.py, src/bnqa/models/embeddings.py, src/bnqa/models/hardware.py,
        src/bnqa/models/hub.py, src/bnqa/models/made_once.py, src/bnqa/parallel.py, src/bnqa/params,
        src/bnqa/progress.py, src/bnqa/records.py, src/bnqa/release/benchmark_card.py, src/bnqa/release/licences.py,
        src/bnqa/release/loadable.py, src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py,
        src/bnqa/stages/build.py, src/bnqa/stages/paths.py, src/bnqa/stats.py, src/bnqa/text, src/bnqa/validation,
      ]
      params: [language, seed, collect, curate, questions, build]
      outs:
        - data/long_context/benchmark.jsonl
        - data/long_context/benchmark.parquet
        - data/long_context/README.md
        - data/long_context/rejected_questions.jsonl
      metrics:
        - metrics/build.json: {cache: false}
        - metrics/audit.json: {cache: false}

  read:
    foreach: ${read.readers}
    do:
      cmd: scripts/stage read ${key}
      deps: [
        data/long_context/benchmark.jsonl,
        src/bnqa/__init__.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
        src/bnqa/long_context/grid.py, src/bnqa/long_context/key_value.py, src/bnqa/long_context/keyword_reader.py,
        src/bnqa/long_context/prompts.py, src/bnqa/long_context/reading.py, src/bnqa/models/cache.py,
        src/bnqa/models/cache_file.py, src/bnqa/models/cache_salvage.py, src/bnqa/models/chat,
        src/bnqa/models/hardware.py, src/bnqa/models/hub.py, src/bnqa/models/made_once.py, src/bnqa/parallel.py,
        src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py, src/bnqa/scaffold/installation.py,
        src/bnqa/stages/__main__.py, src/bnqa/stages/paths.py, src/bnqa/stages/read.py, src/bnqa/text,
      ]
      params: [seed, "read.readers.${key}"]
      outs: ["data/long_context/answers/${key}.parquet"]

  positions:
    foreach: ${read.readers}
    do:
      cmd: scripts/stage positions ${key}
      deps: [
        "data/long_context/answers/${key}.parquet",
        src/bnqa/__init__.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
        src/bnqa/long_context/grid.py, src/bnqa/long_context/position_views.py, src/bnqa/long_context/positions.py,
        src/bnqa/long_context/prompts.py, src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py,
        src/bnqa/records.py, src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/paths.py,
        src/bnqa/stages/positions.py, src/bnqa/stats.py, src/bnqa/text,
      ]
      params: ["read.readers.${key}"]
      outs: ["data/long_context/positions/${key}.json"]
      metrics:
        - metrics/positions/${key}.json: {cache: false}
      plots:
        - metrics/plots/positions-${key}.csv:
            cache: false
            template: scripts/curves.json
            title: Score by gold position, ${key}
            x_label: Position of the gold document
            y_label: Score (%)

  # System comparison

  recording:
    foreach: ${recordings}
    do:
      cmd: scripts/stage recording ${key}
      deps: [
        "${item.source}", "${item.translation}",
        src/bnqa/__init__.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
        src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/paths.py,
        src/bnqa/stages/recording.py, src/bnqa/text,
      ]
      outs: ["data/recordings/${key}.parquet"]

  test_set:
    foreach: ${compare.test_sets}
    do:
      cmd: scripts/stage test_set ${key}
      deps: [
        "${item.path}",
        src/bnqa/__init__.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
        src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/paths.py,
        src/bnqa/stages/test_set.py, src/bnqa/text,
      ]
      params: [language, "compare.test_sets.${key}"]
      outs: ["data/comparison/test_sets/${key}.parquet"]

  translate_tests:
    foreach: ${compare.systems}
    do:
      cmd: scripts/stage translate_tests ${key}
      deps: [
        data/comparison/test_sets, data/recordings, expectations/translations.json,
        src/bnqa/__init__.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
        src/bnqa/models/batches.py, src/bnqa/models/cache.py, src/bnqa/models/cache_file.py,
        src/bnqa/models/cache_salvage.py, src/bnqa/models/chat, src/bnqa/models/cluster.py, src/bnqa/models/hardware.py,
        src/bnqa/models/hub.py, src/bnqa/models/made_once.py, src/bnqa/models/metrics, src/bnqa/models/networks,
        src/bnqa/models/probe.py, src/bnqa/models/tokenizing.py, src/bnqa/models/translators,
        src/bnqa/models/workers.py, src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/paths.py,
        src/bnqa/stages/translate_tests.py, src/bnqa/stats.py, src/bnqa/text, src/bnqa/translation/comparison.py,
        src/bnqa/translation/metrics.py, src/bnqa/translation/prompt_trial.py, src/bnqa/translation/significance.py,
        src/bnqa/validation,
      ]
      params: [language, seed, compare.test_sets, compare.prompt_trial, "compare.systems.${key}"]
      outs: ["data/comparison/outputs/${key}"]

  compare:
    foreach: ${branches.comparison}
    do:
      cmd: scripts/stage compare
      deps: [
        data/comparison/test_sets, data/comparison/outputs,
        src/bnqa/__init__.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
        src/bnqa/models/batches.py, src/bnqa/models/cache.py, src/bnqa/models/cache_file.py,
        src/bnqa/models/cache_salvage.py, src/bnqa/models/cluster.py, src/bnqa/models/hardware.py,
        src/bnqa/models/hub.py, src/bnqa/models/made_once.py, src/bnqa/models/metrics, src/bnqa/models/networks,
        src/bnqa/models/probe.py, src/bnqa/models/tokenizing.py, src/bnqa/models/workers.py, src/bnqa/parallel.py,
        src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py, src/bnqa/scaffold/installation.py,
        src/bnqa/stages/__main__.py, src/bnqa/stages/compare.py, src/bnqa/stages/paths.py, src/bnqa/stats.py,
        src/bnqa/text, src/bnqa/translation/comparison.py, src/bnqa/translation/metrics.py,
        src/bnqa/translation/significance.py, src/bnqa/translation/tables.py,
      ]
      params: [language, seed, compare]
      outs: [data/comparison/results]
      metrics:
        - metrics/comparison.json: {cache: false}

  # Conversations

  import:
    foreach: ${conversations.sources}
    do:
      cmd: scripts/stage import_conversations ${key}
      deps: [
        "${item.path}",
        src/bnqa/__init__.py, src/bnqa/conversations/parts.py, src/bnqa/conversations/sources.py,
        src/bnqa/conversations/splits.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
        src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/import_conversations.py,
        src/bnqa/stages/paths.py, src/bnqa/text,
      ]
      outs: ["data/conversations/imported/${key}.parquet"]

  segment:
    foreach: ${branches.conversations}
    do:
      cmd: scripts/stage segment
      deps: [
        data/conversations/imported,
        src/bnqa/__init__.py, src/bnqa/conversations/parts.py, src/bnqa/conversations/rewrite.py,
        src/bnqa/conversations/segments.py, src/bnqa/conversations/sources.py, src/bnqa/conversations/splits.py,
        src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py, src/bnqa/models/cache.py,
        src/bnqa/models/cache_file.py, src/bnqa/models/cache_salvage.py, src/bnqa/models/chat,
        src/bnqa/models/hardware.py, src/bnqa/models/hub.py, src/bnqa/models/made_once.py, src/bnqa/parallel.py,
        src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py, src/bnqa/scaffold/installation.py,
        src/bnqa/stages/__main__.py, src/bnqa/stages/paths.py, src/bnqa/stages/segment.py, src/bnqa/text,
      ]
      params: [conversations]
      outs: [data/conversations/segments.parquet, data/conversations/roster.parquet]

  translate:
    foreach: ${branches.conversations}
    do:
      cmd: scripts/stage translate
      deps: [
        data/conversations/segments.parquet, data/recordings, expectations/translations.json,
        src/bnqa/__init__.py, src/bnqa/conversations/method.py, src/bnqa/conversations/parts.py,
        src/bnqa/conversations/segments.py, src/bnqa/conversations/translation.py, src/bnqa/errors.py,
        src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py, src/bnqa/models/batches.py, src/bnqa/models/cache.py,
        src/bnqa/models/cache_file.py, src/bnqa/models/cache_salvage.py, src/bnqa/models/chat,
        src/bnqa/models/cluster.py, src/bnqa/models/hardware.py, src/bnqa/models/hub.py, src/bnqa/models/made_once.py,
        src/bnqa/models/metrics, src/bnqa/models/networks, src/bnqa/models/probe.py, src/bnqa/models/scorers,
        src/bnqa/models/tokenizing.py, src/bnqa/models/translators, src/bnqa/models/workers.py, src/bnqa/parallel.py,
        src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py, src/bnqa/scaffold/installation.py,
        src/bnqa/stages/__main__.py, src/bnqa/stages/paths.py, src/bnqa/stages/translate.py, src/bnqa/text,
        src/bnqa/translation/amounts.py, src/bnqa/translation/checks.py, src/bnqa/translation/completeness.py,
        src/bnqa/translation/evidence.py, src/bnqa/translation/pair.py, src/bnqa/translation/quality.py,
        src/bnqa/translation/repair.py, src/bnqa/translation/scripts.py, src/bnqa/validation,
      ]
      params: [language, translate]
      outs: [data/conversations/translations.parquet]

  estimate:
    foreach: ${branches.conversations}
    do:
      cmd: scripts/stage estimate
      deps: [
        data/conversations/translations.parquet, expectations/scores.json,
        src/bnqa/__init__.py, src/bnqa/conversations/method.py, src/bnqa/conversations/parts.py,
        src/bnqa/conversations/segments.py, src/bnqa/conversations/translation.py, src/bnqa/errors.py,
        src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py, src/bnqa/models/batches.py, src/bnqa/models/cache.py,
        src/bnqa/models/cache_file.py, src/bnqa/models/cache_salvage.py, src/bnqa/models/chat,
        src/bnqa/models/cluster.py, src/bnqa/models/hardware.py, src/bnqa/models/hub.py, src/bnqa/models/made_once.py,
        src/bnqa/models/metrics, src/bnqa/models/networks, src/bnqa/models/probe.py, src/bnqa/models/scorers,
        src/bnqa/models/tokenizing.py, src/bnqa/models/translators, src/bnqa/models/workers.py, src/bnqa/parallel.py,
        src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py, src/bnqa/scaffold/installation.py,
        src/bnqa/stages/__main__.py, src/bnqa/stages/estimate.py, src/bnqa/stages/paths.py, src/bnqa/text,
        src/bnqa/translation/amounts.py, src/bnqa/translation/checks.py, src/bnqa/translation/completeness.py,
        src/bnqa/translation/evidence.py, src/bnqa/translation/pair.py, src/bnqa/translation/quality.py,
        src/bnqa/translation/repair.py, src/bnqa/translation/scripts.py, src/bnqa/validation,
      ]
      params: [language, estimate]
      outs: [data/conversations/scores.parquet]

  repair:
    foreach: ${branches.conversations}
    do:
      cmd: scripts/stage repair
      deps: [
        data/conversations/scores.parquet, data/conversations/roster.parquet, data/recordings, expectations/scores.json,
        src/bnqa/__init__.py, src/bnqa/conversations/assemble.py, src/bnqa/conversations/filter.py,
        src/bnqa/conversations/method.py, src/bnqa/conversations/parts.py, src/bnqa/conversations/policies.py,
        src/bnqa/conversations/segments.py, src/bnqa/conversations/splits.py, src/bnqa/conversations/summary.py,
        src/bnqa/conversations/translation.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats,
        src/bnqa/limits.py, src/bnqa/models/batches.py, src/bnqa/models/cache.py, src/bnqa/models/cache_file.py,
        src/bnqa/models/cache_salvage.py, src/bnqa/models/chat, src/bnqa/models/cluster.py, src/bnqa/models/hardware.py,
        src/bnqa/models/hub.py, src/bnqa/models/made_once.py, src/bnqa/models/metrics, src/bnqa/models/networks,
        src/bnqa/models/probe.py, src/bnqa/models/scorers, src/bnqa/models/tokenizing.py, src/bnqa/models/translators,
        src/bnqa/models/workers.py, src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/paths.py,
        src/bnqa/stages/repair.py, src/bnqa/stats.py, src/bnqa/text, src/bnqa/translation/amounts.py,
        src/bnqa/translation/calibration, src/bnqa/translation/checks.py, src/bnqa/translation/completeness.py,
        src/bnqa/translation/evidence.py, src/bnqa/translation/pair.py, src/bnqa/translation/quality.py,
        src/bnqa/translation/repair.py, src/bnqa/translation/scripts.py, src/bnqa/validation,
      ]
      params: [language, conversations.rewriter, translate, estimate, repair]
      outs:
        - data/conversations/repaired.parquet
        - data/conversations/method.json
        - data/conversations/unfiltered_train.jsonl
      metrics:
        - metrics/repair.json: {cache: false}

  ratings:
    foreach: ${calibrate.ratings}
    do:
      cmd: scripts/stage ratings ${key}
      deps: [
        "${item.path}",
        src/bnqa/__init__.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
        src/bnqa/models/batches.py, src/bnqa/models/cache.py, src/bnqa/models/cache_file.py,
        src/bnqa/models/cache_salvage.py, src/bnqa/models/chat, src/bnqa/models/cluster.py, src/bnqa/models/hardware.py,
        src/bnqa/models/hub.py, src/bnqa/models/made_once.py, src/bnqa/models/metrics, src/bnqa/models/networks,
        src/bnqa/models/probe.py, src/bnqa/models/scorers, src/bnqa/models/tokenizing.py, src/bnqa/models/translators,
        src/bnqa/models/workers.py, src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/paths.py,
        src/bnqa/stages/ratings.py, src/bnqa/stats.py, src/bnqa/text, src/bnqa/translation/amounts.py,
        src/bnqa/translation/calibration, src/bnqa/translation/checks.py, src/bnqa/translation/completeness.py,
        src/bnqa/translation/evidence.py, src/bnqa/translation/pair.py, src/bnqa/translation/quality.py,
        src/bnqa/translation/repair.py, src/bnqa/translation/scripts.py,
      ]
      params: [language, "calibrate.ratings.${key}"]
      outs: ["data/ratings/${key}.parquet"]

  calibrate:
    foreach: ${branches.conversations}
    do:
      cmd: scripts/stage calibrate
      deps: [
        data/conversations/repaired.parquet, data/ratings,
        src/bnqa/__init__.py, src/bnqa/conversations/parts.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats,
        src/bnqa/limits.py, src/bnqa/models/batches.py, src/bnqa/models/cache.py, src/bnqa/models/cache_file.py,
        src/bnqa/models/cache_salvage.py, src/bnqa/models/chat, src/bnqa/models/cluster.py, src/bnqa/models/hardware.py,
        src/bnqa/models/hub.py, src/bnqa/models/made_once.py, src/bnqa/models/metrics, src/bnqa/models/networks,
        src/bnqa/models/probe.py, src/bnqa/models/scorers, src/bnqa/models/tokenizing.py, src/bnqa/models/translators,
        src/bnqa/models/workers.py, src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/calibrate.py,
        src/bnqa/stages/paths.py, src/bnqa/stats.py, src/bnqa/text, src/bnqa/translation/amounts.py,
        src/bnqa/translation/calibration, src/bnqa/translation/checks.py, src/bnqa/translation/completeness.py,
        src/bnqa/translation/evidence.py, src/bnqa/translation/pair.py, src/bnqa/translation/quality.py,
        src/bnqa/translation/repair.py, src/bnqa/translation/scripts.py,
      ]
      params: [language, seed, estimate, calibrate]
      outs: [data/calibration/report.json, data/calibration/report.md, {data/calibration/drawn.csv: {persist: true}}]
      metrics:
        - metrics/calibration.json: {cache: false}

  filter:
    foreach: ${branches.conversations}
    do:
      cmd: scripts/stage filter
      deps: [
        data/conversations/repaired.parquet, data/conversations/roster.parquet, data/conversations/method.json,
        metrics/calibration.json, expectations/splits.json,
        src/bnqa/__init__.py, src/bnqa/conversations/assemble.py, src/bnqa/conversations/filter.py,
        src/bnqa/conversations/method.py, src/bnqa/conversations/parts.py, src/bnqa/conversations/policies.py,
        src/bnqa/conversations/segments.py, src/bnqa/conversations/splits.py, src/bnqa/conversations/summary.py,
        src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py, src/bnqa/models/batches.py,
        src/bnqa/models/cache.py, src/bnqa/models/cache_file.py, src/bnqa/models/cache_salvage.py, src/bnqa/models/chat,
        src/bnqa/models/cluster.py, src/bnqa/models/hardware.py, src/bnqa/models/hub.py, src/bnqa/models/made_once.py,
        src/bnqa/models/metrics, src/bnqa/models/networks, src/bnqa/models/probe.py, src/bnqa/models/scorers,
        src/bnqa/models/tokenizing.py, src/bnqa/models/translators, src/bnqa/models/workers.py, src/bnqa/parallel.py,
        src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py, src/bnqa/release/card.py,
        src/bnqa/release/licences.py, src/bnqa/release/loadable.py, src/bnqa/scaffold/installation.py,
        src/bnqa/stages/__main__.py, src/bnqa/stages/filter.py, src/bnqa/stages/paths.py, src/bnqa/stats.py,
        src/bnqa/text, src/bnqa/translation/amounts.py, src/bnqa/translation/calibration,
        src/bnqa/translation/checks.py, src/bnqa/translation/completeness.py, src/bnqa/translation/evidence.py,
        src/bnqa/translation/pair.py, src/bnqa/translation/quality.py, src/bnqa/translation/repair.py,
        src/bnqa/translation/scripts.py, src/bnqa/validation,
      ]
      params: [language, conversations.sources, filter]
      outs:
        - data/splits/train.jsonl
        - data/splits/validation.jsonl
        - data/splits/test.jsonl
        - data/splits/train.parquet
        - data/splits/validation.parquet
        - data/splits/test.parquet
        - data/splits/README.md
        - data/conversations/rejects.parquet
      metrics:
        - metrics/filter.json: {cache: false}
      plots:
        - metrics/plots/threshold_sweep.csv:
            cache: false
            template: scripts/curves.json
            title: Data kept by threshold
            x_label: Threshold
            y_label: Training and validation turns kept (%)

  # Baselines

  train:
    foreach: ${baselines.models}
    do:
      cmd: scripts/stage train ${key}
      deps: [
        data/splits/train.jsonl, data/splits/validation.jsonl, data/conversations/unfiltered_train.jsonl,
        src/bnqa/__init__.py, src/bnqa/conversations/baselines, src/bnqa/conversations/scoring, src/bnqa/errors.py,
        src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py, src/bnqa/long_context/grid.py,
        src/bnqa/long_context/keyword_reader.py, src/bnqa/long_context/prompts.py, src/bnqa/models/cache.py,
        src/bnqa/models/cache_file.py, src/bnqa/models/cache_salvage.py, src/bnqa/models/chat,
        src/bnqa/models/hardware.py, src/bnqa/models/hub.py, src/bnqa/models/made_once.py, src/bnqa/models/training,
        src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/paths.py,
        src/bnqa/stages/train.py, src/bnqa/stats.py, src/bnqa/text,
      ]
      params: [language, seed, "baselines.models.${key}"]
      outs: ["data/baselines/models/${key}"]
      plots:
        - metrics/plots/loss-${key}.csv:
            cache: false
            template: scripts/curves.json
            title: Loss, ${key}
            x_label: Step
            y_label: Loss

  evaluate:
    foreach: ${baselines.models}
    do:
      cmd: scripts/stage evaluate ${key}
      deps: [
        data/splits/test.jsonl, "data/baselines/models/${key}",
        src/bnqa/__init__.py, src/bnqa/conversations/baselines, src/bnqa/conversations/scoring, src/bnqa/errors.py,
        src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py, src/bnqa/long_context/grid.py,
        src/bnqa/long_context/keyword_reader.py, src/bnqa/long_context/prompts.py, src/bnqa/models/cache.py,
        src/bnqa/models/cache_file.py, src/bnqa/models/cache_salvage.py, src/bnqa/models/chat,
        src/bnqa/models/hardware.py, src/bnqa/models/hub.py, src/bnqa/models/made_once.py, src/bnqa/models/training,
        src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/evaluate.py,
        src/bnqa/stages/paths.py, src/bnqa/stats.py, src/bnqa/text,
      ]
      params: [language, seed, "baselines.models.${key}"]
      outs: ["data/baselines/predictions/${key}"]

  zero_shot:
    foreach: ${baselines.zero_shot}
    do:
      cmd: scripts/stage zero_shot ${key}
      deps: [
        data/splits/test.jsonl,
        src/bnqa/__init__.py, src/bnqa/conversations/baselines, src/bnqa/conversations/scoring, src/bnqa/errors.py,
        src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py, src/bnqa/long_context/grid.py,
        src/bnqa/long_context/keyword_reader.py, src/bnqa/long_context/prompts.py, src/bnqa/models/cache.py,
        src/bnqa/models/cache_file.py, src/bnqa/models/cache_salvage.py, src/bnqa/models/chat,
        src/bnqa/models/hardware.py, src/bnqa/models/hub.py, src/bnqa/models/made_once.py, src/bnqa/models/training,
        src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/paths.py,
        src/bnqa/stages/zero_shot.py, src/bnqa/stats.py, src/bnqa/text,
      ]
      params: [language, "baselines.zero_shot.${key}"]
      outs: ["data/baselines/predictions/${key}"]

  given_answers:
    foreach: ${baselines.answers}
    do:
      cmd: scripts/stage given_answers ${key}
      deps: [
        data/splits/test.jsonl, "${item.path}",
        src/bnqa/__init__.py, src/bnqa/conversations/baselines, src/bnqa/conversations/scoring, src/bnqa/errors.py,
        src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py, src/bnqa/long_context/grid.py,
        src/bnqa/long_context/keyword_reader.py, src/bnqa/long_context/prompts.py, src/bnqa/models/cache.py,
        src/bnqa/models/cache_file.py, src/bnqa/models/cache_salvage.py, src/bnqa/models/chat,
        src/bnqa/models/hardware.py, src/bnqa/models/hub.py, src/bnqa/models/made_once.py, src/bnqa/models/training,
        src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/given_answers.py,
        src/bnqa/stages/paths.py, src/bnqa/stats.py, src/bnqa/text,
      ]
      params: [language]
      outs: ["data/baselines/predictions/${key}"]

  heuristics:
    foreach: ${branches.conversations}
    do:
      cmd: scripts/stage heuristics
      deps: [
        data/splits/train.jsonl, data/splits/test.jsonl,
        src/bnqa/__init__.py, src/bnqa/conversations/baselines, src/bnqa/conversations/scoring, src/bnqa/errors.py,
        src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py, src/bnqa/long_context/grid.py,
        src/bnqa/long_context/keyword_reader.py, src/bnqa/long_context/prompts.py, src/bnqa/models/cache.py,
        src/bnqa/models/cache_file.py, src/bnqa/models/cache_salvage.py, src/bnqa/models/chat,
        src/bnqa/models/hardware.py, src/bnqa/models/hub.py, src/bnqa/models/made_once.py, src/bnqa/models/training,
        src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/heuristics.py,
        src/bnqa/stages/paths.py, src/bnqa/stats.py, src/bnqa/text,
      ]
      params: [language]
      outs: [data/baselines/predictions/majority, data/baselines/predictions/word_overlap]

  baselines:
    foreach: ${branches.conversations}
    do:
      cmd: scripts/stage baselines
      deps: [
        data/splits/test.jsonl, data/baselines/predictions,
        src/bnqa/__init__.py, src/bnqa/conversations/baselines, src/bnqa/conversations/scoring, src/bnqa/errors.py,
        src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py, src/bnqa/long_context/grid.py,
        src/bnqa/long_context/keyword_reader.py, src/bnqa/long_context/prompts.py, src/bnqa/models/cache.py,
        src/bnqa/models/cache_file.py, src/bnqa/models/cache_salvage.py, src/bnqa/models/chat,
        src/bnqa/models/hardware.py, src/bnqa/models/hub.py, src/bnqa/models/made_once.py, src/bnqa/models/training,
        src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py,
        src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py, src/bnqa/stages/baselines.py,
        src/bnqa/stages/paths.py, src/bnqa/stats.py, src/bnqa/text,
      ]
      params: [language, baselines]
      outs: [data/baselines/results.json, data/baselines/table.md]
      metrics:
        - metrics/baselines.json: {cache: false}

  # All branches

  report:
    cmd: scripts/stage report
    deps: [
      data, metrics,
      src/bnqa/__init__.py, src/bnqa/conversations/baselines, src/bnqa/conversations/filter.py,
      src/bnqa/conversations/parts.py, src/bnqa/conversations/policies.py, src/bnqa/conversations/scoring,
      src/bnqa/conversations/splits.py, src/bnqa/conversations/summary.py, src/bnqa/errors.py, src/bnqa/files.py,
      src/bnqa/formats, src/bnqa/limits.py, src/bnqa/long_context/grid.py, src/bnqa/long_context/keyword_reader.py,
      src/bnqa/long_context/position_views.py, src/bnqa/long_context/positions.py, src/bnqa/long_context/prompts.py,
      src/bnqa/models/batches.py, src/bnqa/models/cache.py, src/bnqa/models/cache_file.py,
      src/bnqa/models/cache_salvage.py, src/bnqa/models/chat, src/bnqa/models/cluster.py, src/bnqa/models/hardware.py,
      src/bnqa/models/hub.py, src/bnqa/models/made_once.py, src/bnqa/models/metrics, src/bnqa/models/networks,
      src/bnqa/models/probe.py, src/bnqa/models/scorers, src/bnqa/models/tokenizing.py, src/bnqa/models/training,
      src/bnqa/models/translators, src/bnqa/models/workers.py, src/bnqa/parallel.py, src/bnqa/params,
      src/bnqa/progress.py, src/bnqa/records.py, src/bnqa/release/plots.py, src/bnqa/release/report,
      src/bnqa/release/results.py, src/bnqa/scaffold/installation.py, src/bnqa/stages/__main__.py,
      src/bnqa/stages/paths.py, src/bnqa/stages/report.py, src/bnqa/stats.py, src/bnqa/text,
      src/bnqa/translation/amounts.py, src/bnqa/translation/calibration, src/bnqa/translation/checks.py,
      src/bnqa/translation/comparison.py, src/bnqa/translation/completeness.py, src/bnqa/translation/evidence.py,
      src/bnqa/translation/metrics.py, src/bnqa/translation/pair.py, src/bnqa/translation/quality.py,
      src/bnqa/translation/repair.py, src/bnqa/translation/scripts.py, src/bnqa/translation/significance.py,
      src/bnqa/translation/tables.py,
    ]
    params: [
      profile, language, seed, downloads, collect, curate, questions, build, read, recordings, compare, conversations,
      translate, estimate, repair, calibrate, filter, baselines, track,
    ]
    outs: [reports/report.html]

  track:
    cmd: scripts/stage track
    deps: [
      data, metrics, reports/report.html,
      src/bnqa/__init__.py, src/bnqa/errors.py, src/bnqa/files.py, src/bnqa/formats, src/bnqa/limits.py,
      src/bnqa/parallel.py, src/bnqa/params, src/bnqa/progress.py, src/bnqa/records.py, src/bnqa/release/plots.py,
      src/bnqa/release/results.py, src/bnqa/release/tracking.py, src/bnqa/scaffold/installation.py,
      src/bnqa/stages/__main__.py, src/bnqa/stages/track.py, src/bnqa/text,
    ]
    params: [
      profile, language, seed, downloads, collect, curate, questions, build, read, recordings, compare, conversations,
      translate, estimate, repair, calibrate, filter, baselines, track,
    ]
    outs:
      - reports/tracked.txt: {cache: false}
