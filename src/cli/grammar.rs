//! The commands and their options.

use super::options::Options;
use crate::report::Format;
use crate::sim::sweep::Setting;
use crate::tui::view_settings::ViewSettings;
use crate::tui::{Start, Theme};
use crate::{Error, Scenario};
use clap::{Args, CommandFactory, Parser, Subcommand};

const EXAMPLES: &str = "Examples:
  ringlab                                 open the dashboard; ? lists its keys
  ringlab lesson                          pick a guided lesson
  ringlab --preset blackboard             draw a small ring, and change it by hand
  ringlab run --no-shuffle --fail-node 7  print who takes over from node 7";

/// Consistent hashing made visible. With no command, it opens the live dashboard.
#[derive(Parser)]
#[command(name = "ringlab", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub picture: Picture,
    #[command(flatten)]
    pub screen: Screen,
}

#[derive(Args)]
pub struct Picture {
    #[command(flatten)]
    view_settings: ViewSettings,
    /// The key that the Ring view follows
    #[arg(long, value_name = "KEY", hide_short_help = true, help_heading = "Screen")]
    follow: Option<String>,
}

impl Picture {
    /// Unless a view was named, a ring that was laid out by hand opens on its drawing.
    pub fn shown_in(self, start: Start, names_a_view: bool) -> Start {
        let view = if names_a_view { self.view_settings.view } else { start.view_settings.view };
        Start { view_settings: ViewSettings { view, ..self.view_settings }, follow: self.follow, ..start }
    }
}

#[derive(Args)]
pub struct Screen {
    /// Colours (default dark, and light for slides)
    #[arg(long, ignore_case = true, help_heading = "Screen")]
    pub theme: Option<Theme>,
    /// Draw with ASCII characters only
    #[arg(long, help_heading = "Screen")]
    ascii: bool,
}

impl Screen {
    pub fn start(self, scenario: Scenario) -> Start {
        let no_color = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let theme = self.theme.unwrap_or(if no_color { Theme::Mono } else { Theme::default() });
        Start { theme, ascii: self.ascii, ..Start::new(scenario) }
    }
}

// The options of a command that prints a report. A doc comment would become its help.
#[derive(Args)]
pub struct Reported {
    /// How to print the result
    #[arg(long, default_value = "text", ignore_case = true)]
    pub format: Format,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run one simulation and print its report
    Run(Reported),
    /// Show where one key goes, and why
    Trace {
        /// Any text, or with a Swift ring /account/container/object
        #[arg(value_name = "KEY", id = "text")]
        key: String,
        #[command(flatten)]
        report: Reported,
    },
    /// Print a row a key: its position and its nodes, before and after the changes and failures
    Where {
        /// The keys (default: those of the scenario)
        #[arg(value_name = "KEY", id = "texts")]
        keys: Vec<String>,
        #[command(flatten)]
        report: Reported,
    },
    /// Run every model on one cluster
    Compare(Reported),
    /// Vary one setting, beside what theory expects
    Sweep {
        /// The setting to vary
        #[arg(ignore_case = true)]
        setting: Setting,
        /// Its values, such as 1,10,100 or 1k,1M (default: a range that suits the scenario)
        #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_value)]
        values: Option<Vec<f64>>,
        /// Name the smallest value that keeps the fullest node within this many percent of fair
        #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = parse_percent)]
        within: f64,
        #[command(flatten)]
        report: Reported,
    },
    /// Play a guided lesson, or print it as a handout or as slides
    Lesson(super::lesson::Request),
    /// Print a screen of the dashboard as SVG, without a terminal
    Svg {
        /// Keys to press first, with spaces between, such as "s 3 Right f"
        #[arg(long, value_name = "KEYS", default_value = "", hide_default_value = true, allow_hyphen_values = true)]
        press: String,
        /// Columns and rows, from 80x24 to 500x200
        #[arg(long, default_value = "100x30", value_parser = parse_size)]
        size: (u16, u16),
        /// Play the motion and the screen after each key in turn; keys joined by "_" count as one
        #[arg(long)]
        animate: bool,
        /// Start at the first step of this lesson
        #[arg(long, value_name = "NAME|FILE")]
        lesson: Option<String>,
        #[command(flatten)]
        options: Options,
        #[command(flatten)]
        picture: Picture,
        #[command(flatten)]
        screen: Screen,
    },
    /// Print a script that completes ringlab's commands and options in a shell
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

fn parse_value(text: &str) -> crate::Result<f64> {
    if text.len() > 1 && text.starts_with('0') && text.bytes().take(3).all(|byte| byte.is_ascii_digit()) {
        return Err(Error::new("commas separate the values here; write 1000 or 1k, not 1,000"));
    }
    let decimal = text.parse().ok().filter(|value: &f64| value.is_normal() && *value > 0.0);
    crate::count::parse(text).map(|count| count as f64).or_else(|refusal| decimal.ok_or(refusal))
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok();
    percent.filter(|percent| (0.0..f64::INFINITY).contains(percent)).ok_or("use a percentage of 0 or more")
}

fn parse_size(text: &str) -> Result<(u16, u16), &'static str> {
    let size = text.split_once(['x', 'X']).and_then(|(columns, rows)| columns.parse().ok().zip(rows.parse().ok()));
    size.filter(|size| matches!(size, (80..=500, 24..=200))).ok_or("use columns x rows, from 80x24 to 500x200")
}

pub fn command() -> clap::Command {
    // So that `--nodes -3` is a bad count rather than an unknown option, and the last of two values wins.
    let lenient = |command: clap::Command| {
        command.args_override_self(true).mut_args(|arg| {
            let takes_values = arg.get_action().takes_values();
            arg.allow_negative_numbers(takes_values)
        })
    };
    lenient(Cli::command()).mut_subcommands(lenient)
}
