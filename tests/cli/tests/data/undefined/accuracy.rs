//! How often the nearest definition is right. Definitions are derived from each suite's steps. Then one word of a
//! step is changed, where the answer is its definition, or the definition is removed, where the answer is silence.

use std::collections::BTreeMap;

use cwt_core::plan::Resolution;
use cwt_patterns::expression::escape;
use cwt_vm::Resolver;
use cwt_vm::advice::nearest::Nearest;
use cwt_vm::advice::wordings::wordings;
use regex::Regex;

use super::{SUITES, messages, resolver, step_texts};

/// Steps that differ in an unquoted argument, and so would have one definition.
const FAMILIES: [&str; 7] = [
    "a {word} should be raised at {}: {word}",
    "there exists a procedure {}",
    r"stdout should contain \/{}",
    "status code should be {word}",
    "I POST to {word} with body",
    r"I request \/{word}",
    "the origin {word}",
];

/// Model-written pairs of a word in the suites and another way to say it.
const REWORDINGS: &str = "should=must get=receive request=ask contain=include empty=blank result=outcome query=statement \
    executing=running executed=run graph=database order=sequence raised=thrown exists=is effects=changes \
    parameters=arguments arguments=options extra=additional file=script route=navigate plan=make trip=tour exit=finish \
    error=failure successfully=cleanly saved=written disk=file run=execute try=attempt size=width meters=metres \
    matrix=table travel=journey time=duration locations=positions options=settings loaded=read removed=deleted with=using \
    code=value body=payload data=input map=grid ways=roads initialized=set display=show the=a any=some \
    sistema=programa responde=informa informou=digitou clicar=tocar botão=link usuário=utilizador logado=autenticado \
    selecionou=escolheu solicita=pede abaixo=seguintes perguntamos=consultamos escreva=digite dados=valores \
    cadastradas=registradas cadastrados=registrados sucesso=êxito considerando=supondo nome=título dia=data";

/// Each expression, with a step that it matches.
fn definitions(suite: &str) -> BTreeMap<String, String> {
    let messages = messages(suite);
    let families = resolver(&FAMILIES.map(String::from));
    let argument = Regex::new(r#"("[^"]*")|\b[0-9]+(\.[0-9]+)?\b"#).unwrap();
    let mut definitions = BTreeMap::new();
    for text in step_texts(&messages) {
        let parameter = |found: &regex::Captures<'_>| if found.get(1).is_some() { "{string}" } else { "{float}" };
        let expression = match families.resolve(text, None) {
            Resolution::Defined(found) => families.table.step(found.definition).pattern.source.to_owned(),
            _ => argument.replace_all(&escape(text), parameter).into_owned(),
        };
        definitions.entry(expression).or_insert_with(|| text.to_owned());
    }
    definitions
}

/// Drops, doubles or swaps a letter in the middle.
fn misspelt(word: &str, turn: usize) -> Option<String> {
    let mut letters: Vec<_> = word.chars().collect();
    let middle = Some(letters.len() / 2).filter(|_| letters.len() > 2)?;
    match turn % 3 {
        0 => _ = letters.remove(middle),
        1 => letters.insert(middle, letters[middle]),
        _ => letters.swap(middle - 1, middle),
    }
    Some(letters.into_iter().collect())
}

fn reworded(word: &str) -> Option<String> {
    let bare = word.trim_end_matches([':', '.', ',']);
    let other = REWORDINGS.split(' ').find_map(|pair| pair.strip_prefix(bare)?.strip_prefix('='))?;
    Some(word.replace(bare, other))
}

#[derive(Debug, Default)]
struct Score {
    right: u32,
    wrong: u32,
    silent: u32,
}

impl Score {
    /// Counts the answer for a step, unless the step has a definition.
    fn add(&mut self, nearest: &Nearest<'_>, resolver: &Resolver, text: &str, expected: &str) {
        if !resolver.resolve(text, None).matches().is_empty() {
            return;
        }
        match nearest.find(text, None).map(|id| resolver.table.step(id).pattern.source) {
            Some(found) if found == expected => self.right += 1,
            Some(found) => {
                println!("{text}\n  is not {found}");
                self.wrong += 1;
            }
            None => self.silent += 1,
        }
    }

    fn share(&self, count: u32) -> f64 {
        f64::from(count) / f64::from(self.right + self.wrong + self.silent)
    }
}

#[test]
fn the_nearest_definition_is_right_or_silent() {
    let [mut typos, mut rewordings, mut removals] = <[Score; 3]>::default();
    for suite in SUITES {
        let definitions = definitions(suite);
        let all = resolver(definitions.keys());
        let nearest = Nearest::new(&all, &wordings(&all.table));
        for (expression, text) in &definitions {
            let words: Vec<_> = text.split(' ').collect();
            for (at, word) in
                words.iter().enumerate().filter(|(_, word)| expression.split(' ').any(|own| own == **word))
            {
                for (score, changed) in
                    [(&mut typos, misspelt(word, at + text.len())), (&mut rewordings, reworded(word))]
                {
                    if let Some(changed) = changed {
                        let text = [&words[..at], &[&changed], &words[at + 1..]].concat().join(" ");
                        score.add(&nearest, &all, &text, expression);
                    }
                }
            }
            let others = resolver(definitions.keys().filter(|other| *other != expression));
            removals.add(&Nearest::new(&others, &wordings(&others.table)), &others, text, expression);
        }
    }
    println!("misspelt: {typos:?}\nreworded: {rewordings:?}\nremoved: {removals:?}");
    assert!(typos.share(typos.right) > 0.97 && typos.share(typos.wrong) < 0.005, "{typos:?}");
    assert!(rewordings.share(rewordings.right) > 0.8 && rewordings.share(rewordings.wrong) < 0.01, "{rewordings:?}");
    assert!(removals.share(removals.silent) > 0.94, "{removals:?}");
}
