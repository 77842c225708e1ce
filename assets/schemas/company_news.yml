# Deals between companies, for plain text. docs/schema.md describes the keys.
version: 1

relations:
  acquired:
    head: ORG
    tail: ORG
    phrase: ["{head} acquired {tail}", "{head} bought {tail}", "{head} took over {tail}"]
    triggers: [acquire, acquisition, buy, purchase, takeover, take over]
    patterns: ["{tail} was acquired by {head}", "{tail} was bought by {head}", "{tail} was sold to {head}",
      "{head}'s acquisition of {tail}", "{head}'s takeover of {tail}"]
    max_path: 3
    examples:
      - "{head: Norvik Holdings} acquired {tail: Pellam Systems Inc.} in March."
      - "{tail: Orrin Foods Ltd} was bought by {head: Castellan Group} for $40 million."
    counter_examples:
      - "{head: Norvik Holdings} sued {tail: Pellam Systems Inc.} in March."
      - "{head: Castellan Group} competes with {tail: Orrin Foods Ltd}, which bought a warehouse last year."
  invested_in:
    head: [ORG, PERSON]
    tail: ORG
    phrase: ["{head} invested in {tail}", "{head} holds a stake in {tail}"]
    triggers: [invest, investment, investor, stake, shareholder]
    max_path: 4
    patterns: ["{tail} is backed by {head}", "{tail} raised * from {head}", "{head} bought a stake in {tail}",
      "{head} took a stake in {tail}"]
    examples:
      - "{head: Harlow Capital} invested $12 million in {tail: Tessaly Robotics Inc.} last spring."
      - "{head: Castellan Group} took a stake in {tail: Norvik Holdings}."
    counter_examples:
      - "{head: Harlow Capital} hired two engineers from {tail: Tessaly Robotics Inc.} last spring."
  partnered_with:
    head: ORG
    tail: ORG
    symmetric: true
    phrase: ["{head} has a partnership with {tail}", "{head} has a joint venture with {tail}"]
    triggers: [partnership, alliance, joint venture, team up, collaborate, collaboration]
    patterns: ["{head} partnered with {tail}", "{head} teamed up with {tail}",
      "{head} and {tail} announced a partnership", "{head} and {tail} formed a joint venture"]
    examples:
      - "{head: Norvik Holdings} has partnered with {tail: Castellan Group} to build two wind farms."
    counter_examples:
      - "{head: Norvik Holdings} and {tail: Castellan Group} both reported losses."
