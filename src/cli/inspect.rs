//! `loopscope inspect`

use std::io;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use loopscope::diagnostics::report_uncaught;
use loopscope::event_loop::Hooks;
use loopscope::hosts::{HostKind, Settings, Surface, browser, node};
use loopscope::system::{Disk, StandardStreams};
use loopscope::threads::vm_stack;
use loopscope::{EXIT_ERROR, Execution, interpreter};

use super::Usage;
use super::options::Host;
use super::run::Input;

pub const EXAMPLES: &str = "\
Examples:
  loopscope inspect scopes examples/closures.js
  loopscope inspect tokens -e 'a = b / c; d = /e/g'
  loopscope inspect tree -e 'function less(i, n) { return i < n }'";

#[derive(Args)]
pub struct Inspect {
    stage: Stage,
    #[command(flatten)]
    input: Input,
    /// Whose rules say what kind of script it is
    #[arg(long, default_value = "node")]
    host: Host,
}

#[derive(Clone, Copy, ValueEnum)]
enum Stage {
    /// The tokens, as the parser settled them
    Tokens,
    /// The syntax tree
    Ast,
    /// Where each variable lives, and what each closure captures
    Scopes,
    /// The nodes that run, with the operands that each has inlined
    Tree,
}

impl Inspect {
    pub fn execute(self) -> Usage<i32> {
        let program = self.input.read()?;
        if HostKind::required_by(Path::new(&program.source.name)).is_some() {
            return Err("inspect reads a script, not a page; give it the script as a file, or with -e".to_owned());
        }
        let host = if matches!(self.host, Host::Node) { HostKind::Node } else { HostKind::Browser };
        let current_folder = std::env::current_dir().unwrap_or_default();
        // Nothing runs, so the program's scenario has no say.
        let mut settings = Settings { host, current_folder, scenario: Some(Arc::default()), ..Settings::default() };
        settings.vm.native_stack = vm_stack(&settings.vm);
        let surface = Surface { files: Rc::new(Disk), ..Surface::new(Rc::new(StandardStreams::default())) };
        let vm = &mut Execution::new(program, Arc::new(settings), surface, Hooks::default()).vm;
        let script = match vm.attempt(if host == HostKind::Node { node::compile_entry } else { browser::compile_entry })
        {
            Ok(Ok(script)) => script,
            failure => {
                failure.into_iter().filter_map(Result::err).for_each(|error| _ = report_uncaught(vm, error));
                return Ok(EXIT_ERROR);
            }
        };
        let text = vm.show_stage(&script, self.stage.into());
        super::print_result(&mut io::stdout(), text).map(|()| 0)
    }
}

impl From<Stage> for interpreter::Stage {
    fn from(stage: Stage) -> interpreter::Stage {
        match stage {
            Stage::Tokens => interpreter::Stage::Tokens,
            Stage::Ast => interpreter::Stage::SyntaxTree,
            Stage::Scopes => interpreter::Stage::Scopes,
            Stage::Tree => interpreter::Stage::Nodes,
        }
    }
}
