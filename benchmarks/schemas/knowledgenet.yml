# KnowledgeNet's 15 relations, as in the default schema.
version: 1

entities:
  PLACE: [GPE, LOC]
  NATION: [NORP, GPE]
  PARTY: [ORG, NORP]

relations:
  date_of_birth:
    head: PERSON
    tail: DATE
    phrase: "{head} was born in {tail}"
    triggers: [born, birth, b.]
    patterns: ["{head} was born on {tail}", "{head} (born {tail}", "{head} ({tail} -", "{head} ({tail} in * -"]
  date_of_death:
    head: PERSON
    tail: DATE
    phrase: ["{head} died in {tail}", "{head} was killed in {tail}", "{head} passed away in {tail}"]
    triggers: [die, death, pass away, kill, assassinate, execute, murder, d.]
    patterns: ["{head} died on {tail}", "{head} (* - {tail}", "{head} (* in * - {tail}", "{head} death in {tail}"]
  place_of_birth:
    head: PERSON
    tail: PLACE
    phrase: ["{head} was born in {tail}", "{head} is a native of {tail}"]
    triggers: [born, birth, birthplace, native]
    patterns: ["{head} (born * in {tail}"]
  place_of_residence:
    head: PERSON
    tail: PLACE
    phrase:
      - "{head} lived in {tail}"
      - "{head} moved to {tail}"
      - "{head} grew up in {tail}"
      - "{head} is based in {tail}"
    triggers: [live, reside, resident, move, settle, grow up, raise, home, relocate, emigrate, immigrate, base]
    patterns: ["{head} resides in {tail}", "{head} settled in {tail}", "{head} was raised in {tail}"]
  nationality:
    head: PERSON
    tail: NATION
    phrase: ["{head}'s nationality is {tail}", "{head} is a citizen of {tail}"]
    triggers: [citizen, citizenship, nationality, naturalize, actor, actress, artist, athlete, author,
      businessman, composer, director, footballer, journalist, musician, painter, player, poet, politician,
      scientist, singer, writer]
    patterns: ["{head} is a {tail}"]
  spouse:
    head: PERSON
    tail: PERSON
    symmetric: true
    phrase: ["{head} was married to {tail}", "{tail} is the wife of {head}", "{tail} is the husband of {head}"]
    triggers: [marry, marriage, wife, husband, spouse, wed, widow, widower, divorce]
    patterns: ["{head} married {tail}", "{head}'s wife {tail}", "{head}'s husband {tail}"]
  child_of:
    head: PERSON
    tail: PERSON
    phrase:
      - "{head} is the child of {tail}"
      - "{head} is the son of {tail}"
      - "{head} is the daughter of {tail}"
      - "{tail} is the father of {head}"
      - "{tail} is the mother of {head}"
    triggers: [son, daughter, child, father, mother, parent]
    patterns: ["{head} was born to {tail}", "{tail}'s son {head}", "{tail}'s daughter {head}",
      "{tail}'s children {head}", "{head}'s father {tail}", "{head}'s mother {tail}", "{head}'s parents {tail}"]
  employee_or_member_of:
    head: PERSON
    tail: ORG
    phrase:
      - "{head} worked for {tail}"
      - "{head} was a member of {tail}"
      - "{head} played for {tail}"
      - "{head} joined {tail}"
      - "{head} served in {tail}"
    triggers: [work, member, join, serve, play, employ, hire, teach, professor, director, president, manager,
      chairman, chair, CEO, officer, executive, editor, coach, partner, head, fellow, engineer, staff]
    patterns: ["{head} works at {tail}", "{head} teaches at {tail}", "{head} is a professor at {tail}"]
  educated_at:
    head: PERSON
    tail: ORG
    phrase: ["{head} studied at {tail}", "{head} graduated from {tail}", "{head} has a degree from {tail}"]
    triggers: [study, graduate, attend, educate, degree, student, alumnus, alumna, enrol, enroll, doctorate,
      PhD, Ph.D., MBA, bachelor, master, diploma, earn]
    patterns: ["{head} attended {tail}", "{head} was educated at {tail}", "{head} is a graduate of {tail}"]
  political_affiliation:
    head: PERSON
    tail: PARTY
    phrase: "{head} belongs to the political party {tail}"
    triggers: [politician, party, candidate, elect, represent, senator, MP]
    patterns: ["{head} is a politician for {tail}"]
  date_founded:
    head: ORG
    tail: DATE
    phrase: ["{head} was founded in {tail}", "{head} was established in {tail}", "{head} was formed in {tail}"]
    triggers: [found, establish, form, start, create, incorporate, launch, inception, set up, open]
    patterns: ["founded {head} in {tail}", "founded in {tail} {head}", "established in {tail} {head}"]
  headquarters:
    head: ORG
    tail: PLACE
    phrase: ["{head} is based in {tail}", "{head} is headquartered in {tail}", "{head} is located in {tail}"]
    triggers: [base, headquarter, headquarters, locate, head office]
    patterns: ["{tail}-based {head}"]
  ceo:
    head: ORG
    tail: PERSON
    phrase: ["{tail} is the CEO of {head}", "{tail} is the chief executive of {head}"]
    triggers: [CEO, chief executive]
    patterns: ["{head} CEO {tail}", "{head} chief executive {tail}"]
  founded_by:
    head: ORG
    tail: PERSON
    phrase: ["{head} was founded by {tail}", "{tail} is a founder of {head}"]
    triggers: [found, founder, cofounder, cofound, establish, start, create, form, set up]
    patterns: ["{tail} founded {head}", "{tail} established {head}", "{head} founder {tail}"]
  subsidiary_of:
    head: ORG
    tail: ORG
    phrase:
      - "{head} is a subsidiary of {tail}"
      - "{head} is owned by {tail}"
      - "{head} is a division of {tail}"
      - "{head} was acquired by {tail}"
    triggers: [subsidiary, own, division, unit, parent, arm, acquire, buy]
    patterns: ["{tail} owns {head}", "{tail} acquired {head}", "{tail} subsidiary {head}",
      "{tail} is the parent company of {head}", "{tail} is the parent of {head}"]
