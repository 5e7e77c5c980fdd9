# 100 real conversations through a real translator that a laptop can run. Needs a network, and no token.

language: de

compare:
  test_sets:
    ntrex: {path: data/downloads/mt, source: ntrex.en, reference: ntrex.de, limit: 150}
  systems:
    t5-small: {name: t5-small}
    flan-t5-base: {name: flan-t5-base}

conversations:
  sources:
    coqa-train: {path: data/downloads/conversations/coqa-5.json, role: train, dataset: coqa}
    coqa-dev:
      path: data/downloads/conversations/coqa-wikipedia-in-quac-layout.json
      role: dev
      limit: 15
      dataset: coqa
      licence: CC BY-SA 4.0
    quac: {path: data/downloads/conversations/quac-train-572.json, role: mixed, limit: 80, dataset: quac}

translate:
  system: {name: t5-small, beams: 1}   # Repair spends beams on the segments that need them.

repair:
  systems:
    flan: {name: flan-t5-base, beams: 2}

baselines:
  models:
    small: {model: flan-t5-small, max_steps: 30, batch_size: 4, max_tokens: 384, max_answer_tokens: 24, learning_rate: 0.0003, validation_turns: 24}

downloads:
  ntrex-en:
    name: mt/ntrex.en
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-src.eng.txt
    sha256: 389e8f5796c66db4f646dfad33e1ec622d74767af5ef112b42a1f2cd814df3cc
  ntrex-de:
    name: mt/ntrex.de
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.deu.txt
    sha256: 259d7406a07b63e6b5b9c4a22fb76b85e2578a3fa0a4e541a50f4f7348e5c1b2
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
