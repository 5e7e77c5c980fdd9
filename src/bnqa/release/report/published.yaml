# The figures of the two papers, as printed, each table with its place in its paper:
#   bnContextQA: Benchmarking Long-Context Question Answering and Challenges in Bangla (Ahmad et al.)
#   BCoQA: A Comparative Analysis of English-to-Bangla Machine Translation Systems and Quality Estimation
#     for Low-Resource Data Creation
#
# `ours` is the path to a figure's counterpart in a run, by the names that profiles/paper.yaml uses. {row} is the
# row's key, and {0} and {1} are the parts of the column's value. With `counts_of`, the printed counts are shown as
# percentages of it. A `folded` table opens on a click.

- source: bnContextQA, Table 3
  title: Score by gold position, 5 documents
  ours: positions/{0}/documents_5/position_{row}/{1}
  note: The paper labels the first position 0 here.
  columns: &readers {GPT EM: gpt/em, GPT F1: gpt/f1, Gemini EM: gemini/em, Gemini F1: gemini/f1}
  rows:
    1: [64.13, 69.42, 60.63, 75.66]
    3: [44.76, 51.52, 59.68, 74.50]
    5: [49.52, 55.04, 60.95, 75.45]

- source: bnContextQA, Table 1
  title: Score by gold position, 10 documents
  ours: positions/{0}/documents_10/position_{row}/{1}
  columns: *readers
  rows:
    1: [60.63, 67.40, 61.59, 76.32]
    3: [51.11, 57.36, 57.78, 73.13]
    5: [40.95, 48.23, 56.19, 72.29]
    7: [38.73, 43.86, 56.83, 72.16]
    10: [41.59, 48.00, 54.29, 71.30]

- source: bnContextQA, Table 4
  title: Score by gold position, 20 documents
  ours: positions/{0}/documents_20/position_{row}/{1}
  note: The paper labels the first position 0 here.
  columns: *readers
  rows:
    1: [59.37, 67.07, 59.37, 74.17]
    5: [45.08, 52.13, 54.60, 69.27]
    10: [36.51, 43.07, 53.97, 68.49]
    15: [34.92, 40.27, 47.94, 64.49]
    20: [37.78, 42.91, 55.56, 70.93]

- source: bnContextQA, Table 5
  title: Score by gold position, 30 documents
  ours: positions/{0}/documents_30/position_{row}/{1}
  columns: *readers
  rows:
    1: [58.73, 64.96, 59.37, 74.41]
    5: [42.22, 47.78, 52.70, 67.31]
    10: [33.97, 39.62, 49.52, 65.74]
    15: [35.56, 41.56, 44.60, 59.45]
    20: [32.06, 36.05, 45.40, 60.09]
    25: [30.16, 34.09, 46.67, 60.84]
    30: [35.24, 39.69, 52.06, 67.13]

- source: bnContextQA, Table 2
  title: Size of the benchmark
  ours: build/{row}
  digits: 0
  note: Its percentages fit 315 questions. We reject an instance that fails validation.
  columns: {Instances: ""}
  rows:
    kept: [350]

- source: BCoQA, Table 2
  title: Test sets
  ours: comparison/test_sets/{row}/{0}
  digits: 0
  columns: {Segments: segments}
  rows:
    banglanmt: [1000]
    flores: [997]
    in22-conv: [1503]
    in22-gen: [1024]

- source: BCoQA, Table 3
  title: Translation systems on banglanmt
  ours: comparison/test_sets/banglanmt/systems/{row}/{0}
  note: &as_given Our BLEU is on the text as given, and our other scores on normalized text.
  columns: &metrics {BLEU: bleu_as_given, chrF++: chrf, COMET: comet, CometKiwi: cometkiwi_xl, BLEURT: bleurt}
  rows:
    bt5: [25.1, 58.5, 92.96, 82.25, 85.39]
    gemma3: [21.2, 56.0, 92.0, 82.37, 83.22]
    it2: [23.2, 57.7, 92.92, 83.66, 85.21]
    m2m100: [12.6, 45.0, 87.65, 76.38, 77.17]
    nllb: [20.5, 54.5, 92.20, 81.51, 84.26]

- source: BCoQA, Table 3
  title: Translation systems on flores
  ours: comparison/test_sets/flores/systems/{row}/{0}
  note: *as_given
  columns: *metrics
  rows:
    bt5: [15.1, 45.4, 85.96, 72.22, 76.40]
    gemma3: [13.5, 44.3, 85.96, 77.13, 76.77]
    it2: [21.1, 52.0, 87.29, 76.49, 77.43]
    m2m100: [11.7, 40.9, 81.92, 66.91, 69.49]
    nllb: [16.4, 47.1, 86.11, 74.46, 75.96]

- source: BCoQA, Table 3
  title: Translation systems on in22-conv
  ours: comparison/test_sets/in22-conv/systems/{row}/{0}
  note: *as_given
  columns: *metrics
  rows:
    bt5: [15.8, 43.8, 89.41, 79.65, 79.69]
    gemma3: [16.4, 45.3, 86.73, 80.98, 80.03]
    it2: [16.7, 46.3, 89.99, 82.05, 80.90]
    m2m100: [9.4, 35.2, 84.89, 73.35, 72.48]
    nllb: [15.8, 43.8, 89.40, 79.28, 79.45]

- source: BCoQA, Table 3
  title: Translation systems on in22-gen
  ours: comparison/test_sets/in22-gen/systems/{row}/{0}
  note: *as_given
  columns: *metrics
  rows:
    bt5: [13.7, 43.6, 85.20, 69.96, 76.94]
    gemma3: [13.2, 43.3, 85.56, 73.37, 76.57]
    it2: [16.4, 47.6, 86.75, 75.15, 78.50]
    m2m100: [7.3, 35.1, 79.22, 64.84, 67.93]
    nllb: [13.1, 43.7, 85.27, 73.19, 76.77]

- source: BCoQA, Table 4
  title: Significant wins on banglanmt, by COMET
  ours: wins/banglanmt/comet/{row}/{0}
  folded: true
  note: &holm True where the row beats the column. Our tests have Holm's correction, and the paper reports none.
  columns: &systems {bt5: bt5, gemma3: gemma3, it2: it2, m2m100: m2m100, nllb: nllb}
  rows:
    bt5: [null, true, false, true, true]
    gemma3: [false, null, false, true, false]
    it2: [false, true, null, true, true]
    m2m100: [false, false, false, null, false]
    nllb: [false, true, false, true, null]

- source: BCoQA, Table 9
  title: Significant wins on flores, by COMET
  ours: wins/flores/comet/{row}/{0}
  folded: true
  note: *holm
  columns: *systems
  rows:
    bt5: [null, false, false, true, false]
    gemma3: [true, null, false, true, true]
    it2: [true, true, null, true, true]
    m2m100: [false, false, false, null, false]
    nllb: [false, false, false, true, null]

- source: BCoQA, Table 10
  title: Significant wins on in22-conv, by COMET
  ours: wins/in22-conv/comet/{row}/{0}
  folded: true
  note: *holm
  columns: *systems
  rows:
    bt5: [null, false, false, true, false]
    gemma3: [true, null, false, true, true]
    it2: [true, false, null, true, true]
    m2m100: [false, false, false, null, false]
    nllb: [false, false, false, true, null]

- source: BCoQA, Table 11
  title: Significant wins on in22-gen, by COMET
  ours: wins/in22-gen/comet/{row}/{0}
  folded: true
  note: *holm
  columns: *systems
  rows:
    bt5: [null, false, false, true, false]
    gemma3: [false, null, false, true, false]
    it2: [true, true, null, true, true]
    m2m100: [false, false, false, null, false]
    nllb: [false, false, false, true, null]

- source: BCoQA, Table 5
  title: Correlation with ratings
  ours: calibration/correlations/all/{row}/{0}
  digits: 3
  note: &ratings The paper has 500 ratings of its own. Ours are those in calibrate.ratings.
  columns: {Pearson: pearson, Spearman: spearman, Kendall: kendall}
  rows:
    cometkiwi: [0.467, 0.440, 0.304]
    labse: [0.138, 0.128, 0.088]

- source: BCoQA, section 4.4
  title: Threshold for a percentage rated above 70
  ours: calibration/targets/{row}/{0}
  note: *ratings
  columns: {Threshold: threshold}
  rows:
    80: [0.58]
    85: [0.67]
    90: [0.81]

- source: BCoQA, section 4.4
  title: Data kept
  ours: filter/{row}/{0}
  digits: 1
  note: The paper removes "35% of the data" and names no unit. Its rule drops whole conversations.
  columns: {Kept (%): kept_percent}
  rows:
    conversations: [65]

- source: BCoQA, Table 6
  title: The splits
  ours: filter/splits/{row}/{0}
  digits: 0
  columns: {Conversations: conversations_kept, Yes or no: yes_no, Unknown: unknown, Short: short, Long: long}
  rows:
    train: [12109, 42409, 11892, 59380, 48297]
    validation: [956, 3318, 1219, 4728, 3858]
    test: [50, 221, 74, 466, 234]

- source: BCoQA, Table 7
  title: Baselines
  ours: baselines/rows/{row}/{0}
  digits: 1
  note: Our test split has other conversations. People's answers are those under the key human in baselines.answers.
  columns: {EM: em, F1: f1}
  rows:
    human: [71.7, 78.7]
    banglat5: [38.3, 54.1]
    mt5-base: [35.2, 42.7]
    banglat5-small: [34.0, 44.7]
    mbart-50: [32.6, 39.6]

- source: BCoQA, Table 12
  title: Baselines by answer type
  ours: baselines/rows/{row}/by_type/{0}/{1}
  digits: 1
  columns: {Yes/no EM: yes_no/em, Unknown EM: unknown/em, Short F1: short/f1, Long F1: long/f1}
  rows:
    banglat5: [78.5, 31.2, 58.4, 39.2]
    mt5-base: [77.9, 14.5, 46.3, 26.1]
    banglat5-small: [74.2, 17.0, 48.1, 33.5]
    mbart-50: [76.0, 35.9, 42.8, 20.5]

- source: BCoQA, Table 13
  title: Quality scores
  ours: calibration/corpus/distributions/all/{0}/{row}
  digits: 4
  folded: true
  note: &training The paper's figures for its training split, beside ours for all splits. We run LaBSE on a random pool.
  columns: &scorers {CometKiwi: cometkiwi, LaBSE: labse}
  rows:
    mean: [0.8628, 0.8759]
    std: [0.0526, 0.1015]
    min: [0.1911, -0.3380]
    q25: [0.8531, 0.8633]
    median: [0.8811, 0.8962]
    q75: [0.8945, 0.9192]
    max: [0.9229, 1.0000]

- source: BCoQA, Table 13
  title: LaBSE against CometKiwi
  ours: calibration/corpus/correlations/all/labse/{row}
  digits: 4
  folded: true
  note: *training
  columns: {Correlation: ""}
  rows:
    pearson: [0.4591]
    spearman: [0.2709]
    kendall: [0.1859]

- source: BCoQA, Table 14
  title: Percentage of segments by score
  ours: calibration/corpus/distributions/all/{0}/percent/{row}
  counts_of: 705740
  folded: true
  note: *training
  columns: *scorers
  rows:
    0-0.1: [0, 18]
    0.1-0.2: [3, 17]
    0.2-0.3: [38, 15196]
    0.3-0.4: [105, 292]
    0.4-0.5: [572, 514]
    0.5-0.6: [2403, 1325]
    0.6-0.7: [8895, 4455]
    0.7-0.8: [58776, 29476]
    0.8-0.9: [532272, 326342]
    0.9-1: [102676, 326510]
