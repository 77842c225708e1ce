# For trying a schema.
max_characters: 100000
entailment:
  questions: 400
clustering:
  max_triples: 200
training:
  # So few NLI scores are not enough to impute the other labels.
  without: [cluster, estimate]
  max_steps: 60
classifier:
  initialize.components.rclus_classifier.frozen_layers: 3
  training.optimizer.learn_rate.warmup_steps: 5
  # So short a training leaves the classifier the weaker of the two extractors, and in need of the rules.
  components.rclus_classifier.rules_weight: 1
  components.rclus_classifier.gate_weight: 0.8
entity_types:
  queries_per_type: 700
  steps: 400
