//! Step patterns from a small vocabulary, so that they overlap, and texts that fit them or nearly do.

use cwt_core::definition::{ParameterType, Place};
use fastrand::Rng;

/// A piece of a pattern, and texts to put in its place. Not all of them match.
type Piece = (&'static str, &'static [&'static str]);

const ANYTHING: &[&str] = &["", "a", "a b", "7", "é 箱", "\"a\"", "fails", "skips", "waits", "checks", r"a\nb"];
const STRINGS: &[&str] = &[
    r#""a""#,
    "'b c'",
    r#""""#,
    r#""a \"b\" c""#,
    r#""it's""#,
    r#""a\\""#,
    r#""a\""#,
    r#""\é""#,
    r#""a" "b""#,
    "'a\"",
    "\"\\\\n\"",
];
const NUMBERS: &[&str] = &["0", "42", "-7", "+1", "1.5", "-.5", "2E3", "2E-3", "1.", "2e3", "٣", "-"];

const WORDS: &[Piece] =
    &[("a", &["a"]), ("a", &["a"]), ("b", &["b"]), ("box", &["box"]), ("é", &["é"]), ("箱", &["箱"]), ("7", &["7"])];

const EXPRESSION_PIECES: &[Piece] = &[
    ("{int}", NUMBERS),
    ("{float}", NUMBERS),
    ("{word}", ANYTHING),
    ("{string}", STRINGS),
    ("{}", ANYTHING),
    ("{}", ANYTHING),
    ("{colour}", &["red", "dark red", "RED", "dark"]),
    ("{route}", &["AB-CD", "A-B", "AB-CD-EF"]),
    ("{list}", &["1", "1,2,3", "1,"]),
    ("box(es)", &["box", "boxes", "boxe"]),
    ("a(b){}", &["ab", "a", "abb"]),
    ("a(b c)", &["a", "ab c"]),
    (r"\(a\)", &["(a)", "a"]),
];

/// These need white space around them.
const ALTERNATIONS: &[Piece] = &[("a/b", &["a", "b", "a/b"]), ("a/ab/box(es)", &["a", "ab", "boxes"])];

const REGEX_PIECES: &[Piece] = &[
    (r"(\d+)", NUMBERS),
    (r"(-?[0-9]{1,2})", NUMBERS),
    ("(.*)", ANYTHING),
    ("(.*?)", ANYTHING),
    ("(.+?)", ANYTHING),
    ("((?s).{2,}?)", ANYTHING),
    (r"(\S*)", ANYTHING),
    ("\"([^\"]*)\"", STRINGS),
    ("(a|ab|b)", &["a", "ab", "b"]),
    ("(?:(a)|(b))", &["a", "b"]),
    ("(a b)?", &["", "a b"]),
    ("(a b)??", &["", "a b"]),
    ("(ab)??(.*)", &["ab", "", "abab"]),
    ("((a)(b)?)", &["a", "ab"]),
    ("(a*)(a?)", &["", "a", "aaa"]),
    ("(|a)", &["", "a"]),
    ("(ab)+", &["ab", "abab", ""]),
    ("(?i)box", &["box", "BOX"]),
    ("(?i:kiss)", &["kiss", "KISS", "\u{212a}iſs", "kıss", "KİSS", "kiß"]),
    ("(?i:straße)", &["straße", "STRAẞE", "STRASSE"]),
    ("(?i:οδός)", &["οδός", "ΟΔΌΣ", "οδόσ", "οδος"]),
    ("(?i:ǆ Вот 𐐨)", &["ǆ вот 𐐨", "ǅ ВОТ 𐐀", "Ǆ ᲀᲂᲄ 𐐨", "dž вот 𐐨"]),
    ("(?i:İı)", &["İı", "iı", "İI"]),
    ("(?i:a|the)", &["a", "THE", "A", "an"]),
    ("(?i-u:ks)", &["ks", "KS", "\u{212a}s"]),
    ("[Bb]ox", &["box", "Box", "BOX"]),
    ("[sß]", &["s", "ß", "S"]),
    ("(?:the )?box", &["box", "the box", "thebox"]),
    (r"a\s+b", &["a b", "a \t b", "a\u{a0}b", "a\u{3000}\u{85}b", "ab", "a\u{200b}b"]),
    (r"box\s*es", &["boxes", "box es", "box\u{2003} es"]),
    (r"a[ \t]{2}", &["a  ", "a\t ", "a "]),
    (r"\s?", &["", " ", "\u{b}"]),
    (r"\bb\b", &["b", "b_", "éb", "b-", "٣b"]),
    (r"(\S+)\b", &["a", "é.", "箱!", "--", "e\u{301}", "a_"]),
    (r"(.*?)\B(.)", &["ab", "é箱", "a b", "--"]),
    (r"\<(.+?)\>", &["a", "-é b", "-"]),
    (r"(?-u:\b)a", &["a", "éa"]),
    ("(?:a$|a b)", &["a", "a b"]),
    ("(?:^a|b)", &["a", "b"]),
    ("é{2}", &["éé", "é", "ééé"]),
];

pub fn parameter_types() -> Vec<&'static ParameterType> {
    const fn kind(name: &'static str, regex: &'static str) -> ParameterType {
        ParameterType { name, regex, description: "", type_name: "", place: Place { file: "", line: 0, module: "" } }
    }
    static TYPES: [ParameterType; 3] = [
        kind("colour", "(?i:dark red|dark|red)"),
        kind("route", "([A-Z]{2})-([A-Z]{2})"),
        kind("list", "[0-9]+(,[0-9]+)*"),
    ];
    TYPES.iter().collect()
}

pub struct Pattern {
    pub source: String,
    pub is_regex: bool,
    pieces: Vec<Piece>,
}

pub fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

impl Pattern {
    pub fn fixed(source: &str, is_regex: bool) -> Self {
        Self { source: source.to_owned(), is_regex, pieces: Vec::new() }
    }

    pub fn generate(rng: &mut Rng) -> Self {
        const SPACE: Piece = (" ", &[" "]);
        let is_regex = rng.bool();
        let mut pieces = Vec::new();
        for _ in 0..rng.usize(1..5) {
            match rng.u8(..10) {
                0..4 => pieces.push(pick(rng, WORDS)),
                4 if !is_regex => pieces.push(pick(rng, ALTERNATIONS)),
                kind => {
                    let varying = if is_regex { REGEX_PIECES } else { EXPRESSION_PIECES };
                    pieces.push(pick(rng, varying));
                    // Two pieces with no space between them.
                    pieces.extend((kind == 9).then(|| if rng.bool() { pick(rng, WORDS) } else { pick(rng, varying) }));
                }
            }
            pieces.push(SPACE);
        }
        pieces.pop();
        let mut anchor = |anchor| if is_regex && rng.u8(..4) > 0 { anchor } else { "" };
        let start = anchor("^");
        let end = anchor("$");
        let flags = if is_regex && rng.u8(..4) == 0 { "(?i)" } else { "" };
        let source = format!("{flags}{start}{}{end}", pieces.iter().map(|piece| piece.0).collect::<String>());
        Self { source, is_regex, pieces }
    }

    pub fn text(&self, rng: &mut Rng) -> String {
        // The first sample of a piece always matches it.
        let mut sample = |piece: &Piece| if rng.bool() { piece.1[0] } else { pick(rng, piece.1) };
        let text: String = self.pieces.iter().map(&mut sample).collect();
        match rng.u8(..16) {
            0 => format!("x{text}"),
            1 => format!("{text}x"),
            2 => format!("a {text} b"),
            3 => text.replacen(' ', "  ", 1),
            4 => text.to_uppercase(),
            _ => text,
        }
    }
}
