//! Tag expressions: Cucumber's grammar, plus `xor` at the precedence of `or`.

use std::fmt;
use std::str::FromStr;

use crate::SyntaxError;

/// How deep parentheses may nest.
pub const MAX_DEPTH: usize = 256;

/// A condition on a scenario's tags. The empty expression is true.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TagExpression {
    // Postfix order: nothing here recurses, however long the expression is.
    postfix: Vec<Token>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Token {
    Tag(String),
    Not,
    And,
    Or,
    Xor,
    Open,
    Close,
}

impl Token {
    fn precedence(&self) -> u8 {
        match self {
            Self::Not => 3,
            Self::And => 2,
            Self::Or | Self::Xor => 1,
            Self::Tag(_) | Self::Open | Self::Close => 0,
        }
    }

    fn text(&self) -> &str {
        match self {
            Self::Tag(tag) => tag,
            Self::Not => "not",
            Self::And => "and",
            Self::Or => "or",
            Self::Xor => "xor",
            Self::Open => "(",
            Self::Close => ")",
        }
    }
}

impl TagExpression {
    /// Whether a scenario with these tags is selected.
    pub fn matches(&self, tags: &[impl AsRef<str>]) -> bool {
        let mut stack = Vec::new();
        for token in &self.postfix {
            let mut pop = || stack.pop() == Some(true);
            let value = match token {
                Token::Tag(wanted) => tags.iter().any(|tag| tag.as_ref() == wanted),
                Token::Not => !pop(),
                Token::And => pop() & pop(),
                Token::Or => pop() | pop(),
                _ => pop() ^ pop(),
            };
            stack.push(value);
        }
        stack.pop().unwrap_or(true)
    }

    /// Parses an expression that is to be held against Gherkin tags. A name without `@` is
    /// refused: no scenario has it, so `not slow` would quietly select everything.
    pub fn for_scenarios(source: &str) -> Result<Self, SyntaxError> {
        let expression: Self = source.parse()?;
        for token in &expression.postfix {
            match token {
                Token::Tag(tag) if !tag.starts_with('@') => {
                    return Err(SyntaxError(format!("a tag starts with `@`: write `@{tag}`")));
                }
                Token::Tag(tag) if tag[1..].contains('@') => {
                    return Err(SyntaxError(format!("`{tag}` is not one tag: join tags with `and` or `or`")));
                }
                _ => {}
            }
        }
        Ok(expression)
    }
}

impl FromStr for TagExpression {
    type Err = SyntaxError;

    fn from_str(source: &str) -> Result<Self, SyntaxError> {
        let fail = |message: String| Err(SyntaxError(message));
        let tokens = tokenize(source)?;
        let mut wants_operand = true;
        let is_empty = tokens.is_empty();
        let mut postfix = Vec::new();
        let mut waiting = Vec::<Token>::new();
        let mut depth = 0;
        for token in tokens {
            let begins_operand = matches!(token, Token::Tag(_) | Token::Not | Token::Open);
            if begins_operand != wants_operand {
                let expected = if wants_operand { "a tag" } else { "`and`, `or` or `xor`" };
                return fail(format!("expected {expected} before `{}`", token.text()));
            }
            wants_operand = !matches!(token, Token::Tag(_) | Token::Close);
            match token {
                Token::Tag(_) => postfix.push(token),
                Token::Not => waiting.push(token),
                Token::Open if depth == MAX_DEPTH => {
                    return fail(format!("parentheses nest more than {MAX_DEPTH} deep"));
                }
                Token::Open => {
                    depth += 1;
                    waiting.push(token);
                }
                Token::Close if depth == 0 => return fail("`)` closes nothing".into()),
                Token::Close => {
                    depth -= 1;
                    postfix.extend(std::iter::from_fn(|| waiting.pop().filter(|top| *top != Token::Open)));
                }
                Token::And | Token::Or | Token::Xor => {
                    postfix.extend(std::iter::from_fn(|| waiting.pop_if(|top| top.precedence() >= token.precedence())));
                    waiting.push(token);
                }
            }
        }
        if wants_operand && !is_empty {
            return fail("expected a tag at the end".into());
        }
        if depth > 0 {
            return fail("`(` is never closed".into());
        }
        postfix.extend(waiting.into_iter().rev());
        Ok(Self { postfix })
    }
}

fn needs_escape(c: char) -> bool {
    matches!(c, '(' | ')' | '\\') || c.is_whitespace()
}

fn tokenize(source: &str) -> Result<Vec<Token>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut word = String::new();
    let mut chars = source.chars();
    loop {
        match chars.next() {
            Some('\\') => match chars.next() {
                Some(c) if needs_escape(c) => word.push(c),
                _ => return Err(SyntaxError(r"only `(`, `)`, `\` and a space may follow `\`".into())),
            },
            Some(c) if !needs_escape(c) => word.push(c),
            end => {
                tokens.extend(match word.as_str() {
                    "" => None,
                    "not" => Some(Token::Not),
                    "and" => Some(Token::And),
                    "or" => Some(Token::Or),
                    "xor" => Some(Token::Xor),
                    tag => Some(Token::Tag(tag.to_owned())),
                });
                word.clear();
                match end {
                    Some('(') => tokens.push(Token::Open),
                    Some(')') => tokens.push(Token::Close),
                    Some(_) => {}
                    None => return Ok(tokens),
                }
            }
        }
    }
}

/// Writes the expression with every operation in parentheses, as Cucumber does.
impl fmt::Display for TagExpression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut stack: Vec<String> = Vec::new();
        for token in &self.postfix {
            let mut pop = || stack.pop().unwrap_or_default();
            let text = match token {
                Token::Tag(tag) => {
                    tag.chars().flat_map(|c| needs_escape(c).then_some('\\').into_iter().chain([c])).collect()
                }
                Token::Not => match pop() {
                    operand if operand.starts_with('(') => format!("not {operand}"),
                    operand => format!("not ( {operand} )"),
                },
                operator => {
                    let right = pop();
                    format!("( {} {} {right} )", pop(), operator.text())
                }
            };
            stack.push(text);
        }
        f.write_str(&stack.concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(source: &str) -> TagExpression {
        source.parse().unwrap()
    }

    #[test]
    fn xor_binds_like_or() {
        assert_eq!(parse("a or b xor c and d").to_string(), "( ( a or b ) xor ( c and d ) )");
        assert!(parse("@a xor @b").matches(&["@b"]));
        assert!(!parse("@a xor @b").matches(&["@a", "@b"]));
    }

    #[test]
    fn nesting_is_limited_but_length_is_not() {
        let nested = |depth| format!("{}@a{}", "(".repeat(depth), ")".repeat(depth));
        assert!(parse(&nested(MAX_DEPTH)).matches(&["@a"]));
        assert!(nested(MAX_DEPTH + 1).parse::<TagExpression>().is_err());
        assert!(parse(&format!("{}@a", "not not @b or ".repeat(50_000))).matches(&["@a"]));
    }

    #[test]
    fn a_name_that_no_scenario_can_have_is_refused() {
        assert!(TagExpression::for_scenarios("not slow").is_err());
        assert!(TagExpression::for_scenarios("@a,@b").is_err());
        assert!(TagExpression::for_scenarios("not @slow").is_ok());
    }
}
