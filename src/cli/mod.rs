//! Turns the command line into a scenario and hands it to a front end.

mod grammar;
mod lesson;
mod options;
mod progress;

use crate::lesson::Lesson;
use crate::report::{self, Format};
use crate::sim::sweep::Sweep;
use crate::sim::trace::Trace;
use crate::sim::{Simulation, causes, compare, risk};
use crate::tui::{self, Headless, Opening, Start};
use crate::{Error, Scenario, Settings, Stop, Watch};
use clap::{FromArgMatches, error::ErrorKind, parser::ValueSource};
use clap_mangen::Man;
use grammar::{Cli, Command, Reported, command};
use itertools::Itertools;
use progress::with_progress;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

const BUILDING: &str = "building the table";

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
    let result = parse().and_then(|(cli, names_a_view)| execute(cli, names_a_view, &mut out));
    let (code, cause) = match result.and_then(|()| Ok(out.flush()?)) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(failure @ Failure::Io(_)) => (1, failure),
        Err(failure) => (2, failure),
    };
    // If stderr is gone too, the exit code is all that is left to say.
    writeln!(io::stderr(), "error: {cause}").ok();
    ExitCode::from(code)
}

/// It also says whether `--view` was given.
fn parse() -> Result<(Cli, bool), Failure> {
    let in_one_line = |error: clap::Error| {
        if !matches!(error.kind(), ErrorKind::ValueValidation | ErrorKind::InvalidValue | ErrorKind::ArgumentConflict) {
            error.exit();
        }
        let first_paragraph = error.to_string().lines().take_while(|line| !line.is_empty()).map(str::trim).join(" ");
        Error::new(first_paragraph.trim_start_matches("error: "))
    };
    let matches = command().try_get_matches().map_err(in_one_line)?;
    let source = matches.subcommand_matches("svg").unwrap_or(&matches).value_source("view");
    Ok((Cli::from_arg_matches(&matches).map_err(in_one_line)?, source == Some(ValueSource::CommandLine)))
}

fn execute(cli: Cli, names_a_view: bool, out: &mut dyn Write) -> Result<(), Failure> {
    let on_terminal = io::stdout().is_terminal();
    match cli.command {
        None if on_terminal => {
            let scenario = cli.options.scenario()?;
            let opening = if scenario.given == Settings::default() { Opening::Welcome } else { Opening::Plain };
            tui::run(cli.picture.shown_in(Start { opening, ..cli.screen.start(scenario) }, names_a_view))?;
        }
        None => run(&cli.options.scenario()?, Format::Text, out)?,
        Some(Command::Run(Reported { format, options })) => run(&options.scenario()?, format, out)?,
        Some(Command::Trace { key, report }) => {
            let (scenario, ring) = built(report.options.scenario()?);
            report::trace::write(out, &scenario, &Trace::new(&scenario, &ring, &key)?, report.format)?;
        }
        Some(Command::Where { keys, report }) => {
            let (scenario, ring) = built(report.options.load(false)?);
            report::locations::write(out, &scenario, &ring, &keys, report.format)??;
        }
        Some(Command::Compare(Reported { format, options })) => {
            let scenario = options.scenario()?;
            let mut rows = compare::plan(&scenario)?;
            with_progress("", |stop, show| compare::run(&mut rows, stop, &|_, done| show(done)));
            report::compare::write(out, &scenario, &rows, format)?;
        }
        Some(Command::Sweep { setting, values, within, report: Reported { format, options } }) => {
            let mut sweep = Sweep::plan(&options.scenario()?, setting, values.as_deref())?;
            with_progress("", |stop, show| sweep.run(stop, &|_, done| show(done)));
            report::sweep::write(out, &sweep, within, format)?;
        }
        Some(Command::Lesson(request)) => lesson::execute(request, on_terminal, out)?,
        Some(Command::Svg { press, size, animate, lesson, options, picture, screen }) => {
            let opening = lesson.as_deref().map(Lesson::open).transpose()?.map_or(Opening::Plain, Opening::Lesson);
            let start = picture.shown_in(Start { opening, ..screen.start(options.scenario()?) }, names_a_view);
            out.write_all(svg(start, &press, size, animate)?.as_bytes())?;
        }
        Some(Command::Man) => {
            // The one page has to do, since the commands share nearly all their options.
            let page = Man::new(command().disable_help_subcommand(true));
            page.render_title(out)?;
            page.render_name_section(out)?;
            page.render_synopsis_section(out)?;
            page.render_description_section(out)?;
            writeln!(out, ".SH COMMANDS\nEach lists its own options with \\fB\\-\\-help\\fR.")?;
            for each in command().get_subcommands() {
                writeln!(out, ".TP\n\\fBringlab {}\\fR\n{}", each.get_name(), each.get_about().unwrap_or_default())?;
            }
            page.render_options_section(out)?;
            page.render_extra_section(out)?;
        }
        Some(Command::Completions { shell }) => {
            // The generator panics if it cannot write, as when a pipe closes.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command(), "ringlab", &mut script);
            out.write_all(&script)?;
        }
    }
    Ok(())
}

/// `scenario` with the nodes failed that its cascade brings down, and its placement.
fn built(scenario: Scenario) -> (Scenario, crate::placement::Placements) {
    let scenario = if scenario.in_force.capacity.is_some() { crate::run(&scenario).scenario } else { scenario };
    (scenario.clone(), with_progress(BUILDING, |stop, progress| scenario.ring(Watch { stop, progress })))
}

fn svg(start: Start, keys: &str, (columns, rows): (u16, u16), animate: bool) -> crate::Result<String> {
    let mut app = Headless::new(start);
    if !animate {
        return Ok(tui::to_svg(&[app.press(keys)?.draw(columns, rows)], app.theme()));
    }
    let mut frames = Vec::new();
    for keys in [""].into_iter().chain(keys.split_whitespace()) {
        frames.extend(app.press(&keys.replace('_', " "))?.film(columns, rows));
    }
    Ok(tui::to_animated_svg(&frames, app.theme(), true))
}

fn run(scenario: &Scenario, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let all = scenario.keys.count() as f64;
    let mut simulation = with_progress(BUILDING, |stop, progress| Simulation::new(scenario, Watch { stop, progress }));
    let mut outcome =
        with_progress("counting", |stop, show| simulation.finish(stop, |counted| show(counted as f64 / all)));
    if format != Format::Csv {
        Stop::never(|stop| causes::explain(&mut outcome, &simulation, stop));
    }
    let wants_risk = scenario.has_failure() && format != Format::Csv;
    let risk = if wants_risk { Stop::never(|stop| risk::curves(scenario, &outcome, stop)) } else { Vec::new() };
    report::write_run(out, &outcome, &risk, format)
}
