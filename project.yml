title: "Relation extraction without labels"
description: >-
  Trains two relation extractors from a schema and plain text, and packages them as spaCy pipelines.
  Run it with `python -m spacy project run all`. To change a var for one run, name the directory too:
  `python -m spacy project run all . --vars.preset quick`.

# Write paths with /, on Windows too: spaCy treats a backslash as an escape.
vars:
  # The pipelines are called en_<name> and en_<name>_fast, after the language of the base pipeline.
  name: "rclus"
  version: "0.1.0"
  schema: "assets/schema.yml"
  # Your text: a file or a directory. Any labels in it are ignored.
  corpus: "assets/corpus.jsonl"
  # The pipeline that parses and finds entities.
  base: "en_core_web_md"
  # quick, default, thorough or paper: a file in configs/presets.
  preset: "default"
  # The number of a GPU, or -1 for the CPU.
  gpu: -1
  # Optional sources of supervision: a table of facts, labelled records, a Python file of labeling functions,
  # and the decisions that `rclus review` saves.
  kb: ""
  gold: ""
  functions: ""
  decisions: "assets/decisions.jsonl"
  # Optional labelled records to report scores on. They never influence the pipelines.
  dev: "assets/dev.jsonl"
  # Optional address of a Ray cluster, for parsing and labeling.
  ray: ""

directories: ["assets", "configs", "corpus", "training", "metrics", "packages"]

# Real text to add to the model-written corpus: paragraphs of Wikipedia from the GAP data set (Webster et al.
# 2018, Apache-2.0). Run `python -m spacy project assets`, then set `corpus` to assets/wikipedia.
assets:
  - dest: "assets/wikipedia/gap-development.tsv"
    url: "https://raw.githubusercontent.com/google-research-datasets/gap-coreference/83135f26025cdd705c04f77e940d0c9201116b80/gap-development.tsv"
    checksum: "58a81a76c0a59f63fc1a40b37ef36eb8"
    description: "2,000 paragraphs of Wikipedia"
  - dest: "assets/wikipedia/gap-test.tsv"
    url: "https://raw.githubusercontent.com/google-research-datasets/gap-coreference/83135f26025cdd705c04f77e940d0c9201116b80/gap-test.tsv"
    checksum: "48f217091cd94ad07fcbc8bfa9dfbe6b"
    description: "2,000 more"

workflows:
  all: [configure, check, parse, types, candidates, label, ask, cluster, select, train, distill, assemble, evaluate, report, package]

# `configure` always runs. It writes a file to training/inputs for each group of settings and user files, and
# a step is skipped while the files that it depends on stay the same.
commands:
  - name: configure
    help: "Validate the vars and the preset, and record which inputs changed"
    no_skip: true
    script:
      - >-
        python -m spacy_rclus configure "--name=${vars.name}" "--version=${vars.version}"
        "--schema=${vars.schema}" "--corpus=${vars.corpus}" "--base=${vars.base}" "--preset=${vars.preset}"
        "--gpu=${vars.gpu}" "--kb=${vars.kb}" "--gold=${vars.gold}" "--functions=${vars.functions}"
        "--decisions=${vars.decisions}" "--dev=${vars.dev}" "--ray=${vars.ray}"

  - name: check
    help: "Try the schema on a sample of the corpus, and stop if there is nothing to learn"
    script: ["python -m spacy_rclus stage check"]
    deps: ["training/inputs/corpus.json", "training/inputs/schema.json"]
    outputs: ["metrics/check.txt"]

  - name: parse
    help: "Parse a sample of the corpus, and find its mentions"
    script: ["python -m spacy_rclus stage parse"]
    deps: ["training/inputs/corpus.json"]
    outputs: ["corpus/parsed"]

  - name: types
    help: "Learn the entity types that the schema describes, if there are any"
    script: ["python -m spacy_rclus stage types"]
    deps: ["corpus/parsed", "training/inputs/schema.json", "training/inputs/sources.json", "training/inputs/types.json"]
    outputs: ["training/entities.json"]

  - name: candidates
    help: "Add the mentions of the schema's own types, and store the table of candidate pairs"
    script: ["python -m spacy_rclus stage candidates"]
    deps: ["corpus/parsed", "training/entities.json", "training/inputs/schema.json", "training/inputs/sources.json"]
    outputs: ["corpus/candidates"]

  - name: label
    help: "Apply the labeling functions: patterns, the KB, your functions, decisions and gold labels"
    script: ["python -m spacy_rclus stage label"]
    deps: ["corpus/candidates", "training/inputs/schema.json", "training/inputs/sources.json"]
    outputs: ["corpus/labelled"]

  - name: ask
    help: "Query the NLI model within a budget"
    script: ["python -m spacy_rclus stage ask"]
    deps: ["corpus/labelled", "training/inputs/schema.json", "training/inputs/entailment.json"]
    outputs: ["corpus/entailment.npz"]

  - name: cluster
    help: "Cluster the pattern matches on the sphere, to find the noisy ones"
    script: ["python -m spacy_rclus stage cluster"]
    deps: ["corpus/labelled", "training/inputs/schema.json", "training/inputs/clustering.json"]
    outputs: ["training/clusterer", "corpus/clusters.npz"]

  - name: select
    help: "Fit the label model, and select the classifier's training examples"
    script: ["python -m spacy_rclus stage select"]
    deps: ["corpus/labelled", "corpus/entailment.npz", "corpus/clusters.npz", "training/inputs/training.json"]
    outputs: ["corpus/selected", "training/classifier.cfg", "metrics/labeling.json"]

  - name: train
    help: "Prompt-tune the classifier"
    script: ["python -m spacy train training/classifier.cfg --output training/classifier --gpu-id ${vars.gpu}"]
    deps: ["corpus/selected", "training/classifier.cfg"]
    outputs: ["training/classifier/model-last"]

  - name: distill
    help: "Distill the classifier into the fast extractor"
    script: ["python -m spacy_rclus stage distill"]
    deps: ["corpus/selected", "training/classifier/model-last"]
    outputs: ["training/rehession"]

  - name: assemble
    help: "Add the trained components to the base pipeline"
    script: ["python -m spacy_rclus stage assemble"]
    deps: ["training/rehession", "training/classifier/model-last", "training/entities.json", "training/inputs/package.json"]
    outputs: ["training/pipelines.json"]

  - name: evaluate
    help: "Score both pipelines on the dev set, if there is one"
    script: ["python -m spacy_rclus stage evaluate"]
    deps: ["training/pipelines.json", "training/inputs/dev.json"]
    outputs: ["metrics/scores.json"]

  - name: report
    help: "Write the HTML report on the labeling functions and scores"
    script: ["python -m spacy_rclus report"]
    deps: ["corpus/selected", "metrics/labeling.json", "metrics/scores.json", "training/pipelines.json"]
    outputs: ["metrics/report.html", "metrics/learnt_patterns.yml"]

  - name: package
    help: "Build a wheel of each pipeline, with its model card"
    script: ["python -m spacy_rclus stage package"]
    deps: ["training/pipelines.json", "metrics/scores.json"]
    outputs: ["packages"]
