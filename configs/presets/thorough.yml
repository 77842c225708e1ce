# More text, NLI queries and training steps.
max_characters: 2000000
entailment:
  questions: 20000
training:
  max_steps: 700
entity_types:
  queries_per_type: 9000
  steps: 2500
