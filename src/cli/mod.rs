//! Turns the command line into a scenario and hands it to a front end.

mod options;
mod progress;

use crate::report::{self, Format};
use crate::sim::sweep::{Setting, Sweep};
use crate::sim::trace::Trace;
use crate::sim::{Simulation, compare, risk};
use crate::tui::{self, Headless, Start, Theme};
use crate::{Error, Scenario, Stop};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use options::Options;
use progress::with_progress;
use std::io::{self, BufWriter, IsTerminal, Write};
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
    #[command(flatten)]
    screen: Screen,
}

#[derive(Args)]
struct Screen {
    /// Colours (default dark)
    #[arg(long, ignore_case = true, help_heading = "Screen")]
    theme: Option<Theme>,
    /// Draw with ASCII characters only
    #[arg(long, help_heading = "Screen")]
    ascii: bool,
    #[command(flatten)]
    look: crate::look::Look,
}

impl Screen {
    fn start(self, scenario: Scenario) -> Start {
        let no_color = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let theme = self.theme.unwrap_or(if no_color { Theme::Mono } else { Theme::default() });
        Start { theme, ascii: self.ascii, look: self.look, ..Start::new(scenario) }
    }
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
    /// Show where one key goes, and why
    Trace {
        /// Any text, or with a Swift ring /account/container/object
        key: String,
        #[arg(long, default_value = "text", ignore_case = true, help = FORMAT_HELP)]
        format: Format,
        #[command(flatten)]
        options: Options,
    },
    /// Run every model on one cluster
    Compare {
        #[arg(long, default_value = "text", ignore_case = true, help = FORMAT_HELP)]
        format: Format,
        #[command(flatten)]
        options: Options,
    },
    /// Vary one setting, beside what theory expects
    Sweep {
        /// The setting to vary
        #[arg(ignore_case = true)]
        setting: Setting,
        /// Its values, such as 1,10,100 or 1k,1M (default: a range that suits the scenario)
        #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_value)]
        values: Option<Vec<u64>>,
        /// Name the smallest value that keeps the fullest node within this many percent of fair
        #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = parse_percent)]
        within: f64,
        #[arg(long, default_value = "text", ignore_case = true, help = FORMAT_HELP)]
        format: Format,
        #[command(flatten)]
        options: Options,
    },
    /// Print a screen of the dashboard as SVG, without a terminal
    Svg {
        /// Keys to press first, with spaces between, such as "s 3 Right f"
        #[arg(long, value_name = "KEYS", default_value = "", hide_default_value = true, allow_hyphen_values = true)]
        press: String,
        /// Columns and rows, from 80x24 to 500x200
        #[arg(long, default_value = "100x30", value_parser = parse_size)]
        size: (u16, u16),
        /// Show the screen after each key in turn; keys joined by "_" make one frame
        #[arg(long)]
        animate: bool,
        #[command(flatten)]
        options: Options,
        #[command(flatten)]
        screen: Screen,
    },
}

fn parse_value(text: &str) -> crate::Result<u64> {
    if text.len() > 1 && text.starts_with("00") {
        return Err(Error::new("commas separate the values here; write 1000 or 1k, not 1,000"));
    }
    crate::count::parse(text)
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches('%')
        .parse()
        .ok()
        .filter(|percent| (0.0..f64::INFINITY).contains(percent))
        .ok_or("use a percentage of 0 or more")
}

fn parse_size(text: &str) -> Result<(u16, u16), &'static str> {
    let size = text.split_once(['x', 'X']).and_then(|(columns, rows)| columns.parse().ok().zip(rows.parse().ok()));
    size.filter(|size| matches!(size, (80..=500, 24..=200))).ok_or("use columns x rows, from 80x24 to 500x200")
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
        if !matches!(error.kind(), ErrorKind::ValueValidation | ErrorKind::InvalidValue | ErrorKind::ArgumentConflict) {
            error.exit();
        }
        Error::from(error).into()
    })
}

fn execute(cli: Cli, out: &mut dyn Write) -> Result<(), Failure> {
    match cli.command {
        None if io::stdout().is_terminal() => tui::run(cli.screen.start(cli.options.scenario()?))?,
        None => run(&cli.options.scenario()?, Format::Text, out)?,
        Some(Command::Run { format, options }) => run(&options.scenario()?, format, out)?,
        Some(Command::Trace { key, format, options }) => {
            let scenario = options.scenario()?;
            let trace = Trace::new(&scenario, &Stop::never(|stop| scenario.ring(stop)), &key)?;
            report::write_trace(out, &scenario, &trace, format)?;
        }
        Some(Command::Compare { format, options }) => {
            let scenario = options.scenario()?;
            let mut rows = compare::plan(&scenario)?;
            with_progress(|stop, show| compare::run(&mut rows, stop, &|_, done| show(done)));
            report::compare::write(out, &scenario, &rows, format)?;
        }
        Some(Command::Sweep { setting, values, within, format, options }) => {
            let mut sweep = Sweep::plan(&options.scenario()?, setting, values.as_deref())?;
            with_progress(|stop, show| sweep.run(stop, &|_, done| show(done)));
            report::sweep::write(out, &sweep, within, format)?;
        }
        Some(Command::Svg { press, size, animate, options, screen }) => {
            out.write_all(picture(screen.start(options.scenario()?), &press, size, animate)?.as_bytes())?;
        }
    }
    Ok(())
}

fn picture(start: Start, keys: &str, (columns, rows): (u16, u16), animate: bool) -> crate::Result<String> {
    let mut app = Headless::new(start);
    let steps: Vec<&str> = if animate { [""].into_iter().chain(keys.split_whitespace()).collect() } else { vec![keys] };
    let frames = steps.into_iter().map(|keys| Ok(app.press(&keys.replace('_', " "))?.draw(columns, rows)));
    Ok(tui::to_svg(&frames.collect::<crate::Result<Vec<_>>>()?, app.theme()))
}

fn run(scenario: &Scenario, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let all = scenario.keys.count() as f64;
    let outcome =
        with_progress(|stop, show| Simulation::new(scenario, stop)?.finish(stop, |counted| show(counted as f64 / all)));
    let wants_risk = scenario.has_failure() && format != Format::Csv;
    let risk = if wants_risk { Stop::never(|stop| risk::curves(scenario, stop)) } else { Vec::new() };
    report::write_run(out, &outcome, &risk, format)
}
