//! The command line: its commands, and their exit codes.

mod options;
mod quantities;
mod run;
mod test;
mod trace;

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
    /// Compare programs with their NAME.out and NAME.exit
    #[command(after_help = test::EXAMPLES)]
    Test(test::Test),
}

/// Gives the exit code.
pub fn main() -> i32 {
    let arguments = Arguments::parse();
    let result = match arguments.command.unwrap_or(Command::Run(arguments.run)) {
        Command::Run(command) => command.execute(),
        Command::Trace(command) => command.execute(),
        Command::Test(command) => command.execute(),
    };
    result.unwrap_or_else(|message| {
        eprintln!("error: {message}");
        EXIT_USAGE
    })
}
