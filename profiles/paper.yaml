# The two papers' own data, models and settings. Needs tokens and a GPU.

collect:
  passages:
    bncontextqa-1: {path: data/downloads/bnContextQA_dataset_part1.json, credit: bnContextQA (Ahmad et al.)}
    bncontextqa-2: {path: data/downloads/bnContextQA_dataset_part2.json, credit: bnContextQA (Ahmad et al.)}

questions:
  sources:
    bncontextqa-1: {path: data/downloads/bnContextQA_dataset_part1.json, credit: bnContextQA (Ahmad et al.), as_is: true}
    bncontextqa-2: {path: data/downloads/bnContextQA_dataset_part2.json, credit: bnContextQA (Ahmad et al.), as_is: true}

read:
  readers:
    gpt: {chat: {preset: gpt-4.1-nano}}
    gemini: {chat: {preset: gemini-2.5-flash-lite}}

compare:
    # FLORES+ and IN22 are gated. Accept their terms at huggingface.co/datasets/NAME, set HF_TOKEN, and run:
    #   hf download --repo-type dataset openlanguagedata/flores_plus --local-dir data/gated/flores_plus \
    #     --include 'dev/eng_Latn.*' 'dev/ben_Beng.*'
    #   hf download --repo-type dataset ai4bharat/IN22-Gen --local-dir data/gated/IN22-Gen
    #   hf download --repo-type dataset ai4bharat/IN22-Conv --local-dir data/gated/IN22-Conv
  test_sets:
    banglanmt: {path: data/downloads/mt, source: banglanmt-test.en, reference: banglanmt-test.bn}
    flores: {path: data/gated/flores_plus, layout: flores}
    in22-conv: {path: data/gated/IN22-Conv, layout: in22-conv}
    in22-gen: {path: data/gated/IN22-Gen, layout: in22-gen}
    ntrex: {path: data/downloads/mt, source: ntrex.en, reference: ntrex.bn, limit: 300}
  prompt_trial: ntrex
  systems:
    bt5: {name: banglat5, beam_margin: null}
    gemma3: {name: gemma3-12b}
    it2: {name: indictrans2-1b, beam_margin: null}
    m2m100: {name: m2m100-1.2b, beam_margin: null}
    nllb: {name: nllb-3.3b, beam_margin: null}
  scoring:
    metrics: [bleu, chrf, comet, cometkiwi_xl, bleurt]
    test: t-test

conversations:
  sources:
    coqa-train: {path: data/downloads/coqa-train-v1.0.json, role: train, dataset: coqa}
    coqa-dev: {path: data/downloads/coqa-dev-v1.0.json, role: dev, dataset: coqa}
    quac-train: {path: data/downloads/quac/train_v0.2.json, role: train, dataset: quac}
    quac-dev: {path: data/downloads/quac/val_v0.2.json, role: dev, dataset: quac}
  test_share: 0.05   # The paper tests on 50 of 1,006 held-out conversations.
  rewriter: {model: google/gemma-3-12b-it}

translate:
  system: {name: indictrans2-1b, engine: transformers}

estimate:
  scorer: {name: cometkiwi}
  checks: false

repair:
  enabled: false

filter: {threshold: 0.67, policy: conversation, test_threshold: 0.67, test_policy: conversation}

baselines:
  rules: bcoqa
  models:
    banglat5: {model: banglat5}
    banglat5-small: {model: banglat5-small}
    mt5-base: {model: mt5-base}
    mbart-50: {model: mbart-50}

downloads:
  bncontextqa-1:
    name: bnContextQA_dataset_part1.json
    url: https://raw.githubusercontent.com/labiba02/bnContextQA/be7d58c601e54964885d310aef3588486d4dece3/data/bnContextQA_dataset_part1.json
  bncontextqa-2:
    name: bnContextQA_dataset_part2.json
    url: https://raw.githubusercontent.com/labiba02/bnContextQA/be7d58c601e54964885d310aef3588486d4dece3/data/bnContextQA_dataset_part2.json
  banglanmt-test-en:
    name: mt/banglanmt-test.en
    url: https://raw.githubusercontent.com/csebuetnlp/banglanmt/361801040950e5a50ddf51d4c02d36269fe5dd91/training/seq2seq/sample_input_dir/data/RisingNews.test.en
    sha256: 5fae62b3bfb61e8294098a8ac20c4be3ea62508773cf36ce37493732a839764f
  banglanmt-test-bn:
    name: mt/banglanmt-test.bn
    url: https://raw.githubusercontent.com/csebuetnlp/banglanmt/361801040950e5a50ddf51d4c02d36269fe5dd91/training/seq2seq/sample_input_dir/data/RisingNews.test.bn
    sha256: b0338c669140cb0ba8775a3b1509b5f9da9b28745011ada30a73d691dd6f01d3
  ntrex-en:
    name: mt/ntrex.en
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-src.eng.txt
    sha256: 389e8f5796c66db4f646dfad33e1ec622d74767af5ef112b42a1f2cd814df3cc
  ntrex-bn:
    name: mt/ntrex.bn
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.ben.txt
    sha256: 7fae73a2d1d24fdcb47f68a0691253cda05fa55c5ca944bc3cdf8eb2945825f1
  coqa-train: {name: coqa-train-v1.0.json, url: "https://nlp.stanford.edu/data/coqa/coqa-train-v1.0.json"}
  coqa-dev: {name: coqa-dev-v1.0.json, url: "https://nlp.stanford.edu/data/coqa/coqa-dev-v1.0.json"}
  quac-train: {name: quac/train_v0.2.json, url: "https://s3.amazonaws.com/my89public/quac/train_v0.2.json"}
  quac-dev: {name: quac/val_v0.2.json, url: "https://s3.amazonaws.com/my89public/quac/val_v0.2.json"}
