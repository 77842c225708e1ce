# Up to 90 minutes on 2 cores.
max_characters: 2000000
entailment:
  questions: 20000
training:
  max_steps: 700
