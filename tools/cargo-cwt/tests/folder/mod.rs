//! A temporary folder for the tool to work on.

use std::path::PathBuf;

pub struct Folder(pub cwt_test_support::TestFolder);

impl Folder {
    pub fn new() -> Self {
        Self(cwt_test_support::TestFolder::create())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }
}
