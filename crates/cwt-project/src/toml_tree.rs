//! A TOML file as a tree that owns its text, and knows where each part was.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub struct Node {
    /// The offset of its first byte in the file.
    pub start: usize,
    pub value: Value,
}

pub enum Value {
    Text(String),
    /// In decimal digits, or as it is written if it is too large.
    Number(String),
    Flag(bool),
    Date,
    List(Vec<Node>),
    /// In the order of the file.
    Table(Vec<Field>),
}

pub struct Field {
    pub key: String,
    pub key_start: usize,
    pub node: Node,
}

impl Node {
    pub fn parse(text: &str) -> Result<Self, toml::de::Error> {
        Ok(Self { start: 0, value: table(DeTable::parse(text)?.get_ref()) })
    }

    fn of(parsed: &Spanned<DeValue<'_>>) -> Self {
        let value = match parsed.get_ref() {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(number) => {
                let decimal = i64::from_str_radix(number.as_str(), number.radix());
                Value::Number(decimal.map_or_else(|_| number.to_string(), |decimal| decimal.to_string()))
            }
            DeValue::Float(number) => {
                let finite = number.as_str().parse().ok().filter(|it: &f64| it.is_finite());
                Value::Number(finite.map_or_else(|| number.to_string(), |finite| finite.to_string()))
            }
            DeValue::Boolean(is_on) => Value::Flag(*is_on),
            DeValue::Datetime(_) => Value::Date,
            DeValue::Array(list) => Value::List(list.iter().map(Self::of).collect()),
            DeValue::Table(fields) => table(fields),
        };
        Self { start: parsed.span().start, value }
    }

    /// Follows a key in each of the tables on the way.
    pub fn get(&self, keys: &[&str]) -> Option<&Self> {
        let [key, rest @ ..] = keys else { return Some(self) };
        self.fields()?.iter().find(|field| field.key == *key)?.node.get(rest)
    }

    pub fn fields(&self) -> Option<&[Field]> {
        if let Value::Table(fields) = &self.value { Some(fields) } else { None }
    }

    pub fn list(&self) -> Option<&[Self]> {
        if let Value::List(list) = &self.value { Some(list) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }
}

fn table(parsed: &DeTable<'_>) -> Value {
    let mut fields = Vec::new();
    for (key, value) in parsed {
        fields.push(Field { key: key.get_ref().to_string(), key_start: key.span().start, node: Node::of(value) });
    }
    fields.sort_by_key(|field| field.key_start);
    Value::Table(fields)
}
