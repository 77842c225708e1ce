# The other presets list only what they change. docs/workflow.md has every key.
seed: 0
max_characters: 600000
entailment:
  model: MoritzLaurer/deberta-v3-base-zeroshot-v2.0
  questions: 13000
clustering:
  max_triples: 1000
rehession:
  rules_weight: 2
training:
  examples: votes
  # The clusterer's votes change F1 by less than a point. The report uses its clusters.
  without: [cluster]
  epochs: 3
  max_steps: 400
classifier: {}
