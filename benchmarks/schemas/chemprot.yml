# ChemProt's five relation groups, written from their definitions and the unlabelled training text.
version: 1
exclusive: true

relations:
  activates:
    head: CHEMICAL
    tail: GENE
    phrase: ["{head} activates {tail}", "{head} increases {tail}", "{head} induces {tail}",
      "{head} up-regulates {tail}", "{head} stimulates {tail}"]
    triggers: [activate, activator, activation, increase, induce, induction, inducer, upregulate, up-regulate,
      upregulation, up-regulation, stimulate, stimulation, enhance, elevate, potentiate, promote]
    patterns: ["{tail} activator {head}", "{head}-induced {tail}", "{tail} is activated by {head}",
      "{tail} is induced by {head}", "{head} increased expression of {tail}", "activation of {tail} by {head}"]
  inhibits:
    head: CHEMICAL
    tail: GENE
    phrase: ["{head} inhibits {tail}", "{head} decreases {tail}", "{head} reduces {tail}",
      "{head} down-regulates {tail}", "{head} suppresses {tail}", "{head} blocks {tail}"]
    triggers: [inhibit, inhibitor, inhibition, inhibitory, decrease, reduce, reduction, downregulate,
      down-regulate, downregulation, down-regulation, suppress, suppression, block, blocker, attenuate,
      inactivate, abolish, repress]
    patterns: ["{tail} inhibitor {head}", "{head} is a {tail} inhibitor", "{head} is an inhibitor of {tail}",
      "{tail} is inhibited by {head}", "inhibition of {tail} by {head}", "{tail} blocker {head}"]
  agonist_of:
    head: CHEMICAL
    tail: GENE
    phrase: "{head} is an agonist of {tail}"
    triggers: [agonist, agonism, agonistic]
    patterns: ["{tail} agonist {head}", "{head} is a {tail} agonist", "{head} is an agonist at {tail}"]
  antagonist_of:
    head: CHEMICAL
    tail: GENE
    phrase: "{head} is an antagonist of {tail}"
    triggers: [antagonist, antagonism, antagonistic, antagonize]
    patterns: ["{tail} antagonist {head}", "{head} is a {tail} antagonist", "{head} is an antagonist at {tail}"]
  substrate_or_product_of:
    head: CHEMICAL
    tail: GENE
    phrase: ["{head} is a substrate of {tail}", "{head} is produced by {tail}", "{head} is metabolized by {tail}",
      "{head} is transported by {tail}", "{tail} catalyzes a conversion involving {head}"]
    triggers: [substrate, product, produce, metabolize, metabolism, metabolite, catalyze, catalyse, convert,
      conversion, transport, uptake, synthesis, biosynthesis, synthesize, hydrolyze, hydrolysis, oxidation,
      oxidize, formation, efflux]
    patterns: ["{tail} substrate {head}", "{head} is a substrate for {tail}", "{tail} converts {head}",
      "{tail} catalyzes conversion of {head}"]
