//! Turns the command line into a scenario and hands it to a front end.

mod options;
mod progress;

use crate::report::{self, Format};
use crate::sim::Simulation;
use crate::words::printable;
use crate::{Error, Scenario, Stop};
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use options::Options;
use progress::Progress;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

const EXAMPLES: &str = "Examples:
  ringlab                                 open the dashboard; ? lists its keys
  ringlab --preset holt-anchors           open it on one of Greg Holt's experiments
  ringlab run --no-shuffle --fail-node 7  print who takes over from node 7";

/// Consistent hashing made visible. With no command, it opens the live dashboard.
#[derive(Parser)]
#[command(name = "ringlab", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Run one simulation and print its report
    Run {
        #[arg(long, default_value = "text", ignore_case = true, help = FORMAT_HELP)]
        format: Format,
        #[command(flatten)]
        options: Options,
    },
}

const FORMAT_HELP: &str = "How to print the result";

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Refused(#[from] Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The whole program. It exits with 2 if it refuses its input, and with 1 if it cannot write.
pub fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout());
    let (code, cause) = match parse().and_then(|cli| execute(cli, &mut out)).and_then(|()| Ok(out.flush()?)) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(failure @ Failure::Io(_)) => (1, failure),
        Err(failure) => (2, failure),
    };
    // If stderr is gone too, the exit code is all that is left to say.
    writeln!(io::stderr(), "error: {cause}").ok();
    ExitCode::from(code)
}

fn command() -> clap::Command {
    // So that `--nodes -3` is a bad count rather than an unknown option, and the last of two values wins.
    let lenient = |command: clap::Command| {
        command.args_override_self(true).mut_args(|arg| {
            let takes_values = arg.get_action().takes_values();
            arg.allow_negative_numbers(takes_values)
        })
    };
    lenient(Cli::command()).mut_subcommands(lenient)
}

fn parse() -> Result<Cli, Failure> {
    command().try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches)).map_err(|error| {
        if !matches!(error.kind(), ErrorKind::ValueValidation | ErrorKind::InvalidValue) {
            error.exit();
        }
        let text = error.to_string();
        let lines = text.lines().take_while(|line| !line.is_empty()).map(str::trim).map(printable);
        Error::new(lines.collect::<Vec<_>>().join(" ").trim_start_matches("error: ")).into()
    })
}

fn execute(cli: Cli, out: &mut dyn Write) -> Result<(), Failure> {
    match cli.command {
        None => run(&cli.options.scenario()?, Format::Text, out)?,
        Some(Command::Run { format, options }) => run(&options.scenario()?, format, out)?,
    }
    Ok(())
}

fn run(scenario: &Scenario, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let outcome = Stop::never(|stop| {
        let (progress, all) = (Progress::new(), scenario.keys.count() as f64);
        Simulation::new(scenario, stop)?.finish(stop, |counted| progress.show(counted as f64 / all))
    });
    report::write_run(out, &outcome, format)
}
