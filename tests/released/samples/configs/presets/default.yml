# Up to 15 minutes on 2 cores. The other presets list only what they change. docs/workflow.md has every key.
seed: 0
max_characters: 600000
entailment:
  model: MoritzLaurer/deberta-v3-base-zeroshot-v2.0
  questions: 13000
clustering: {}
rehession: {}
training:
  examples: votes
  epochs: 3
  max_steps: 400
classifier: {}
