# The papers' models and settings: patterns, clustering and prompt-tuning, with no entailment. Needs a GPU.
max_characters: 12000000
entailment:
  questions: 0
clustering:
  encoder: google-bert/bert-large-uncased
  max_triples: 60000
  hidden: [1000, 2000, 1000]
  latent: 100
  start: kmeans
  pretrain_epochs: 100
  max_epochs: 500
rehession:
  merge: rehession
  softmax: true
  rules_weight: 0
  feature_width: 150
  mention_width: 250
  cooccurrence_weight: 1
  truth_weight: 1
  samples: 20
  learn_rate: 0.025
  epochs: 20
training:
  examples: clusters
  without: []
  sampling:
    interval: 3
    k: 16
    by_cluster: false
  epochs: 20
  max_steps: 100000
classifier:
  components.rclus_classifier.gate: null
  components.rclus_classifier.model.name: FacebookAI/roberta-large
  components.rclus_classifier.model.packed: false
  components.rclus_classifier.model.relation_masks: 3
  components.rclus_classifier.model.spell_mentions: true
  components.rclus_classifier.model.softmax: true
  initialize.components.rclus_classifier.frozen_layers: 0
  training.dropout: 0.1
  training.optimizer.learn_rate.initial_rate: 0.00003
