//! Finds the name by which the user's crate knows the library, since a manifest may rename a dependency.

use proc_macro_crate::{FoundCrate, crate_name};

pub fn library_name() -> String {
    match crate_name("cwt-bdd") {
        // Unless it is renamed, the package is known by its library's name, and not by its own.
        Ok(FoundCrate::Name(name)) if name != "cwt_bdd" => name,
        _ => "cwt".to_owned(),
    }
}
