# The relations to extract. Each needs only `head`, `tail` and `phrase`; the other keys help it learn.
#
#   head, tail   Entity types: labels of the base pipeline, or names from `entities`. One or a list.
#   phrase       The relation as a plain statement. With several, the first is the most general.
#   triggers     Words that hint at it, looked for on the dependency path between the two mentions.
#                For a date or place in a parenthesis after a name, the path is the verb, dash or "(" before it.
#   patterns     Wordings that almost always mean it. A * stands for another mention.
#   max_path     The longest dependency path that counts, in place of triggers or as well.
#   symmetric    It holds both ways.
#   functional   A head has at most one tail, so a second one conflicts with a knowledge base.
#   examples, counter_examples   Sentences such as "{tail: Ada} founded {head: Acme}."
version: 1

# These pipelines read text that is unlike their training corpus, so they favour precision. Without this key, a
# build counts a label as positive from a probability of 0.2.
threshold: 0.45

entities:
  PLACE: [GPE, LOC]
  NATION: [NORP, GPE]
  PARTY:
    labels: [ORG]
    words: [Bolshevik, Christian Democrat, Communist, Conservative, Democrat, Democratic, Federalist, Labor,
      Labour, Liberal, Liberal Democrat, Libertarian, Nazi, Republican, Social Democrat, Socialist, Tory, Unionist,
      Whig]
  TITLE:
    words: [accountant, activist, actor, actress, administrator, admiral, adviser, advisor, ambassador, analyst,
      archaeologist, archbishop, architect, artist, astronaut, astronomer, athlete, attorney, attorney general,
      auditor, author, banker, barrister, bassist, biologist, bishop, board member, botanist, boxer, broadcaster,
      businessman, businesswoman, captain, CEO, CFO, chair, chair of the board, chairman, chairman of the board,
      chairman of the board of directors, chairperson, chairwoman, chairwoman of the board, chancellor, chef,
      chemist, chief accounting officer, chief administrative officer, chief commercial officer,
      chief compliance officer, chief executive, chief executive officer, chief financial officer,
      chief human resources officer, chief information officer, chief investment officer, chief justice,
      chief legal officer, chief marketing officer, chief medical officer, chief of staff,
      chief operating officer, chief product officer, chief revenue officer, chief risk officer,
      chief scientific officer, chief strategy officer, chief technology officer, CIO, CMO, co-founder, coach,
      colonel, columnist, comedian, commander, commissioner, composer, comptroller, conductor, congressman,
      congresswoman, consultant, controller, COO, corporate secretary, correspondent, councillor, cricketer,
      critic, CTO, curator, cyclist, dancer, dean, designer, detective, diplomat, director, drummer, economist,
      editor, engineer, entrepreneur, executive director, farmer, filmmaker, finance director, finance minister,
      financial advisor, footballer, foreign minister, founder, general counsel, general manager, general partner,
      goalkeeper, governor, guitarist, head coach, historian, imam, independent director, inventor, investor,
      journalist, judge, lawyer, lead director, lecturer, lieutenant, linguist, manager, managing director,
      managing partner, mathematician, mayor, member of the board, member of the board of directors, merchant,
      midfielder, minister, musician, non-executive director, novelist, nurse, painter, pastor, philosopher,
      photographer, physician, physicist, pianist, pilot, playwright, poet, politician, president, priest,
      prime minister, principal accounting officer, principal executive officer, principal financial officer,
      producer, professor, prosecutor, psychologist, publisher, rabbi, rapper, reporter, researcher, scholar,
      scientist, screenwriter, sculptor, secretary, secretary of state, senator, sergeant, singer, soldier,
      solicitor, songwriter, spokesman, spokesperson, spokeswoman, stockbroker, strategist, surgeon, swimmer,
      teacher, translator, treasurer, trustee, vice president, violinist, vocalist, writer]
  RELIGION:
    words: [Anglican, Anglicanism, atheist, Baptist, Buddhism, Buddhist, Calvinist, Catholic, Catholicism,
      Christian, Christianity, Episcopalian, evangelical, Hindu, Hinduism, Islam, Jain, Jew, Jewish, Judaism,
      Lutheran, Lutheranism, Methodism, Methodist, Mormon, Muslim, Orthodox, Orthodox Christian, Pentecostal,
      Presbyterian, Protestant, Protestantism, Quaker, Roman Catholic, Roman Catholicism, Shia, Shiite, Sikh,
      Sikhism, Sunni, Sunni Muslim, Unitarian, Zoroastrian]
  CRIME:
    words: [armed robbery, arson, assault, attempted murder, bank fraud, blackmail, bribery, burglary,
      conspiracy, contempt of court, corruption, defamation, drug trafficking, drunk driving, embezzlement,
      espionage, extortion, forgery, fraud, genocide, heresy, homicide, insider trading, kidnapping, libel,
      manslaughter, money laundering, murder, negligence, obstruction of justice, perjury, racketeering, rape,
      robbery, securities fraud, sedition, smuggling, tax evasion, tax fraud, terrorism, theft, treason,
      vandalism, war crimes, wire fraud]
  CAUSE_OF_DEATH:
    words: [accident, AIDS, Alzheimer's disease, aneurysm, brain tumor, brain tumour, breast cancer, cancer,
      car accident, car crash, cardiac arrest, cerebral hemorrhage, cholera, COVID-19, diabetes, drowning,
      drug overdose, dysentery, emphysema, fever, gunshot wound, heart attack, heart disease, heart failure,
      influenza, injuries, kidney failure, leukaemia, leukemia, liver cancer, liver failure, lung cancer,
      lymphoma, malaria, natural causes, overdose, pancreatic cancer, Parkinson's disease, plague, plane crash,
      pneumonia, prostate cancer, respiratory failure, sepsis, smallpox, stomach cancer, stroke, suicide,
      tuberculosis, typhoid, typhoid fever, typhus, yellow fever]

relations:
  date_of_birth:
    head: PERSON
    tail: DATE
    functional: true
    phrase: "{head} was born in {tail}"
    triggers: [born, birth, b., "("]
    patterns: ["{head} was born on {tail}", "{head} (born {tail}", "{head} ({tail} -", "{head} ({tail} in * -",
      "{head} ({tail}, * -"]
  date_of_death:
    head: PERSON
    tail: DATE
    functional: true
    phrase: ["{head} died in {tail}", "{head} was killed in {tail}", "{head} passed away in {tail}"]
    triggers: [die, death, pass away, kill, assassinate, execute, murder, d., suicide, drown, perish, "-", "–"]
    patterns: ["{head} died on {tail}", "{head} (* - {tail}", "{head} (* in * - {tail}", "{head} death in {tail}",
      "{head} (*, * - {tail}", "{head} (* in *, * - {tail}", "death of {head} in {tail}",
      "death of {head} on {tail}", "{head} death on {tail}"]
  place_of_birth:
    head: PERSON
    tail: PLACE
    functional: true
    phrase: ["{head} was born in {tail}", "{head} is a native of {tail}"]
    triggers: [born, birth, birthplace, native, "("]
    patterns: ["{head} (born * in {tail}", "{head} (born *, {tail}", "{head} (* in {tail} -",
      "{head} (*, {tail} -"]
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
    triggers: [marry, marriage, wife, husband, spouse, wed, widow, widower, divorce, ex-wife, ex-husband]
    patterns: ["{head} married {tail}", "{head}'s wife {tail}", "{head}'s husband {tail}",
      "{head} divorced {tail}"]
  child_of:
    head: PERSON
    tail: PERSON
    phrase:
      - "{head} is the child of {tail}"
      - "{head} is the son of {tail}"
      - "{head} is the daughter of {tail}"
      - "{tail} is the father of {head}"
      - "{tail} is the mother of {head}"
    triggers: [son, daughter, child, father, mother, parent, born to]
    patterns: ["{head} was born to {tail}", "{tail}'s son {head}", "{tail}'s daughter {head}",
      "{tail}'s children {head}", "{head}'s father {tail}", "{head}'s mother {tail}", "{head}'s parents {tail}",
      "{tail} has a son named {head}", "{tail} has a daughter named {head}", "{tail} has a child named {head}",
      "{tail} has a son called {head}", "{tail} has a daughter called {head}",
      "{tail} has children including {head}", "{head} was born in * to {tail}", "{head} was born on * to {tail}",
      "{head} was born on * in * to {tail}", "{head} was born in *, * to {tail}", "{tail} is a parent of {head}"]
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
      chairman, chair, CEO, officer, executive, editor, coach, partner, head, fellow, engineer, staff, counsel,
      treasurer, spokesman, spokeswoman, guitarist, bassist, drummer, keyboardist, vocalist, frontman, bandmate,
      goalkeeper, midfielder, striker, quarterback, captain, enlist, recruit, resign, retire, analyst, economist,
      researcher, lecturer, correspondent, spokesperson, CFO, COO, CTO, chairwoman, employee, trustee,
      professorship, quit, step down]
    patterns: ["{head} works at {tail}", "{head} teaches at {tail}", "{head} is a professor at {tail}",
      "{head} of {tail}", "{tail}'s {head}", "{head} signed with {tail}", "{head} signed for {tail}",
      "{head} was traded to {tail}", "{head} was transferred to {tail}", "{head} was loaned to {tail}",
      "{head} left {tail}", "{head} worked at {tail}", "{head} is the singer of {tail}", "{tail} singer {head}",
      "{head} was drafted by {tail}", "{head} was the leader of {tail}", "{head} was the commander of {tail}",
      "{head} commanded {tail}", "{tail} leader {head}", "{head} resigned from {tail}",
      "{head} retired from {tail}", "{head} served on the board of {tail}", "{head} sits on the board of {tail}",
      "{head} is a member of the board of directors of {tail}", "{head} was with {tail}",
      "{head} rejoined {tail}"]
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
    triggers: [politician, party, candidate, elect, senator, MP, ticket, nominee]
    patterns: ["{head} is a politician for {tail}", "{head} is a {tail}", "{head} represented {tail} in"]
  date_founded:
    head: ORG
    tail: DATE
    functional: true
    phrase: ["{head} was founded in {tail}", "{head} was established in {tail}", "{head} was formed in {tail}"]
    triggers: [found, establish, form, start, create, incorporate, launch, inception, set up, open]
    patterns: ["founded {head} in {tail}", "founded in {tail} {head}", "established in {tail} {head}",
      "founding of {head} in {tail}"]
  headquarters:
    head: ORG
    tail: PLACE
    functional: true
    phrase: ["{head} is based in {tail}", "{head} is headquartered in {tail}", "{head} is located in {tail}"]
    triggers: [base, headquarter, headquarters, head office]
    patterns: ["{tail}-based {head}"]
  ceo:
    head: ORG
    tail: PERSON
    phrase: ["{tail} is the CEO of {head}", "{tail} is the chief executive of {head}"]
    triggers: [CEO, chief executive]
    patterns: ["{head} CEO {tail}", "{head} chief executive {tail}", "{tail} serves as CEO of {head}"]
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
    triggers: [subsidiary, own, division, unit, parent, acquire, acquisition, buy, purchase, takeover, take over]
    patterns: ["{tail} owns {head}", "{tail} acquired {head}", "{tail} subsidiary {head}",
      "{tail} is the parent company of {head}", "{tail} is the parent of {head}", "{tail} bought {head}",
      "{tail} purchased {head}", "{tail} took over {head}", "{head} was bought by {tail}",
      "{head} was purchased by {tail}", "{head} was taken over by {tail}", "{tail}'s acquisition of {head}",
      "{tail}'s purchase of {head}", "{tail}'s takeover of {head}", "{head}'s acquisition by {tail}",
      "{head}'s purchase by {tail}", "{head}'s takeover by {tail}", "acquisition of {head} by {tail}",
      "purchase of {head} by {tail}", "takeover of {head} by {tail}",
      "{tail} completed the acquisition of {head}", "{tail} completed the purchase of {head}",
      "{tail} completed the takeover of {head}", "{head} is part of {tail}", "{head} is a unit of {tail}",
      "{head} belongs to {tail}", "{head} is controlled by {tail}",
      "{head} is a wholly owned subsidiary of {tail}", "{head} is a wholly-owned subsidiary of {tail}",
      "{head}'s parent {tail}", "{head}'s parent company {tail}", "{tail} wholly owned subsidiary {head}",
      "{tail} wholly-owned subsidiary {head}", "{head} is an arm of {tail}"]
  place_of_death:
    head: PERSON
    tail: PLACE
    functional: true
    phrase: ["{head} died in {tail}", "{head} was killed in {tail}"]
    triggers: [die, death, pass away, kill, assassinate, "-", "–"]
    patterns: ["{head} (* - * in {tail}", "{head} (* in * - * in {tail}", "{head} (*, * - *, {tail}"]
  cause_of_death:
    head: PERSON
    tail: CAUSE_OF_DEATH
    phrase: "{head} died of {tail}"
    triggers: [die, death, pass away, kill, succumb]
  sibling:
    head: PERSON
    tail: PERSON
    symmetric: true
    phrase: ["{head} and {tail} are siblings", "{head} is the brother of {tail}", "{head} is the sister of {tail}"]
    triggers: [brother, sister, sibling, twin]
    patterns: ["{head}'s brother {tail}", "{head}'s sister {tail}", "sons {head} and {tail}",
      "daughters {head} and {tail}", "children {head} and {tail}", "brothers {head} and {tail}",
      "sisters {head} and {tail}"]
  other_family:
    head: PERSON
    tail: PERSON
    symmetric: true
    phrase:
      - "{head} is a cousin of {tail}"
      - "{head} is an uncle or aunt of {tail}"
      - "{head} is a nephew or niece of {tail}"
      - "{head} is a grandfather or grandmother of {tail}"
      - "{head} is a grandson or granddaughter of {tail}"
    triggers: [cousin, uncle, aunt, nephew, niece, grandfather, grandmother, grandson, granddaughter, grandchild]
  title:
    head: PERSON
    tail: TITLE
    phrase: "{head} was a {tail}"
    max_path: 2
    patterns: ["{head} served as {tail}", "{head} worked as {tail}", "{head} acted as {tail}",
      "{head} was appointed as {tail}", "{head} was named as {tail}", "{head} was elected as {tail}",
      "{head} was hired as {tail}", "{head} was promoted to {tail}", "{head} joined as {tail}",
      "{head} took over as {tail}", "appointed {head} as {tail}", "named {head} as {tail}",
      "{head} held the position of {tail}", "{head} held the post of {tail}", "{head} resigned as {tail}",
      "{head} retired as {tail}", "{head} stepped down as {tail}"]
  religion:
    head: PERSON
    tail: RELIGION
    phrase: ["{head}'s religion is {tail}", "{head} converted to {tail}"]
    max_path: 2
  charged_with:
    head: PERSON
    tail: CRIME
    phrase: ["{head} was charged with {tail}", "{head} was convicted of {tail}", "{head} was accused of {tail}"]
    triggers: [charge, convict, accuse, indict, guilty, arrest, sentence, trial, jail, conviction]
  top_member:
    head: ORG
    tail: PERSON
    phrase: ["{tail} is a top executive of {head}", "{tail} is the president of {head}",
      "{tail} is the chairman of {head}"]
    triggers: [CEO, CFO, COO, CTO, president, chairman, chairwoman, chair, chief, director, head, lead, leader]
  shareholder:
    head: ORG
    tail: [PERSON, ORG]
    phrase: ["{tail} is a shareholder in {head}", "{tail} holds a stake in {head}"]
    triggers: [shareholder, stake, share, stockholder, invest, investor]
  number_of_employees:
    head: ORG
    tail: CARDINAL
    phrase: ["{head} has {tail} employees", "{head} has {tail} members"]
    triggers: [employ, employee, staff, worker, workforce, member]
  date_dissolved:
    head: ORG
    tail: DATE
    functional: true
    phrase: ["{head} was dissolved in {tail}", "{head} closed in {tail}"]
    triggers: [dissolve, disband, close, cease, liquidate, defunct, fold, shut, wind up, break up, abolish,
      disestablish]
  acquired:
    head: ORG
    tail: ORG
    phrase: ["{head} acquired {tail}", "{head} bought {tail}", "{head} took over {tail}"]
    qualifiers: {price: MONEY}
    triggers: [acquire, acquisition, buy, purchase, takeover, take over, reacquire, buyout]
    max_path: 3
    patterns: ["{head} purchased {tail}", "{tail} was acquired by {head}", "{tail} was sold to {head}",
      "{tail} was bought by {head}", "{tail} was purchased by {head}", "{tail} was taken over by {head}",
      "{head}'s acquisition of {tail}", "{head}'s purchase of {tail}", "{head}'s takeover of {tail}",
      "{tail}'s acquisition by {head}", "{tail}'s purchase by {head}", "{tail}'s takeover by {head}",
      "acquisition of {tail} by {head}", "purchase of {tail} by {head}", "takeover of {tail} by {head}",
      "{head} completed the acquisition of {tail}", "{head} completed the purchase of {tail}",
      "{head} completed the takeover of {tail}", "sold {tail} to {head}", "sale of {tail} to {head}",
      "{head} paid * for {tail}", "{head} completed the * acquisition of {tail}"]
