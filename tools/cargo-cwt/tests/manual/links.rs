//! Checks relative links and their anchors.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::checkout;

/// Every Markdown file that git does not ignore, except for features.
fn pages() -> Vec<PathBuf> {
    let files = ignore::WalkBuilder::new(checkout()).require_git(false).build().map(|entry| entry.unwrap().into_path());
    files.filter(|path| path.to_str().is_some_and(|it| it.ends_with(".md") && !it.ends_with(".feature.md"))).collect()
}

fn relative_links(text: &str) -> Vec<String> {
    let targets = Parser::new_ext(text, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    });
    targets.filter(|target| !target.contains("://")).collect()
}

/// The anchors that GitHub gives the headings.
fn anchors(text: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut heading = String::new();
    for event in Parser::new(text) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(words) | Event::Code(words) => heading += &words,
            Event::End(TagEnd::Heading(_)) => {
                let dashed = heading.to_lowercase().replace(' ', "-");
                anchors.push(dashed.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), ""));
            }
            _ => {}
        }
    }
    anchors
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    let has_anchor = || fs::read_to_string(&target).is_ok_and(|text| anchors(&text).iter().any(|it| it == anchor));
    target.exists() && (anchor.is_empty() || has_anchor())
}

#[test]
fn no_link_is_dead() {
    let pages = pages();
    assert!(pages.contains(&checkout().join("README.md")));
    let mut dead = Vec::new();
    for page in &pages {
        let links = relative_links(&fs::read_to_string(page).unwrap());
        let from_here = links.iter().filter(|link| !leads_somewhere(page, link));
        dead.extend(from_here.map(|link| format!("{}: {link}", page.display())));
    }
    assert!(dead.is_empty(), "these links are dead:\n{}", dead.join("\n"));
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    let page = checkout().join("docs/README.md");
    assert!(leads_somewhere(&page, "running.md#from-your-own-main"));
    for dead in ["runing.md", "running.md#from-my-own-main", "#from-your-own-main"] {
        assert!(!leads_somewhere(&page, dead), "{dead}");
    }
}

#[test]
fn the_contents_name_every_page_of_the_manual() {
    let contents = checkout().join("docs/README.md");
    let links = relative_links(&fs::read_to_string(&contents).unwrap());
    for page in pages().iter().filter(|page| page.parent() == contents.parent() && **page != contents) {
        assert!(links.iter().any(|link| page.ends_with(link)), "docs/README.md does not link to {}", page.display());
    }
}
