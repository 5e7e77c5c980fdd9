# Real Bangla data and ungated models. Needs a network, and no token.

collect:
  passages:
    wikipedia-2018:
      path: data/downloads/wikipedia/bnwiki-crawl-2018.tar.gz
      credit: Bangla Wikipedia's contributors
      licence: CC BY-SA 3.0
      url: https://bn.wikipedia.org/wiki/{title}
  wikis:
    wikipedia:
      api: https://bn.wikipedia.org/w/api.php
      enabled: false
      categories: [বাংলাদেশের ইতিহাস, বাংলাদেশের ভূগোল]
      depth: 2
      max_articles: 5000
      # Off, because we know of no open licence for its text.
    banglapedia:
      api: https://bn.banglapedia.org/api.php
      enabled: false
      licence: no open licence known

questions:
  sources:
    tydiqa-dev: {path: data/downloads/questions/tydiqa-goldp-dev-bengali.json, credit: "TyDi QA (Clark et al., 2020)", licence: Apache-2.0}
    tydiqa-1000: {path: data/downloads/questions/tydiqa-1000.csv, credit: "TyDi QA (Clark et al., 2020)", licence: Apache-2.0}
    banglarqa: {path: data/downloads/questions/banglarqa-validation.json, credit: "BanglaRQA (Ekram et al., 2022)", licence: CC BY-NC-SA 4.0}

read:
  readers:
    keyword: {baseline: keyword}

recordings:
  google:
    source: data/downloads/mt/flores-dev.en
    translation: data/downloads/mt/flores-dev.google.bn
  microsoft:
    source: data/downloads/mt/flores-dev.en
    translation: data/downloads/mt/flores-dev.microsoft.bn
  bergamot:
    source: data/downloads/mt/flores-dev.en
    translation: data/downloads/mt/flores-dev.bergamot-tiny.bn
  nllb:
    source: data/downloads/mt/flores-dev.en
    translation: data/downloads/mt/flores-dev.nllb.bn

compare:
  test_sets:
    flores: {path: data/downloads/mt, source: flores-dev.en, reference: flores-dev.bn}
  systems:
    google: {name: recorded, model: data/recordings/google.parquet}
    microsoft: {name: recorded, model: data/recordings/microsoft.parquet}
    bergamot: {name: recorded, model: data/recordings/bergamot.parquet}
    nllb: {name: recorded, model: data/recordings/nllb.parquet}

conversations:
  sources:
    coqa-train: {path: data/downloads/conversations/coqa-5.json, role: train, dataset: coqa}
    coqa-dev:
      path: data/downloads/conversations/coqa-wikipedia-in-quac-layout.json
      role: dev
      dataset: coqa
      licence: CC BY-SA 4.0
    quac: {path: data/downloads/conversations/quac-train-572.json, role: mixed, dataset: quac}

translate:
  system: {name: nllb-600m}

calibrate:
  target: 0.95   # 93% of these are good with no threshold. Use 0.85 with ratings of your own.
  ratings:   # Of Hindi, for want of public ratings of English-to-Bangla output.
    wmt23-en-hi: {path: data/downloads/ratings/wmt23-en-hi-dev.tsv, language: hi}

baselines:
  models:
    banglat5-small: {model: banglat5-small}

downloads:
  bnwiki-2018:
    name: wikipedia/bnwiki-crawl-2018.tar.gz
    url: https://github.com/uzl/Bangla_Wiki_Crawler/archive/a67b941d8c7c250ea3ef2428f7993290331670e9.tar.gz
  tydiqa-dev:
    name: questions/tydiqa-goldp-dev-bengali.json
    url: https://raw.githubusercontent.com/shramay-palta/multilingual-qa-bias/39f321003c2f2b3e4a54f2002b538546696ac006/data/tydiqa-goldp-v1.1-dev/tydiqa-goldp-dev-bengali.json
    sha256: 7d795a8aaeb0116df9f99acf06b74e7ca0a2f3af705a69fa518d52d187e8f165
  tydiqa-1000:
    name: questions/tydiqa-1000.csv
    url: https://raw.githubusercontent.com/Shefwef/banglahallueval/7618ef0d5b2d0496ae946d604538360da894941b/BanglaHalluEval%20Datasets/banglahallueval_qa_1000.csv
    sha256: 9a73c1b475226afdbe98391ee14f70b8a85dccdd205370a8745754e5baa8cde3
  banglarqa:
    name: questions/banglarqa-validation.json
    url: https://raw.githubusercontent.com/kowshik24/Bangla-Embedding/bccb4135020458220648b1f84a9d262d8b82ebc2/paper/v2/data/BanglaRQA/Validation.json
    sha256: d56e0e5c162d9634dd1eeb9e81b655dfb6daccc7bbe180e46140acb529aa0849
  flores-dev-en:
    name: mt/flores-dev.en
    url: https://raw.githubusercontent.com/mozilla/firefox-translations-models/e7957fc407441a5e3e35bbcbf9d60d9b35764618/evaluation/en-bn/flores-dev.en
    sha256: 51a25f527fd81f428b6933d85a2f5e5544af92aa82042c7fbf0c4120327fba0a
  flores-dev-bn:
    name: mt/flores-dev.bn
    url: https://raw.githubusercontent.com/mozilla/firefox-translations-models/e7957fc407441a5e3e35bbcbf9d60d9b35764618/evaluation/en-bn/flores-dev.bn
    sha256: aee7fe16ec08ee5997a1aeb85e6bba27072cbb108b193fa20ca9bfc084872f65
  flores-dev-google-bn:
    name: mt/flores-dev.google.bn
    url: https://raw.githubusercontent.com/mozilla/firefox-translations-models/e7957fc407441a5e3e35bbcbf9d60d9b35764618/evaluation/en-bn/flores-dev.google.bn
    sha256: 27e1b501b55c009497da681f80a2f5556a5d9cdfe4cc47999845cde73220efa5
  flores-dev-microsoft-bn:
    name: mt/flores-dev.microsoft.bn
    url: https://raw.githubusercontent.com/mozilla/firefox-translations-models/e7957fc407441a5e3e35bbcbf9d60d9b35764618/evaluation/en-bn/flores-dev.microsoft.bn
    sha256: f704a8476ff77fee5eeea2717e233006f5f0b6ef145ecc7e9a37ea85a0db229f
  flores-dev-bergamot-tiny-bn:
    name: mt/flores-dev.bergamot-tiny.bn
    url: https://raw.githubusercontent.com/mozilla/firefox-translations-models/e7957fc407441a5e3e35bbcbf9d60d9b35764618/evaluation/en-bn/flores-dev.bergamot-tiny.bn
    sha256: ee04f7509645636b36a039c693c72a923c50f7226f3b8f07b9afd57dd0feae03
  flores-dev-nllb-bn:
    name: mt/flores-dev.nllb.bn
    url: https://raw.githubusercontent.com/mozilla/firefox-translations-models/e7957fc407441a5e3e35bbcbf9d60d9b35764618/evaluation/en-bn/flores-dev.nllb.bn
    sha256: 80af05169a28fc2c63ac1ac1f233597578f7563547b11cf0c35b9ff9dcfb86cb
  coqa-5:
    name: conversations/coqa-5.json
    url: https://raw.githubusercontent.com/salesforce/DialogStudio/3e54576b4db71c56468ae4591a94ce9e419ed01c/knowledge-grounded-dialogues/CoQA/original_examples.json
    sha256: fa49e79cd19fb0e6ed94aa0d84e54d61846e2768519c76fe37c470f5b58bf604
  coqa-dev-wikipedia:
    name: conversations/coqa-wikipedia-in-quac-layout.json
    url: https://raw.githubusercontent.com/zorikg/MarCQAp/3c057be73aa97f206b7cc350bde5d9199e02867c/datasets/evaluation/coqa_dev_wikipedia.json
    sha256: 5d8c612234105e07a4f32da92b54c6b980a7581f0c42f8f26779deab15680e16
  quac-572:
    name: conversations/quac-train-572.json
    url: https://raw.githubusercontent.com/zorikg/MarCQAp/3c057be73aa97f206b7cc350bde5d9199e02867c/datasets/training/quac_train_0.05.json
    sha256: 1bd2eb5da6b86625f4501298c120b4fcc37ce07e5fa0d7db55fb61ed33d18218
  wmt23-en-hi-dev:
    name: ratings/wmt23-en-hi-dev.tsv
    url: https://raw.githubusercontent.com/WMT-QE-Task/wmt-qe-2023-data/74efc0840000563004b248fb615d0252d7602576/task_1/en-hi/dev.enhi.df.short.tsv
    sha256: bb1b2b80fd967b70d0036db7eb1ae7133e20bbd4ed1136b54abce06c771a4d34
