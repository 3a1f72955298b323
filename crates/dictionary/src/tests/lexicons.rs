use super::*;

fn chosen(text: &str, columns: &str) -> Result<Vec<WordPair>, String> {
    read_with(text, &format!("columns: [{columns}]")).map(|read| read.0)
}

fn reversed(listed: &[(&str, &str)]) -> Vec<WordPair> {
    pairs(listed).into_iter().map(|(source, target)| (target, source)).collect()
}

fn tei(entries: &str) -> String {
    format!(
        "<TEI xmlns='http://www.tei-c.org/ns/1.0' xml:lang='fr'><teiHeader><title>Test</title>\
         </teiHeader>\n<text><body>{entries}</body></text></TEI>"
    )
}

#[test]
fn tei_gives_headwords_and_their_translations_only() {
    let text = tei("
        <entry>
          <form><orth>colour</orth><orth>color</orth><orth extent='suff'>-s</orth>
            <form type='infl'><orth>colours</orth></form></form>
          <sense>
            <usg>art</usg><note>common</note><xr><ref>paint</ref></xr>
            <cit type='trans'><quote>Farbe<note>f.</note></quote></cit>
            <cit type='example'><quote>in colour</quote>
              <cit type='trans'><quote>farbig</quote></cit></cit>
            <sense><cit type='translation'><quote>Ton</quote></cit></sense>
          </sense>
          <re><form><orth>colour
                film</orth></form><sense><cit type='trans'><quote>Farbfilm</quote></cit></sense></re>
        </entry>
        <superEntry><form><orth>bank</orth></form>
          <entry><sense><cit type='trans'><quote>Ufer</quote></cit></sense></entry>
          <entry><hom><trans><tr>Bank</tr><gen>f</gen></trans></hom></entry>
        </superEntry>
        <entry><form><orth>lone</orth></form><sense><def>by &itself;</def></sense></entry>");
    let expected = [
        ("colour", "Farbe"),
        ("color", "Farbe"),
        ("colour", "Ton"),
        ("color", "Ton"),
        ("colour film", "Farbfilm"),
        ("bank", "Ufer"),
        ("bank", "Bank"),
    ];
    let (found, warning) = read_with(&text, "").unwrap();
    assert_eq!(found, pairs(&expected));
    assert_says(&warning, &["entries without both words, skipped: 1 (\"lone\")"]);
    assert_eq!(chosen(&text, "2, 1"), Ok(reversed(&expected)));
    assert_says(&chosen(&text, "fr, de").unwrap_err(), &["no language codes", "[2, 1]"]);
}

#[test]
fn tei_may_have_prefixes_and_languages() {
    let text = "<t:TEI xmlns:t='http://www.tei-c.org/ns/1.0'><t:text><t:body xml:lang='en'>\
        <t:entry><t:form><t:orth>door</t:orth></t:form><t:sense>\
        <t:cit type='trans' xml:lang='de'><t:quote>T&#252;r</t:quote></t:cit>\
        <t:cit type='trans'><t:quote xml:lang='fr'>porte</t:quote></t:cit>\
        </t:sense></t:entry></t:body></t:text></t:TEI>";
    assert_eq!(read(text), pairs(&[("door", "Tür")]));
    assert_eq!(chosen(text, "fra, eng"), Ok(pairs(&[("porte", "door")])));
}

const LIFT: &str = "<?xml version='1.0'?><lift version='0.13'>
    <entry>
      <lexical-unit><form lang='sw'><text>soma</text></form>
        <form lang='sw-fonipa'><text>sɔma</text></form>
        <form lang='sw-Zxxx-x-audio'><text>soma.wav</text></form></lexical-unit>
      <citation><form lang='sw'><text>ku<span class='stem'>soma</span></text></form></citation>
      <etymology type='proto' source=''><gloss lang='en'><text>pierce</text></gloss></etymology>
      <sense>
        <gloss lang='en'><text>read</text></gloss><gloss lang='fr'><text>lire</text></gloss>
        <example><form lang='sw'><text>soma hii</text></form></example>
        <subsense><gloss lang='en'><text>study</text></gloss></subsense>
      </sense>
    </entry>
    <entry dateDeleted='2020-01-01'>
      <lexical-unit><form lang='sw'><text>mbwa</text></form></lexical-unit>
      <sense><gloss lang='en'><text>cat</text></gloss></sense>
    </entry>
    <entry>
      <lexical-unit><form lang='sw'><text>maji</text></form></lexical-unit>
      <sense><definition><form lang='en'><text>water</text></form></definition></sense>
    </entry></lift>";

#[test]
fn lift_gives_citation_forms_and_glosses() {
    let expected = [("kusoma", "read"), ("kusoma", "study")];
    let (found, warning) = read_with(LIFT, "").unwrap();
    assert_eq!(found, pairs(&expected));
    let advice = "\"sw\", \"en\" are read; `dictionary.columns` can choose \"sw-fonipa\", \"fr\"";
    assert_says(&warning, &["skipped: 1 (\"maji\")", advice]);
    assert_eq!(chosen(LIFT, "2, 1"), Ok(reversed(&expected)));
}

#[test]
fn lift_takes_any_two_of_its_languages() {
    assert_eq!(chosen(LIFT, "fr, sw"), Ok(pairs(&[("lire", "kusoma")])));
    assert_eq!(chosen(LIFT, "sw-fonipa, FR"), Ok(pairs(&[("sɔma", "lire")])));
    assert_eq!(chosen(LIFT, "en, fr"), Ok(pairs(&[("read", "lire")])));
    assert_eq!(chosen(LIFT, "1, 3"), Ok(pairs(&[("kusoma", "lire")])));
    for columns in ["sw, de", "en, en", "0, 2", "1, 4"] {
        assert_says(&chosen(LIFT, columns).unwrap_err(), &["`dictionary.columns`", "\"fr\""]);
    }
}

fn dix(entries: &str) -> String {
    format!(
        "<dictionary><sdefs><sdef n='n'/></sdefs>\
         <pardefs><pardef n='x'><e><p><l>s</l><r>es</r></p></e></pardef></pardefs>\
         <section id='main' type='standard'>{entries}</section></dictionary>"
    )
}

#[test]
fn a_bilingual_dix_is_read_in_the_direction_that_is_asked_for() {
    let text = dix("
        <e><p><l>dog<s n='n'/></l><r>perro<s n='n'/><s n='m'/></r></p><par n='x'/></e>
        <e><p><l>take<g><b/>out</g><s n='v'/></l><r>sacar<s n='v'/></r></p></e>
        <e><i>New<b/>York<s n='np'/></i></e>
        <e r='LR'><p><l>hound<s n='n'/></l><r>perro<s n='n'/></r></p></e>
        <e r='RL'><p><l>dog<s n='n'/></l><r>can<s n='n'/></r></p></e>
        <e i='yes'><p><l>dog<s n='n'/></l><r>gato<s n='n'/></r></p></e>
        <e><re>[0-9]+</re><p><l>th<s n='n'/></l><r>o<s n='n'/></r></p></e>
        <e><par n='x'/><p><l>fold<s n='n'/></l><r>veces<s n='n'/></r></p></e>");
    let both = [("dog", "perro"), ("take out", "sacar"), ("New York", "New York")];
    let forward = pairs(&[&both[..], &[("hound", "perro")]].concat());
    assert_eq!(read_with(&text, ""), Ok((forward, String::new())));
    assert_eq!(chosen(&text, "2, 1"), Ok(reversed(&[&both[..], &[("dog", "can")]].concat())));
    assert_says(&chosen(&text, "en, es").unwrap_err(), &["[2, 1]"]);
}

#[test]
fn a_monolingual_dix_is_refused() {
    let text = dix("<e lm='dog'><i>dog</i><par n='x'/></e>
        <e><p><l>went</l><r>go<s n='v'/></r></p></e>");
    assert_says(&read_with(text, "").unwrap_err(), &["monolingual", "bilingual one"]);
}

#[test]
fn faults_in_xml_are_explained() {
    let entry = |word: &str| tei(&format!("\n<entry><form><orth>{word}</orth></form></entry>"));
    let cases: [(String, &[&str]); 8] = [
        (
            "<?xml version='1.0'?><xdxf><ar/></xdxf>".into(),
            &["\"xdxf\"", "TBX, TEI", "LIFT", ".dix"],
        ),
        ("<dictionary>\n<word>a</word>\n</dictionary>".into(), &["\"dictionary\"", "LIFT"]),
        ("<glossary>\n<word>a b</word>\n</glossary>\n".into(), &["\"glossary\"", "LIFT"]),
        (LIFT[..LIFT.find("<entry dateDeleted").unwrap()].into(), &["input:14:", "truncated"]),
        (entry("a</b>"), &["input:3:", "broken"]),
        (format!("<!DOCTYPE TEI [<!ENTITY x 'y'>]>{}", entry("&x;")), &["input:3:", "\"&x;\""]),
        (entry(&"<hi>".repeat(10_000)), &["input:3:", "nested"]),
        (entry("alone"), &["no word pairs", "bilingual"]),
    ];
    for (text, parts) in cases {
        assert_says(&read_with(text, "").unwrap_err(), parts);
    }
    assert_says(&read_with(entry(&"a".repeat(20_000)), "").unwrap_err(), &["input:3:", "limit"]);
}

#[test]
fn words_that_look_like_tags_are_not_xml() {
    let listed = [("<s>", "<s>"), ("</s>", "</s>")];
    assert_eq!(read("<s>\t<s>\n</s>\t</s>\n"), pairs(&listed));
    assert_eq!(read("<lift> <Aufzug>\n"), pairs(&[("<lift>", "<Aufzug>")]));
}
