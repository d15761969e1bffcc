//! One test file, and what its front matter asks for.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use yaml_rust2::{Yaml, YamlLoader};

static LEFT_OUT: LazyLock<Vec<&str>> = LazyLock::new(|| {
    include_str!("subset.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect()
});

pub struct Case {
    pub path: PathBuf,
    pub text: String,
    front_matter: Yaml,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Sloppy,
    Strict,
    Module,
}

impl Case {
    /// `None` for a file that has no front matter, and so is no test.
    pub fn read(path: PathBuf) -> Option<Case> {
        let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let yaml = text.split_once("/*---")?.1.split_once("---*/")?.0;
        let mut documents =
            YamlLoader::load_from_str(yaml).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        Some(Case { front_matter: documents.pop()?, path, text })
    }

    fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        self.front_matter[key].as_vec().into_iter().flatten().filter_map(Yaml::as_str)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.list("flags").any(|own| own == flag)
    }

    pub fn is_in_subset(&self) -> bool {
        !self.list("features").any(|feature| LEFT_OUT.contains(&feature))
            && !LEFT_OUT.iter().any(|member| member.starts_with("$262") && self.text.contains(member))
    }

    pub fn modes(&self) -> &'static [Mode] {
        if self.has_flag("module") {
            &[Mode::Module]
        } else if self.has_flag("onlyStrict") {
            &[Mode::Strict]
        } else if self.has_flag("noStrict") || self.has_flag("raw") {
            &[Mode::Sloppy]
        } else {
            &[Mode::Sloppy, Mode::Strict]
        }
    }

    /// The harness files to run before it, in order.
    pub fn includes(&self) -> impl Iterator<Item = &str> {
        let usual = ["assert.js", "sta.js"].into_iter().chain(self.has_flag("async").then_some("doneprintHandle.js"));
        usual.chain(self.list("includes")).filter(|_| !self.has_flag("raw"))
    }

    /// The phase in which it must fail, and the name of the error.
    pub fn expected_error(&self) -> Option<(&str, &str)> {
        let negative = &self.front_matter["negative"];
        negative["phase"].as_str().zip(negative["type"].as_str())
    }
}
