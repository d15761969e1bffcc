//! `loopscope completions`

use std::io;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Arguments, Usage};

pub const EXAMPLES: &str = "\
Examples:
  loopscope completions bash > ~/.local/share/bash-completion/completions/loopscope
  loopscope completions fish > ~/.config/fish/completions/loopscope.fish";

#[derive(Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Usage<i32> {
        // The generator panics if a write fails, as one to a closed pipe does.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "loopscope", &mut script);
        super::print_result(&mut io::stdout(), script).map(|()| 0)
    }
}
