"""The English lexicon."""

import re
from functools import lru_cache

from .base import Lexicon
from .mentions import build_english_mention_lexicon
from .words import split_words


def _map_to_pronouns(he: str, she: str, either: str = "") -> dict[str, str]:
    return {word: form for form, words in (("he", he), ("she", she), ("", either)) for word in words.split()}


@lru_cache(maxsize=100_000)
def _stem_word(word: str) -> str:
    stem = re.sub(r"(?<=\w{2})(?:(?<![aeiou])ying|ied|ies|ing|ed|es|e)$|(?<=\w{3})(?:(?<!s)s|y)$", "", word)
    return re.sub(r"(?<=\w\w)([a-z])\1$", r"\1", stem)


def build_english_lexicon() -> Lexicon:
    month = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"  # noqa: E501
    day, year = r"\d\d?(?:st|nd|rd|th)?", r"(?:1\d|20)\d\d"
    pronouns = {
        ("PERSON", "he"): "he him his himself",
        ("PERSON", "she"): "she her hers herself",
        ("PERSON", "I"): "i me my myself",
        ("ORG", "it"): "it its itself",
        ("ORG", "we"): "we our us",
    }
    organizations = """inc corp corporation ltd llc llp plc gmbh co company group holdings university college
        school institute academy seminary conservatory polytechnic party association society foundation club
        fc bank council committee ministry agency airlines airways records systems technologies industries
        partners ventures capital media press league federation army navy orchestra labs solutions"""
    roles = split_words(
        """ceo cfo cto coo president vice chairman chairwoman chair director manager managing executive
        chief officer founder co cofounder co-founder partner professor secretary minister prime senator
        governor mayor member head senior general king queen prince princess duke duchess earl count lord
        lady sir dame dr dr. mr mr. mrs mrs. ms ms. jr jr. sr sr. captain colonel lieutenant bishop board
        bachelor master doctor phd ph.d. mba ba b.a. ma m.a. bs b.s. bsc msc m.s. mp obe cbe mbe fellow
        assistant associate deputy editor owner vp father mother son daughter wife husband née"""
    )
    ranks = split_words(
        """commander admiral marshal commodore brigadier sergeant corporal major flag rear chancellor
        ambassador treasurer speaker justice judge attorney commissioner archbishop pope emperor empress
        baron baroness countess viscount marquess knight companion reverend pro tempore"""
    )
    # Each lemma, then its forms. Those that are also another common word (found, left, saw, rose) are omitted.
    irregular_verbs = """become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought
        catch/caught choose/chose/chosen come/came deal/dealt draw/drew/drawn drive/drove/driven eat/ate/eaten
        feed/fed fight/fought flee/fled fly/flew/flown get/got/gotten give/gave/given go/goes/went/gone
        grow/grew/grown hold/held keep/kept know/knew/known lead/led lend/lent lose/lost make/made meet/met
        oversee/oversaw/overseen pay/paid run/ran say/said seek/sought sell/sold send/sent shoot/shot
        sing/sang/sung speak/spoke/spoken spend/spent spin/spun steal/stole/stolen strike/struck
        take/took/taken teach/taught tell/told undergo/underwent/undergone win/won write/wrote/written"""
    return Lexicon(
        language="en",
        stem=_stem_word,
        irregular_verbs={
            form: verb.partition("/")[0] for verb in irregular_verbs.split() for form in verb.split("/")[1:]
        },
        stop_words=split_words(
            """a an the this that these those is are was were be been being am has have had having do does did
            who which also later then now currently formerly originally first his her its their my our 's ’s '
            ’ " “ ” ` `` '' not never"""
        ),
        prepositions=split_words("of in on at by to for from with as into and or"),
        pronouns={word: key for key, words in pronouns.items() for word in words.split()},
        object_pronouns=split_words("him her"),
        relative_pronouns={
            **dict.fromkeys(("who", "whom", "whose"), split_words("PERSON")),
            **dict.fromkeys(("which", "where", "that"), split_words("ORG GPE LOC FAC")),
        },
        definite=split_words("the this"),
        possessive=split_words("'s ’s ' ’"),
        nouns=dict.fromkeys(split_words("company firm corporation startup organization organisation"), "ORG"),
        mentions=build_english_mention_lexicon(),
        name_cues=dict.fromkeys(organizations.split(), "ORG"),
        person="PERSON",
        glosses={
            "ORG": "organization",
            "PER": "person",
            "GPE": "place",
            "LOC": "place",
            "NORP": "nationality",
            "CARDINAL": "number",
        },
        no_relation="is irrelevant to",
        name_labels=("ORG", "PERSON", "GPE"),
        confusable_labels={
            "PERSON": ("ORG", "GPE"),
            "ORG": ("PERSON", "GPE"),
            "GPE": ("PERSON", "ORG"),
            "FAC": ("ORG",),
            "LOC": ("ORG",),
            "NORP": ("ORG", "PERSON"),
            "PRODUCT": ("ORG", "PERSON"),
            "WORK_OF_ART": ("ORG", "PERSON"),
            "EVENT": ("ORG",),
            "LAW": ("ORG",),
        },
        roles=roles,
        roles_and_ranks=roles | ranks,
        titles=_map_to_pronouns(
            "mr sir lord king prince duke earl count baron emperor pope",
            "mrs ms miss lady dame queen princess duchess countess baroness empress",
            "dr prof professor president senator general captain rev",
        ),
        relatives=_map_to_pronouns(
            "husband father son brother uncle nephew grandfather grandson",
            "wife widow mother daughter sister aunt niece grandmother granddaughter",
            "cousin child children sons daughters brothers sisters siblings parents",
        ),
        given_names=_map_to_pronouns(
            """adam ahmed alan albert alexander alfred ali andrew anthony antonio arthur ben benjamin bill bob
            brian bruce carl carlos charles christopher daniel david dennis donald douglas edgar edmund edward
            eric ernest francis frank franz fred frederick friedrich gary george giovanni gordon hans harold
            harry heinrich henry herbert howard hugh hugo ian isaac ivan jack jacob jacques james jason jeff
            jeffrey jim joe johann john jonathan jose josé joseph joshua juan karl keith kenneth kevin larry
            lawrence leo leonard louis luis luke mark martin matthew michael mike mohammed muhammad neil
            nicholas oliver omar oscar otto patrick paul pedro peter philip pierre ralph raymond richard
            robert roger ronald roy ryan samuel scott simon stephen steve steven theodore thomas tim timothy
            tom tony victor vincent vladimir walter wilhelm william""",
            """ada agnes alice amanda amy angela ann anna anne barbara beatrice betty carol caroline catherine
            charlotte claire clara deborah diana diane donna dorothy edith eleanor elena elizabeth ella ellen
            emily emma eva eve fatima florence frances grace hannah harriet helen ingrid irene isabel isabella
            jane janet jennifer jessica joan josephine judith julia julie karen kate katherine kathleen laura
            linda lisa louise lucy margaret maria marie martha mary melinda melissa michelle nancy nicole nina
            olga olivia patricia priya rachel rebecca rose ruth sally sandra sara sarah sofia sophia sophie
            stephanie susan teresa victoria virginia""",
        ),
        spouse_terms=split_words("wife husband widow"),
        indirect_relatives={
            f"god{term}": term
            for term in split_words("father mother parent parents son sons daughter daughters child children")
        },
        associates=split_words(
            """friend colleague assistant aide associate acquaintance neighbor neighbour classmate roommate
            boss deputy secretary lawyer attorney solicitor accountant agent manager adviser advisor spokesman
            spokeswoman spokesperson publicist doctor physician surgeon dentist nurse driver chauffeur bodyguard
            gardener cook chef butler nanny servant landlord tenant client teacher tutor mentor coach trainer
            student pupil protege protégé apprentice disciple follower fan admirer supporter ally critic rival
            opponent enemy biographer publisher editor translator successor predecessor heir descendant ancestor
            competitor supplier customer
            relative girlfriend boyfriend lover fiancé fiancée killer employee godfather godmother godson
            goddaughter stepfather stepmother stepson stepdaughter"""
        ),
        offices=split_words("ceo cfo coo cto chairman chairwoman president director founder treasurer head"),
        title_prefixes=split_words(
            "vice deputy assistant associate senior executive chief co acting interim"
        ),
        title_suffixes=frozenset(
            ("- in - chief", "- at - large", "- general", "- elect", "- designate", "general", "emeritus")
        ),
        possessive_brands=split_words(
            """mcdonald macy moody poor sainsbury wendy lowe kohl sotheby christie lloyd domino levi kellogg
            arby denny barron jerry john joe children women people king queen"""
        ),
        equity_nouns=split_words("stake stakes shareholder shareholders shareholding shares"),
        transparent_nouns=split_words(
            """family household home parent faith religion belief tradition church community upbringing
            background descent heritage origin convert charge count case offence offense allegation conviction
            scheme plot scandal attempt complication infection attack epidemic outbreak pandemic battle position
            post role job title rank duty career degree citizenship nationality passport group chain brand band
            club party movement school college university"""
        ),
        organization_units=split_words(
            """board faculty staff team squad side division department unit branch office arm subsidiary business
            operation committee council cabinet government administration campaign program programme academy
            system lab laboratory class course rank force service"""
        ),
        event_verbs=split_words(
            """sue meet march protest demonstrate rally picket strike boycott testify criticize criticise
            denounce confront interview visit tour arrest detain fine prosecute defeat beat speak unveil"""
        ),
        linking_verbs=split_words("include comprise number feature involve name call"),
        oblique_prepositions=split_words("in on at to from near"),
        alignment_cues=split_words("respectively"),
        reciprocal_pronouns=frozenset({("each", "other"), ("one", "another")}),
        distributive_cues=split_words("both each"),
        honours=split_words(
            """gbe kbe dbe cbe obe mbe bem gcb kcb cb gcmg kcmg cmg gcvo kcvo cvo lvo mvo kg kt om ch vc gc gm
            dso dsc dfc dcm dfm dsm afc mc mm ac ao am oam cc oc cm cd onz onzm mnzm cnzm qso pc qc kc jp dl
            mp mep mla msp frs frse frsc frsl frgs frcs frcp fba fsa"""
        ),
        generational_suffixes=split_words("jr jr. sr sr."),
        particles=split_words("de de' del della di da du la le van von der den bin ibn al '"),
        locatives=split_words("in at near into from across throughout within outside"),
        alias_cues=split_words(
            "known called named nicknamed renamed aka née formerly born or abbreviated dba"
        ),
        birth_name_cues=split_words("born née"),
        date_pattern=re.compile(
            rf"\b(?:(?:{day} (?:of )?{month}|{month} {day}|{month}),? {year}"
            rf"|\d\d?[./-]\d\d?[./-]{year}|{year}-\d\d-\d\d|{year})\b"
        ),
        period_patterns={
            "AGE": re.compile(r"\bage[ds]?\b|\bold$|birthday|^\d\d?$"),
            "DURATION": re.compile(
                r"^(?!.*\b(?:later|earlier|ago|after|before|last|next|following|previous|same|this|that)\b)"
                r".*(?:(?:day|week|month|year|decade|season)s|centuries|^(?:an?|one) (?:day|week|month|year))$"
            ),
        },
        negations=split_words("not n't n’t never no neither nor none"),
        negation_exceptions=split_words("only just merely simply longer until least"),
        denial_cues=split_words(
            """deny refuse decline fail reject refute dispute disprove debunk retract false untrue incorrect
            baseless unfounded falsely wrongly mistakenly erroneously incorrectly"""
        ),
        falsehood_nouns=split_words("lie myth hoax fabrication falsehood misconception fiction nonsense"),
        rejection_phrases=frozenset(
            {
                ("rather", "than"),
                ("instead", "of"),
                ("rule", "out"),
                ("decide", "against"),
                ("lie", "about"),
                ("contrary", "to"),
            }
        ),
        claim_rejection_verbs=split_words("dismiss contradict rebut withdraw"),
        modals=split_words("would could might may should will 'll ’ll"),
        future_in_past_cues=split_words("later eventually subsequently soon then afterwards ultimately"),
        conditional_cues=split_words(
            "if whether unless suppose supposing perhaps maybe possibly almost nearly"
        ),
        nonfactual_predicates=split_words(
            """plan hope want wish intend aim expect try attempt seek consider propose apply threaten promise
            speculate speculation doubt wonder imagine dream pretend unlikely contemplate mull"""
        ),
        intention_predicates=split_words(
            """offer bid talk negotiate negotiation effort option look invitation invite urge likely willing eager
            keen tip suppose right"""
        ),
        future_modals=split_words("will 'll ’ll shall"),
        reported_future_modals=split_words("would"),
        speech_verbs=split_words("say announce state confirm report tell add write show argue maintain"),
        plan_predicates=split_words(
            """plan agree agreement intend intention expect propose proposal promise prepare pledge vow poise
            schedule slate due deal contract commit"""
        ),
        plan_modifiers=split_words(
            "planned proposed pending upcoming forthcoming incoming designate elect intended scheduled"
        ),
        commitment_predicates=split_words(
            "engage engagement betroth nominate nomination ready clear clearance approval arrange"
        ),
        decision_verbs=split_words("decide choose select pick tap elect opt vote sign name appoint ask"),
        succession_modifiers=split_words("next future designated to-be"),
        selection_verbs=split_words(
            "name appoint choose select pick tap elect nominate designate announce confirm introduce hire"
        ),
        possibility_modifiers=split_words("possible potential prospective likely aspiring would-be"),
        schedule_phrases=frozenset(
            (*words.split("_"), "to")
            for words in ("is", "are", "set", "about", "going", "moves", "in_line", "on_track", "on_course")
        ),
        completion_verbs=split_words("complete close finalize finalise consummate"),
        scheduled_verbs=split_words("acquire buy purchase join merge become leave retire resign step"),
        allegation_predicates=split_words(
            "allege allegation claim accuse accusation suspect suspicion purport contend rumor rumour"
        ),
        allegation_modifiers=split_words(
            """alleged allegedly purported purportedly supposedly reportedly reputedly suspected rumored
            rumoured unconfirmed unverified unproven unsubstantiated"""
        ),
        allegation_sources=split_words(
            "lawsuit suit complaint indictment prosecutor prosecution plaintiff accuser allegation rumor rumour"
        ),
        hearsay_participles=split_words("said believed thought reported reputed"),
        attribution_markers=split_words("according"),
        event_nouns=split_words("acquisition takeover purchase buyout merger sale marriage wedding bid"),
        unrealized_cues=split_words(
            """possible potential prospective attempt fail abort abandon cancel scrap
            drop block veto reject postpone consider contemplate explore weigh mull discuss seek off"""
        ),
    )
