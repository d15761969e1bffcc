//! The command line: its commands, and their exit codes.

mod completions;
mod explore;
mod inspect;
mod options;
mod out_of_memory;
mod quantities;
mod repl;
mod run;
mod server;
mod test;
mod trace;
mod view;
mod watchdog;

use std::env;
use std::io::{self, IsTerminal, Write};

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Parser, Subcommand};
use loopscope::EXIT_USAGE;

/// What is wrong with the command or with a file that it names.
type Usage<T> = Result<T, String>;

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true, after_help = run::EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Run,
}

#[derive(Subcommand)]
enum Command {
    /// Run a program (the default command)
    #[command(after_help = run::EXAMPLES)]
    Run(run::Run),
    /// Tell what the stack, the queues and the clock did
    #[command(after_help = trace::EXAMPLES)]
    Trace(trace::Trace),
    /// Step through a run in the browser
    #[command(after_help = view::EXAMPLES)]
    View(view::View),
    /// Compare programs with their NAME.out and NAME.exit
    #[command(after_help = test::EXAMPLES)]
    Test(test::Test),
    /// Show one stage of the interpreter: tokens, ast, scopes or tree
    #[command(after_help = inspect::EXAMPLES)]
    Inspect(inspect::Inspect),
    /// Find every result that timing can give a program
    #[command(after_help = explore::EXAMPLES)]
    Explore(explore::Explore),
    /// Try code at a prompt, and move the clock yourself (the default on a terminal)
    #[command(after_help = repl::EXAMPLES)]
    Repl(repl::Repl),
    /// Print a shell's completion script
    #[command(after_help = completions::EXAMPLES)]
    Completions(completions::Completions),
}

/// Gives the exit code.
pub fn main() -> i32 {
    let wants_prompt = env::args_os().len() == 1 && io::stdin().is_terminal();
    let arguments = if wants_prompt { Arguments::parse_from(["loopscope", "repl"]) } else { parse_arguments() };
    let result = match arguments.command.unwrap_or(Command::Run(arguments.run)) {
        Command::Run(command) => command.execute(),
        Command::Trace(command) => command.execute(),
        Command::View(command) => command.execute(),
        Command::Inspect(command) => command.execute(),
        Command::Test(command) => command.execute(),
        Command::Explore(command) => command.execute(),
        Command::Repl(command) => command.execute(),
        Command::Completions(command) => command.execute(),
    };
    result.unwrap_or_else(|message| {
        eprintln!("error: {message}");
        EXIT_USAGE
    })
}

/// Any word may be a file to run, so a misplaced or misspelt command looks to the parser like one word too many.
fn parse_arguments() -> Arguments {
    Arguments::try_parse().unwrap_or_else(|mut error| {
        if error.kind() == ErrorKind::UnknownArgument
            && error.get(ContextKind::InvalidArg).is_some_and(|word| !word.to_string().starts_with('-'))
        {
            let tips = [
                "arguments for the program go after `--`: loopscope app.js -- first second",
                "a command comes before all options; `loopscope --help` lists the commands",
            ];
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(tips.map(Into::into).into()));
        }
        error.exit()
    })
}

/// A reader that has gone away does not change the verdict, but a full disk does.
fn print_result(stdout: &mut impl Write, text: impl AsRef<[u8]>) -> Usage<()> {
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}")),
        _ => Ok(()),
    }
}
