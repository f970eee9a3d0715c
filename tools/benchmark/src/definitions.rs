//! The large set of step definitions: their patterns, and step texts that match them.

use fastrand::Rng;

use crate::checksum::Checksum;
use Part::{Float, Int, Noun, Plural, Quoted, Text, Word};

/// With the step that asserts on the checksum, this makes 500.
const COUNT: usize = 499;

// A small vocabulary, as in a real suite: no single word tells which definition a step means.
const SUBJECTS: [&str; 5] = ["the user", "the customer", "the clerk", "the system", "a guest"];
const NOUNS: [&str; 20] = [
    "order", "invoice", "parcel", "ticket", "report", "account", "basket", "coupon", "payment", "refund", "message",
    "booking", "product", "review", "shipment", "contract", "folder", "receipt", "voucher", "device",
];
const NAMES: [&str; 8] = ["amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heron"];

/// What follows the subject and the verb.
const SHAPES: [&[Part]; 8] = [
    &[Text("the "), Noun],
    &[Int, Text(" "), Noun, Plural],
    &[Text("the "), Noun, Text(" named "), Quoted],
    &[Text("the "), Noun, Text(" in region "), Word],
    &[Text("one "), Noun, Text(" worth "), Float, Text(" euro"), Plural],
    &[Word, Text(" as the "), Noun, Text(" code at rate "), Float],
    &[Text("every "), Noun, Text(" between "), Int, Text(" and "), Int],
    &[Int, Text(" "), Noun, Plural, Text(" from "), Word, Text(" marked "), Quoted],
];

#[derive(Clone, Copy)]
enum Part {
    Text(&'static str),
    Noun,
    /// An optional `s`.
    Plural,
    Int,
    Float,
    Word,
    Quoted,
}

#[derive(Clone, Copy)]
pub enum Keyword {
    Given,
    When,
    Then,
}

impl Keyword {
    const ALL: [Self; 3] = [Self::Given, Self::When, Self::Then];

    fn attribute(self) -> &'static str {
        match self {
            Self::Given => "given",
            Self::When => "when",
            Self::Then => "then",
        }
    }

    fn verbs(self) -> [&'static str; 4] {
        match self {
            Self::Given => ["has", "owns", "has saved", "has drafted"],
            Self::When => ["sends", "cancels", "updates", "opens"],
            Self::Then => ["sees", "receives", "should find", "should keep"],
        }
    }
}

#[derive(Clone, Copy)]
pub enum Syntax {
    Expression,
    Regex,
    /// A regex as people write one to be lenient: in any case, with alternatives, any spacing and any ending.
    LooseRegex,
    /// rstest-bdd's patterns, such as `{name:i64}`.
    Placeholders,
}

#[derive(Clone, Copy)]
pub enum Signature {
    Plain,
    AsyncResult,
}

pub struct Definition {
    id: i64,
    keyword: Keyword,
    opening: String,
    noun: &'static str,
    shape: &'static [Part],
}

/// The definitions, shared evenly among the keywords.
pub struct Definitions([Vec<Definition>; 3]);

impl Definitions {
    pub fn generate() -> Self {
        let mut rng = Rng::with_seed(1);
        Self(Keyword::ALL.map(|keyword| {
            // No two definitions share both opening and noun, so no step is ambiguous.
            let mut phrases = Vec::new();
            for subject in SUBJECTS {
                for verb in keyword.verbs() {
                    phrases.extend(NOUNS.map(|noun| (format!("{subject} {verb} "), noun)));
                }
            }
            rng.shuffle(&mut phrases);
            let ids = (keyword as usize..COUNT).step_by(Keyword::ALL.len());
            ids.zip(phrases)
                .map(|(id, (opening, noun))| Definition {
                    id: id as i64,
                    keyword,
                    opening,
                    noun,
                    shape: SHAPES[id % SHAPES.len()],
                })
                .collect()
        }))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Definition> {
        self.0.iter().flatten()
    }

    pub fn pick(&self, keyword: Keyword, rng: &mut Rng) -> &Definition {
        let candidates = &self.0[keyword as usize];
        &candidates[rng.usize(..candidates.len())]
    }
}

impl Definition {
    /// The step function, which is the same Rust for every side.
    pub fn source(&self, syntax: Syntax, signature: Signature) -> String {
        let id = self.id;
        let mut parameters = String::from("world: &mut World");
        let mut body = format!("    world.checksum.add_int({id});\n");
        for (index, part) in self.shape.iter().enumerate() {
            let (rust_type, call) = match part {
                Int => ("i64", format!("add_int(arg{index})")),
                Float => ("f64", format!("add_float(arg{index})")),
                Word | Quoted => ("String", format!("add_text(&arg{index})")),
                Plural if matches!(syntax, Syntax::Placeholders) => {
                    parameters += &format!(", arg{index}: String");
                    continue;
                }
                Text(_) | Noun | Plural => continue,
            };
            parameters += &format!(", arg{index}: {rust_type}");
            body += &format!("    world.checksum.{call};\n");
        }
        let attribute = self.keyword.attribute();
        let pattern = self.pattern(syntax);
        let function = match signature {
            Signature::Plain => format!("fn step_{id}({parameters}) {{\n{body}}}"),
            Signature::AsyncResult => {
                format!("async fn step_{id}({parameters}) -> Result<(), std::io::Error> {{\n{body}    Ok(())\n}}")
            }
        };
        format!("#[{attribute}({pattern})]\n{function}\n\n")
    }

    fn pattern(&self, syntax: Syntax) -> String {
        let mut expression = self.opening.clone();
        let mut regex = self.opening.clone();
        for part in self.shape {
            let (in_expression, in_regex) = match *part {
                Text(text) => (text, text),
                Noun => (self.noun, self.noun),
                Plural => ("(s)", "s?"),
                Int => ("{int}", r"(-?\d+)"),
                Float => ("{float}", r"(-?\d+\.\d+)"),
                Word => ("{word}", r"(\S+)"),
                Quoted => ("{string}", r#""([^"]*)""#),
            };
            expression += in_expression;
            regex += in_regex;
        }
        match syntax {
            Syntax::Expression => format!("expr = {expression:?}"),
            Syntax::Regex => format!("regex = r#\"^{regex}$\"#"),
            Syntax::LooseRegex => {
                let (_article, rest) = regex.split_once(' ').expect("each subject has two words");
                // A word cannot end after a quotation mark.
                let end = if rest.ends_with('"') { "" } else { r"\b" };
                format!("regex = r#\"(?i)^(?:a|the) {}{end}.*$\"#", rest.replacen(' ', r"\s+", 1))
            }
            Syntax::Placeholders => format!("{:?}", self.placeholders()),
        }
    }

    fn placeholders(&self) -> String {
        let mut pattern = self.opening.clone();
        for (index, part) in self.shape.iter().enumerate() {
            // It has no optional text, so a placeholder takes the word's last letter along with the `s`.
            if matches!(part, Plural) {
                pattern.pop();
            }
            pattern += &match *part {
                Text(text) => text.to_owned(),
                Noun => self.noun.to_owned(),
                Word | Plural => format!("{{arg{index}}}"),
                Int => format!("{{arg{index}:i64}}"),
                Float => format!("{{arg{index}:f64}}"),
                Quoted => format!("{{arg{index}:string}}"),
            };
        }
        pattern
    }

    /// A matching text with random arguments. Adds to `checksum` what the step function will.
    pub fn step_text(&self, rng: &mut Rng, checksum: &mut Checksum) -> String {
        checksum.add_int(self.id);
        let mut text = self.opening.clone();
        for part in self.shape {
            match part {
                Text(literal) => text += literal,
                Noun => text += self.noun,
                Plural => text += if rng.bool() { "s" } else { "" },
                Int => {
                    let value = rng.i64(-1_000..100_000);
                    checksum.add_int(value);
                    text += &value.to_string();
                }
                Float => {
                    let value = f64::from(rng.u32(..1_000_000)) / 100.0;
                    checksum.add_float(value);
                    text += &format!("{value:.2}");
                }
                Word => {
                    let value = format!("{}-{}", name(rng), rng.u32(..10_000));
                    checksum.add_text(&value);
                    text += &value;
                }
                Quoted => {
                    let value = format!("{} {} {}", name(rng), name(rng), rng.u32(..1_000));
                    checksum.add_text(&value);
                    text += &format!("\"{value}\"");
                }
            }
        }
        text
    }
}

fn name(rng: &mut Rng) -> &'static str {
    NAMES[rng.usize(..NAMES.len())]
}
