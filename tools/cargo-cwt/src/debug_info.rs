//! Leaves cwt's own debug information out of a workspace's test programs. It is most of what each rebuild has to link.

use toml_edit::{InlineTable, Item, Table};

use crate::manifest::Manifest;

/// The library's other crates are too small to matter.
const PACKAGES: [&str; 6] = ["cwt-bdd", "cwt-core", "cwt-project", "cwt-reports", "cwt-results", "cwt-vm"];
const COMMENT: &str = "\n# Without cwt's own debug information, tests are rebuilt faster. Your code keeps its own.\n";

/// Takes the manifest of the workspace's root, since cargo reads profiles from no other. Says whether it has changed.
///
/// What the manifest says about one of these packages stays.
pub fn leave_out(root: &mut Manifest) -> bool {
    let mut implied = Table::new();
    implied.set_implicit(true);
    let mut commented = Table::new();
    commented.decor_mut().set_prefix(COMMENT);
    let top = root.document.as_table_mut();
    let dev = inner(top, "profile", &implied).and_then(|profiles| inner(profiles, "dev", &implied));
    let Some(packages) = dev.and_then(|dev| inner(dev, "package", &commented)) else { return false };
    let known = packages.len();
    for name in PACKAGES {
        packages.entry(name).or_insert(toml_edit::value(InlineTable::from_iter([("debug", false)])));
    }
    packages.len() > known
}

/// The table with this key, which is added if there is none. `None` for an inline table, which cannot hold a comment.
fn inner<'t>(outer: &'t mut Table, key: &str, new: &Table) -> Option<&'t mut Table> {
    outer.entry(key).or_insert_with(|| Item::Table(new.clone())).as_table_mut()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str) -> (bool, String) {
        let mut manifest =
            Manifest { path: "Cargo.toml".into(), original: text.into(), document: text.parse().unwrap() };
        (leave_out(&mut manifest), manifest.text())
    }

    #[test]
    fn the_profile_is_added_however_the_manifest_spells_its_own() {
        for own in [
            "",
            "[profile.release]\nlto = true\n",
            "[profile.dev]\nopt-level = 1\n",
            "[profile.dev.package.image]\nopt-level = 3\n",
            "[profile.dev.package]\nimage.opt-level = 3\n",
            "[profile.dev]\npackage.image.opt-level = 3\n",
            "[profile]\ndev.opt-level = 1\n",
        ] {
            let (has_changed, text) = edited(&format!("[package]\nname = \"a\"\n\n{own}"));
            let manifest: toml_edit::DocumentMut = text.parse().unwrap_or_else(|error| panic!("{text}\n{error}"));
            assert_eq!(manifest["profile"]["dev"]["package"]["cwt-core"]["debug"].as_bool(), Some(false), "{text}");
            assert!(has_changed && own.lines().all(|line| text.contains(line)), "{text}");
            assert_eq!(edited(&text), (false, text.clone()));
        }
    }

    #[test]
    fn what_the_user_has_chosen_stays() {
        let (_, text) = edited("[profile.dev.package.cwt-core]\ndebug = true\n");
        assert_eq!(text.matches("cwt-core").count(), 1, "{text}");
        let inline = "profile = { dev = { opt-level = 1 } }\n";
        assert_eq!(edited(inline), (false, inline.to_owned()));
    }
}
