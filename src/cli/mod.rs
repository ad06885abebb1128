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
use clap::FromArgMatches;
use clap::error::ErrorKind;
use clap_mangen::Man;
use grammar::{Cli, Command, command};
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
    let (code, cause) = match parse()
        .and_then(|(cli, names_a_view)| execute(cli, names_a_view, &mut out))
        .and_then(|()| Ok(out.flush()?))
    {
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
    let names_a_view = |matches: &clap::ArgMatches| {
        matches.subcommand_matches("svg").unwrap_or(matches).value_source("view")
            == Some(clap::parser::ValueSource::CommandLine)
    };
    command()
        .try_get_matches()
        .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, names_a_view(&matches))))
        .map_err(|error| {
            if !matches!(
                error.kind(),
                ErrorKind::ValueValidation | ErrorKind::InvalidValue | ErrorKind::ArgumentConflict
            ) {
                error.exit();
            }
            let text = error.to_string();
            let first_paragraph: Vec<&str> = text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
            Error::new(first_paragraph.join(" ").trim_start_matches("error: ")).into()
        })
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
        Some(Command::Run { format, options }) => run(&options.scenario()?, format, out)?,
        Some(Command::Trace { key, format, options }) => {
            let scenario = after_any_cascade(options.scenario()?);
            let trace = Trace::new(
                &scenario,
                &with_progress(BUILDING, |stop, progress| scenario.ring(Watch { stop, progress })),
                &key,
            )?;
            report::trace::write(out, &scenario, &trace, format)?;
        }
        Some(Command::Where { keys, format, options }) => {
            let scenario = after_any_cascade(options.load(false)?);
            let ring = with_progress(BUILDING, |stop, progress| scenario.ring(Watch { stop, progress }));
            report::locations::write(out, &scenario, &ring, &keys, format)??;
        }
        Some(Command::Compare { format, options }) => {
            let scenario = options.scenario()?;
            let mut rows = compare::plan(&scenario)?;
            with_progress("", |stop, show| compare::run(&mut rows, stop, &|_, done| show(done)));
            report::compare::write(out, &scenario, &rows, format)?;
        }
        Some(Command::Sweep { setting, values, within, format, options }) => {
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
            for section in [
                Man::render_title,
                Man::render_name_section,
                Man::render_synopsis_section,
                Man::render_description_section,
            ] {
                section(&page, out)?;
            }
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

/// `scenario` with the nodes failed that its cascade brings down.
fn after_any_cascade(scenario: Scenario) -> Scenario {
    if scenario.in_force.capacity.is_some() { crate::run(&scenario).scenario } else { scenario }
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
