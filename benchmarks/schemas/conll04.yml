# CoNLL04's five relations, written from their definitions and the unlabelled training text.
version: 1

relations:
  kill:
    head: PERSON
    tail: PERSON
    phrase: ["{head} killed {tail}", "{head} assassinated {tail}", "{head} shot {tail}"]
    triggers: [kill, killer, assassinate, assassination, assassin, murder, shoot, shot, slay, slaying, death]
    patterns: ["{tail} was killed by {head}", "{tail} was assassinated by {head}", "{tail} was shot by {head}",
      "{head} the assassin of {tail}", "{tail}'s assassin {head}", "{tail}'s killer {head}"]
  live_in:
    head: PERSON
    tail: LOC
    phrase: ["{head} is from {tail}", "{head} lives in {tail}", "{head} was born in {tail}"]
    triggers: [live, born, home, native, resident, of, from, president, minister, governor, leader, Sen., Rep., Gov.]
    patterns: ["{head} of {tail}", "{tail} President {head}", "{tail}'s {head}", "{head} of *, {tail}",
      "{tail} Gov. {head}"]
  work_for:
    head: PERSON
    tail: ORG
    phrase: ["{head} works for {tail}", "{head} is a member of {tail}"]
    triggers: [work, spokesman, spokeswoman, director, president, chairman, head, chief, official, officer,
      professor, secretary, manager, executive, leader, analyst, member, editor, of]
    patterns: ["{head} of {tail}", "{tail} spokesman {head}", "{tail}'s {head}"]
  orgbased_in:
    head: ORG
    tail: LOC
    phrase: ["{head} is based in {tail}", "{head} is located in {tail}"]
    triggers: [base, headquarters, locate, in, of]
    patterns: ["{head} in {tail}", "{head} of {tail}", "{tail}-based {head}", "{tail}'s {head}", "{tail} {head}",
      "{head} in *, {tail}", "{tail} ({head})", "{tail}, * ({head})"]
  located_in:
    head: LOC
    tail: LOC
    phrase: ["{head} is located in {tail}", "{head} is a part of {tail}"]
    triggers: [in, locate, capital, province, state, region]
    patterns: ["{head}, {tail}", "{head} in {tail}", "{tail}'s {head}"]
