//! What a host's natives can reach: the program, the settings, the files and the standard streams.

use std::cell::{Cell, RefCell};
use std::io::{self, Read};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use loopscope_grammar::SyntaxError;

use super::{Program, Settings};
use crate::event_loop::{EventLoop, Stop};
use crate::interpreter::{Script, ScriptKind, Source};
use crate::runtime::{Completion, Vm};
use crate::system::{Confined, Files, MemoryFiles, Output, Stream};
use crate::trace_fields;

/// All that a run touches outside itself.
pub struct Surface {
    pub output: Rc<dyn Output>,
    /// The run confines them itself.
    pub files: Rc<dyn Files>,
    /// A read that fails as interrupted is tried again, once the limits have been checked.
    pub input: Box<dyn Read>,
}

impl Surface {
    /// With no file and no input.
    pub fn new(output: Rc<dyn Output>) -> Surface {
        Surface { output, files: Rc::new(MemoryFiles::default()), input: Box::new(io::empty()) }
    }
}

pub struct Environment {
    pub program: Arc<Program>,
    pub settings: Arc<Settings>,
    pub output: Rc<dyn Output>,
    pub files: Confined,
    input: RefCell<Box<dyn Read>>,
    /// It stays set if the wait is what a limit cut short.
    pub is_awaiting_input: Cell<bool>,
}

trace_fields!(Environment);

impl Environment {
    pub fn install(vm: &mut Vm, program: Arc<Program>, settings: Arc<Settings>, surface: Surface) {
        let folder = program.path.as_ref().and_then(|path| path.parent()).unwrap_or(&settings.current_folder);
        let files = Confined::new(surface.files, folder.to_owned(), settings.access.clone());
        vm.install_state(Environment {
            program,
            settings,
            output: surface.output,
            files,
            input: surface.input.into(),
            is_awaiting_input: Cell::new(false),
        });
    }

    pub fn of(vm: &Vm) -> Rc<Environment> {
        vm.existing_state().expect("a host installs the environment before its globals")
    }

    /// Code with no file stands in the current folder.
    pub fn entry_path(&self) -> PathBuf {
        self.program.path.clone().unwrap_or_else(|| self.settings.current_folder.join(&self.program.source.name))
    }

    pub fn compile(&self, source: &Arc<Source>, kind: ScriptKind) -> Result<Arc<Script>, SyntaxError> {
        self.program.compile(source, kind, self.settings.vm.max_depth())
    }

    pub fn has_color(&self, stream: Stream) -> bool {
        self.settings.color && self.output.is_terminal(stream)
    }
}

/// Writes to a standard stream. If that fails, the run ends.
pub fn print(vm: &mut Vm, stream: Stream, bytes: impl AsRef<[u8]>) -> Completion<()> {
    let result = Environment::of(vm).output.write(stream, bytes.as_ref());
    result.map_err(|error| EventLoop::of(vm).stop(vm, Stop::OutputFailed(error.kind())))
}

/// Waits for the next chunk of standard input, which is empty at the end. A prompt is flushed first.
pub fn read_input(vm: &mut Vm) -> Completion<Vec<u8>> {
    let (environment, mut bytes) = (Environment::of(vm), vec![0; 1 << 16]);
    environment.is_awaiting_input.set(true);
    let count = loop {
        EventLoop::of(vm).check_real_time(vm)?;
        match environment.input.borrow_mut().read(&mut bytes) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            count => break count.unwrap_or(0),
        }
    };
    environment.is_awaiting_input.set(false);
    Ok(bytes[..count].to_vec())
}
