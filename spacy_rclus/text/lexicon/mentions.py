"""The word classes that type, delimit and link mentions."""

from dataclasses import dataclass, field

from .words import Words, split_words


@dataclass(frozen=True)
class MentionLexicon:
    descriptors: dict[str, str] = field(default_factory=dict)
    """From a common noun to the label of a name that it describes: "the band Norvik"."""
    argument_labels: dict[tuple[str, str], str] = field(default_factory=dict)
    """From a governing word, and a preposition or a dependency label, to the argument's probable label."""
    final_cues: dict[str, str] = field(default_factory=dict)
    """From the last word of a name to its label."""
    club_affixes: Words = frozenset()
    honorifics: Words = frozenset()
    """Only a person's name follows these."""
    general_nouns: Words = frozenset()
    """These can refer to any organization, whichever noun has described it."""
    collective_nouns: Words = frozenset()
    """An organization that one of these describes can take a plural pronoun."""
    plural_pronouns: Words = frozenset()
    first_person: dict[str, str] = field(default_factory=dict)
    """From the subject form of a first-person pronoun to the label of an author who uses it."""
    contrastive_modifiers: Words = frozenset()
    """A noun phrase with one of these introduces another entity: "the parent company"."""
    designators: Words = frozenset()
    """Words that end a company's name, and that its short name omits."""
    connectors: Words = frozenset()
    """Function words inside a name, which its acronym may omit."""
    definition_verbs: Words = frozenset()
    """These follow a defined term: '"Buyer" means Acme'."""
    transaction_terms: Words = frozenset()
    """Defined terms that follow a party's name, but do not refer to it: '(the "Merger")'."""
    job_titles: Words = frozenset()
    """The head nouns of job titles."""
    title_modifiers: Words = frozenset()
    departments: Words = frozenset()
    """Words of a job title's complement: "Vice President of Sales"."""
    portfolio_titles: Words = frozenset()
    """Job titles whose complement is a subject, and not an organization: "Professor of Roman Law"."""
    appointment_verbs: Words = frozenset()
    """Verbs that take "as" and a job title."""
    fragment_verbs: Words = frozenset()
    """These open a sentence without a subject, where NER takes them for part of a name: "Joined Acme in 1990"."""
    subject_fields: Words = frozenset()
    """The value of a field with one of these names is the subject of the next fields: "Name: Ada Berg"."""
    articles: Words = frozenset()
    exchanges: Words = frozenset()
    """Stock exchanges, which precede a ticker."""
    currencies: Words = frozenset()
    multipliers: Words = frozenset()


def _map_to_labels(**words_by_label: str) -> dict[str, str]:
    return {word: label for label, words in words_by_label.items() for word in words.split()}


def build_english_mention_lexicon() -> MentionLexicon:
    collectives = "band group duo trio quartet quintet supergroup ensemble collective team club side squad"
    # Each entry is the forms of a governing word, a colon, and the links to its argument.
    frames = _map_to_labels(
        PERSON="""born/died/married/graduated/studied/retired/resigned/divorced:nsubj
        born/married/educated/elected/appointed/buried/baptized/killed:nsubjpass married/marry/marrying:dobj
        married/marriage:to son/sons/daughter/daughters/child/children/wife/husband/widow:of
        father/mother/brother/sister/nephew/niece/grandson/granddaughter/cousin:of
        son/sons/daughter/daughters/wife/husband/widow/father/mother/brother/death/birth:poss""",
        ORG="""play/plays/played/playing/signed/signing/signs/debut/player/appearances:for
        signed/signing/contract/merged/merge/merger:with loaned/transferred:to
        member/members/subsidiary/subsidiaries/affiliate/ceo/cfo/coo/cto/chairman/chairwoman/founder:of
        cofounder/acquisition/takeover/vocalist/frontman/guitarist/drummer/bassist/singer/shares:of
        acquire/acquires/acquired/acquiring/rejoined:dobj headquartered/disbanded/incorporated/acquired:nsubjpass
        disbanded/acquired/acquires:nsubj subsidiary/subsidiaries/shares/headquarters/shareholders/revenue:poss""",
        GPE="""born/died/lives/lived/living/resides/resided/settled/raised/based/headquartered/located:in
        born/died/lives/lived/located:near born:at emigrated/immigrated/fled:to""",
    )
    return MentionLexicon(
        descriptors=_map_to_labels(
            ORG=f"""{collectives} company firm corporation startup organization organisation business enterprise
            conglomerate subsidiary manufacturer retailer carrier airline bank insurer lender automaker chain
            brewery studio label imprint network channel station newspaper magazine journal agency charity
            foundation association society federation union party coalition institute institution university
            college school academy seminary hospital museum orchestra choir franchise regiment brigade
            nonprofit cooperative consortium registrant issuer""",
            PERSON="""man woman actor actress singer songwriter musician guitarist bassist drummer vocalist pianist
            violinist rapper composer conductor poet novelist writer author playwright journalist painter sculptor
            artist illustrator photographer architect filmmaker screenwriter comedian dancer politician statesman
            diplomat lawyer judge businessman businesswoman entrepreneur banker economist historian philosopher
            scholar professor scientist mathematician physicist chemist biologist naturalist astronomer physician
            surgeon engineer inventor explorer priest bishop theologian soldier officer footballer cricketer
            athlete player goalkeeper midfielder striker coach wrestler boxer swimmer cyclist activist nobleman
            noblewoman king queen prince princess emperor empress president chairman chairwoman senator mayor
            son daughter wife husband widow father mother brother sister nephew niece uncle aunt cousin""",
            GPE="city town village municipality commune county province suburb hamlet borough township country",
            LOC="mountain peak volcano valley river lake island peninsula glacier region district",
            WORK_OF_ART="album song single film movie novel book poem sitcom episode opera painting game",
        ),
        argument_labels={
            (word, entry.partition(":")[2]): label
            for entry, label in frames.items()
            for word in entry.partition(":")[0].split("/")
        },
        final_cues=_map_to_labels(
            ORG="""band team united athletic rovers wanderers lp llp l.p l.l.p l.l.c n.v s.a ag limited incorporated
            enterprises pharmaceuticals therapeutics communications studios entertainment motors conservatoire
            commission corps legion museum hospital logistics software foods electronics networks financial
            insurance freight mining energy services""",
            LOC="""mountain mountains valley river lake beach island islands pass peninsula creek bay desert forest
            glacier canyon sea ocean""",
            EVENT="war wars bowl cup championship championships olympics campaign award awards prize revolution",
        ),
        club_affixes=split_words("fc fk sk sc ac afc cf sv bk nk f.c a.f.c"),
        honorifics=split_words("mr mrs ms messrs dr prof sir dame"),
        general_nouns=split_words(
            "company firm corporation organization organisation business group institution registrant issuer"
        ),
        collective_nouns=split_words(collectives),
        plural_pronouns=split_words("they their them"),
        first_person={"we": "ORG", "I": "PERSON"},
        contrastive_modifiers=split_words(
            """other another same first second third last next only new former old original parent holding sister
            rival combined merged resulting acquired target latter following previous"""
        ),
        designators=split_words("company group holdings holding international fc club"),
        connectors=split_words("of the and for in de la"),
        definition_verbs=split_words("refer refers mean means"),
        transaction_terms=split_words(
            """agreement transaction transactions merger acquisition offer offering sale purchase plan share shares
            stock note notes warrant warrants facility loan lease license property premises project program
            programme board committee closing date period term assets business services product products"""
        ),
        job_titles=split_words(
            """officer president director manager chairman chairwoman chair secretary treasurer controller counsel
            minister professor lecturer scholar fellow engineer scientist analyst architect editor correspondent
            attorney representative leader head adviser advisor consultant accountant economist partner coach
            ceo cfo coo cto vp svp evp"""
        ),
        title_modifiers=split_words(
            """chief principal executive senior vice deputy assistant associate acting interim co general managing
            financial operating accounting administrative commercial technical technology information marketing
            medical scientific legal corporate compliance investment risk strategy finance sales operations
            creative art artistic public relations lead independent non consulting visiting research
            founding prime foreign first head"""
        ),
        departments=split_words(
            """board directors trustees governors audit compensation nominating governance executive committee
            operations finance sales marketing engineering research development business corporate strategy
            strategic planning human resources investor relations communications product products manufacturing
            technology legal affairs administration accounting supply chain management global worldwide public
            regulatory clinical quality tax"""
        ),
        portfolio_titles=split_words("professor lecturer minister secretary"),
        appointment_verbs=split_words("serve serves served serving appointed elected named hired promoted"),
        fragment_verbs=split_words(
            """born died married divorced founded cofounded established joined rejoined left led attended studied
            graduated acquired bought launched managed headed chaired directed advised succeeded"""
        ),
        subject_fields=split_words("name company organization organisation"),
        articles=split_words("a an the"),
        exchanges=split_words(
            "nyse nasdaq nasdaqgs amex otc otcqb otcqx lse aim tsx tsxv asx euronext hkex nse bse ose"
        ),
        currencies=split_words("$ us$ a$ c$ £ € ¥ ₹ usd eur gbp chf jpy cad aud nok sek inr rs rs."),
        multipliers=split_words("thousand million billion trillion m mn bn k crore lakh"),
    )
