//! Finds and reads feature files. The runner, the tool and the language server all do it with this.

mod configured;
mod csv_rows;
mod data_file_users;
mod data_files;
mod folders;
mod memory;
mod names;
mod paths;
mod search;
mod text;

pub use self::configured::{Home, home_of};
pub use self::data_file_users::{User, users_of};
pub use self::data_files::{data_files_of, parse};
pub use self::folders::features_of_package;
pub use self::memory::{is_in_memory, path_in_memory};
pub use self::names::{is_data_file, is_feature, is_feature_name};
pub(crate) use self::paths::places_at;
pub use self::paths::{DEFAULT_FOLDERS, declared_places, is_path, leads_somewhere, may_exist};
pub use self::search::{Found, FoundFile, Request, Search};
pub use self::text::read;
