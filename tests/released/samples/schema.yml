version: 1
exclusive: false
entities:
  PLACE: [GPE, LOC]
  CROP:
    labels: [PRODUCT]
    words: [coffee, cocoa, sugar cane]
relations:
  born_in:
    head: PERSON
    tail: PLACE
    phrase: ["{head} was born in {tail}", "{head} is a native of {tail}"]
    triggers: [born, birthplace, native]
    examples: ["{head: Ann Berg} was born in {tail: Oslo}."]
    counter_examples: ["{head: Ann Berg} visited {tail: Oslo}."]
  founded_by:
    head: ORG
    tail: PERSON
    phrase: "{head} was founded by {tail}"
    patterns: ["{tail} founded {head}"]
  spouse:
    head: PERSON
    tail: PERSON
    symmetric: true
    phrase: "{head} married {tail}"
  exports:
    head: PLACE
    tail: CROP
    phrase: "{head} exports {tail}"
    triggers: [export, ship]
    max_path: 3
