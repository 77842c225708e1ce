# tacred.yml for Re-TACRED, whose three "branch" relations replace the "headquarters" ones and hold wherever an
# organisation has a site. The other 26 relations are the same. The types are those of the data set's own spans,
# so this schema is not for plain text. docs/examples.md has the command, and docs/schema.md the keys.
version: 1
exclusive: true

entities:
  # TACRED types "French" apart from "France", and either can stand for the country.
  NATION: [COUNTRY, NATIONALITY]

relations:
  per:title:
    head: PERSON
    tail: TITLE
    phrase: "{head} is a {tail}"
    max_path: 2
  per:religion:
    head: PERSON
    tail: RELIGION
    phrase: "{head}'s religion is {tail}"
    max_path: 2
  per:charges:
    head: PERSON
    tail: CRIMINAL_CHARGE
    phrase: ["{head} was charged with {tail}", "{head} was convicted of {tail}", "{head} was accused of {tail}"]
    triggers: [charge, convict, accuse, indict, guilty, arrest, sentence, trial, jail, count]
  per:spouse:
    head: PERSON
    tail: PERSON
    symmetric: true
    phrase: ["{head} was married to {tail}", "{tail} is the wife of {head}", "{tail} is the husband of {head}"]
    triggers: [marry, marriage, wife, husband, spouse, wed, widow, widower, divorce]
  per:siblings:
    head: PERSON
    tail: PERSON
    symmetric: true
    phrase: ["{head} is a sibling of {tail}", "{head} is the brother of {tail}", "{head} is the sister of {tail}"]
    triggers: [brother, sister, sibling, twin]
  per:other_family:
    head: PERSON
    tail: PERSON
    symmetric: true
    phrase: ["{head} is a relative of {tail}", "{head} is a cousin of {tail}"]
    triggers: [relative, cousin, uncle, aunt, nephew, niece, grandfather, grandmother, grandson, granddaughter,
      grandchild, stepson, stepdaughter]
  per:employee_of:
    head: PERSON
    tail: ORGANIZATION
    phrase: ["{head} worked for {tail}", "{head} was a member of {tail}"]
    triggers: [work, member, join, serve, employ, hire, professor, director, president, manager, chairman,
      officer, executive, editor, analyst, spokesman, spokeswoman]
  per:schools_attended:
    head: PERSON
    tail: ORGANIZATION
    phrase: ["{head} studied at {tail}", "{head} graduated from {tail}"]
    triggers: [study, graduate, attend, educate, degree, student, alumnus, enroll, doctorate]
  per:date_of_birth:
    head: PERSON
    tail: DATE
    functional: true
    phrase: "{head} was born on {tail}"
    triggers: &birth [born, birth, birthplace, native]
  per:date_of_death:
    head: PERSON
    tail: DATE
    functional: true
    phrase: "{head} died on {tail}"
    triggers: &death [die, death, pass away, kill, assassinate, succumb]
  per:cause_of_death:
    head: PERSON
    tail: CAUSE_OF_DEATH
    phrase: "{head} died of {tail}"
    triggers: *death
  per:city_of_birth:
    head: PERSON
    tail: CITY
    functional: true
    phrase: ["{head} was born in the city of {tail}", "{head} was born in {tail}"]
    triggers: *birth
  per:stateorprovince_of_birth:
    head: PERSON
    tail: STATE_OR_PROVINCE
    functional: true
    phrase: ["{head} was born in the state of {tail}", "{head} was born in {tail}"]
    triggers: *birth
  per:country_of_birth:
    head: PERSON
    tail: NATION
    functional: true
    phrase: ["{head} was born in the country of {tail}", "{head} was born in {tail}"]
    triggers: *birth
  per:city_of_death:
    head: PERSON
    tail: CITY
    functional: true
    phrase: ["{head} died in the city of {tail}", "{head} died in {tail}"]
    triggers: *death
  per:stateorprovince_of_death:
    head: PERSON
    tail: STATE_OR_PROVINCE
    functional: true
    phrase: ["{head} died in the state of {tail}", "{head} died in {tail}"]
    triggers: *death
  per:country_of_death:
    head: PERSON
    tail: NATION
    functional: true
    phrase: ["{head} died in the country of {tail}", "{head} died in {tail}"]
    triggers: *death
  per:cities_of_residence:
    head: PERSON
    tail: CITY
    phrase: ["{head} lived in the city of {tail}", "{head} lived in {tail}"]
    triggers: &residence [live, reside, resident, move, settle, grow up, raise, home]
  per:stateorprovinces_of_residence:
    head: PERSON
    tail: STATE_OR_PROVINCE
    phrase: ["{head} lived in the state of {tail}", "{head} lived in {tail}"]
    triggers: *residence
  per:countries_of_residence:
    head: PERSON
    tail: NATION
    phrase: ["{head} lived in the country of {tail}", "{head} lived in {tail}"]
    triggers: *residence
  org:founded:
    head: ORGANIZATION
    tail: DATE
    functional: true
    phrase: "{head} was founded in {tail}"
    triggers: [found, establish, form, start, create, launch, set up]
  org:founded_by:
    head: ORGANIZATION
    tail: PERSON
    phrase: ["{head} was founded by {tail}", "{tail} is a founder of {head}"]
    triggers: [found, founder, cofounder, establish, form, start, create, set up]
  org:dissolved:
    head: ORGANIZATION
    tail: DATE
    functional: true
    phrase: "{head} was dissolved in {tail}"
    triggers: [dissolve, disband, close, collapse, liquidate, defunct, shut]
  org:shareholders:
    head: ORGANIZATION
    tail: [PERSON, ORGANIZATION]
    phrase: ["{tail} is a shareholder in {head}", "{tail} holds a stake in {head}"]
    triggers: [shareholder, stake, share, stockholder, invest, investor]
  org:top_members/employees:
    head: ORGANIZATION
    tail: PERSON
    phrase: ["{tail} is a leader of {head}", "{tail} is the president of {head}", "{tail} is the chairman of {head}"]
    triggers: [CEO, president, chairman, chairwoman, chief, director, executive, head, lead, leader, secretary]
  org:number_of_employees/members:
    head: ORGANIZATION
    tail: NUMBER
    phrase: ["{head} has {tail} employees", "{head} has {tail} members"]
    triggers: [employ, employee, staff, worker, workforce, member]
  org:city_of_branch:
    head: ORGANIZATION
    tail: CITY
    phrase: ["{head} has a branch in the city of {tail}", "{head} has a branch in {tail}"]
    triggers: &branch [base, headquarter, headquarters, locate, branch, office, plant, factory, operate]
  org:stateorprovince_of_branch:
    head: ORGANIZATION
    tail: STATE_OR_PROVINCE
    phrase: ["{head} has a branch in the state of {tail}", "{head} has a branch in {tail}"]
    triggers: *branch
  org:country_of_branch:
    head: ORGANIZATION
    tail: NATION
    phrase: ["{head} has a branch in the country of {tail}", "{head} has a branch in {tail}"]
    triggers: *branch
