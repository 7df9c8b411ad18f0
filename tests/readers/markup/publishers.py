"""A small invented document in each publisher's markup."""

AKN = 'xmlns="http://docs.oasis-open.org/legaldocml/ns/akn/3.0"'


def point(label, text):
    return f'<table><tr><td><p class="count">{label}</p></td><td><p class="normal">{text}</p></td></tr></table>'


SAMPLES = {
    "uslm.xml": """<pLaw xmlns="http://schemas.gpo.gov/xml/uslm"><meta><title>Ferry Act</title></meta><main>
        <toc><referenceItem><designator>Sec. 1.</designator><label>Fees.</label></referenceItem></toc>
        <section><num>SEC. 1. </num><sidenote><p>Deadline.</p></sidenote><heading>FEES.</heading>
        <subsection><num>(a) </num><heading>In general.—</heading><content>Add<ref class="footnoteRef">1</ref>
        <note type="footnote"><num>1</num> So in original.</note> <page>130 STAT. 642</page>this: <quotedContent>
        <paragraph><num>“(8) </num><content><deletedText>Ten</deletedText> Six.”</content></paragraph>
        </quotedContent><inline>.</inline></content></subsection></section></main></pLaw>""",
    "bill.xml": """<bill><metadata><dublinCore><title>Ferry Act</title></dublinCore></metadata>
        <legis-body><title><enum>I</enum><header>Ferries</header><section><enum>101.</enum>
        <header>Fees</header><subsection><enum>(a)</enum><header>Name</header><text>This is the
        <quote><short-title>Ferry Act</short-title></quote>. Add:</text><quoted-block><paragraph><enum>(8)</enum>
        <text>Pay 1<fraction>1/2</fraction> times.</text></paragraph><after-quoted-block>.</after-quoted-block>
        </quoted-block></subsection></section></title></legis-body></bill>""",
    "ecfr.xml": """<DIV5 TYPE="PART"><HEAD>PART 9—FERRIES</HEAD><DIV8 TYPE="SECTION"><HEAD>§ 9.1 Fees.</HEAD>
        <P>(a) Write:</P><EXTRACT><HD1>Form</HD1></EXTRACT><CITA>[54 FR 9680]</CITA></DIV8></DIV5>""",
    "register.xml": """<RULE><PREAMB><SUBJECT>Ferry Fees</SUBJECT></PREAMB><SUPLINF><HD SOURCE="HD1">I. Air</HD><P>
            Less SO
            <E T="52">2</E>
            , by 10
            <SU>3 4</SU>
            <FTREF/>
        </P><FTNT><P><SU>3</SU> One.</P><P><SU>4</SU> Two.</P></FTNT>
        <GPOTABLE><BOXHD><CHED H="1">Boat</CHED><CHED H="1">Fee</CHED><CHED H="2">Day</CHED><CHED H="2">Night</CHED>
        </BOXHD><ROW><ENT>Skiff</ENT><ENT>$5</ENT><ENT>$9</ENT></ROW></GPOTABLE>
        <REGTEXT><SECTION><SECTNO>§ 9.1</SECTNO><SUBJECT>Fees.</SUBJECT><STARS/></SECTION></REGTEXT></SUPLINF>
        <FRDOC>[FR Doc. 2024-1]</FRDOC></RULE>""",
    "act.xml": f"""<akomaNtoso {AKN}><act name="uksi"><preface><p><docTitle>The Ferry Order</docTitle></p></preface>
        <body><article><heading>Fees</heading><num>1.</num><paragraph><num>(1)</num><content><p><mod>In the
        Act<authorialNote marker="2"><p>1999 c. 1.</p></authorialNote> insert—<quotedStructure startQuote="“"
        endQuote="”"><subsection><num>(4)</num><content><p>Pay.</p></content></subsection></quotedStructure><inline
        name="AppendText">;</inline></mod></p></content></paragraph></article>
        <hcontainer name="schedule"><num>SCHEDULE 1</num><content><p>None.</p></content></hcontainer></body>
        </act></akomaNtoso>""",
    "judgment.xml": f"""<akomaNtoso {AKN}><judgment><meta><identification><FRBRWork>
        <FRBRdate date="2022-03-01" name="judgment"/><FRBRname value="Orrin v Vale"/></FRBRWork></identification>
        <references><TLCOrganization showAs="The High Court"/></references><presentation>
        <style>#judgment .Old {{ text-decoration: line-through }}</style></presentation></meta><header>
        <p><docketNumber>CL-21-4</docketNumber></p><p><party>ORRIN</party> v <party>VALE</party></p></header>
        <judgmentBody><decision><level><heading>Facts</heading><paragraph><num>1.</num><content><p>It
        <span class="Old">was</span> is so.</p></content></paragraph></level></decision></judgmentBody></judgment>
        </akomaNtoso>""",
    "clml.xml": """<Legislation xmlns="http://www.legislation.gov.uk/namespaces/legislation"><Metadata>
        <title>Ferry Act</title></Metadata><Primary><Body><P1group><Title>Fees</Title><P1><Pnumber>1</Pnumber><P1para>
        <P2><Pnumber>1</Pnumber><P2para><Text>Pay<FootnoteRef Ref="f9"/>.</Text></P2para></P2></P1para></P1></P1group>
        </Body></Primary><Footnotes><Footnote id="f9"><Text>Yearly.</Text></Footnote></Footnotes></Legislation>""",
    "canada.xml": """<Statute><Identification><ShortTitle>Ferry Act</ShortTitle></Identification><Body>
        <Heading level="1"><Label>PART 1</Label><TitleText>Ferries</TitleText></Heading>
        <Section><MarginalNote>Fees</MarginalNote><Label><FootnoteRef>*</FootnoteRef>2</Label><Subsection>
        <Label>(1)</Label><Text>Pay.</Text></Subsection><Footnote><Label>*</Label><Text>In force.</Text></Footnote>
        </Section><Heading level="1"><TitleText>Repeal</TitleText></Heading><Section><Label>3</Label><Text>None.</Text>
        </Section></Body></Statute>""",
    "formex.xml": """<ACT><BIB.INSTANCE><LG.DOC>EN</LG.DOC></BIB.INSTANCE><TITLE><TI><P>Regulation 1/2020</P>
        <P>on ferries</P></TI></TITLE><CONSID><NP><NO.P>(1)</NO.P><TXT>It is wise<NOTE NOTE.ID="E1"><P>OJ L 1.</P>
        </NOTE>.</TXT></NP></CONSID><?PAGE NO='2'?><ENACTING.TERMS><DIVISION><TITLE><TI><P>CHAPTER I</P></TI><STI>
        <P>FEES</P></STI></TITLE><ARTICLE><TI.ART>Article 1</TI.ART><ALINEA>The <QUOT.START CODE="2018"/>fee<QUOT.END
        CODE="2019"/> is <?CLG.MDFO ID="O" IDREF="C" ACTION="DELETED"?>not <?CLG.MDFC ID="C" IDREF="O"?><FT
        TYPE="NUMBER">30000</FT> × <FORMULA><FRACTION><DIVIDEND>1</DIVIDEND><DIVISOR>365</DIVISOR></FRACTION></FORMULA>.
        </ALINEA></ARTICLE></DIVISION></ENACTING.TERMS></ACT>""",
    "journal.html": f"""<body><p class="oj-doc-ti">REGULATION 1/2020</p>{point("(1)", "It is wise.")}
        <p class="oj-ti-section-1">CHAPTER I</p><p class="oj-ti-section-2">FEES</p><p class="oj-ti-art">Article 1</p>
        <p class="oj-sti-art">Scope</p><p class="oj-normal">1.&#160;Pay <a id="c" href="#r">(<span
        class="oj-super">1</span>)</a>:</p>{point("(a)", "dues.")}<p class="oj-normal">2. Insert:</p>
        <p class="oj-normal">‘Article 4</p><p class="oj-normal">3. None.’.</p><div class="oj-final">Done.</div>
        <p class="oj-note"><a id="r" href="#c">(<span class="oj-super">1</span>)</a> OJ L 1.</p></body>""",
    "curia.html": f"""<body><p class="sum-title-1">JUDGMENT</p><p class="normal">In Case C‑1/20,</p>
        <p class="sum-title-1">Costs</p>{point("7", "It provides:</p>" + point("‘(2)", "Pay.’") + "<p>")}</body>""",
    "unknown.xml": """<contract><title>Lease</title><clause number="4" heading="Rent"><para><num>(a)</num>
        <text>Pay it.</text></para></clause><Provision><Caption>Term</Caption><Number>5</Number><Body>One year.</Body>
        </Provision></contract>""",
}
