//! The options that every command shares.

use crate::cluster::Change;
use crate::{Result, Scenario, Settings};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

#[derive(Args)]
pub struct Options {
    /// Start from a saved scenario; other options override it (try sample:scenario.toml)
    #[arg(long, value_name = "FILE", conflicts_with = "preset", help_heading = "Start from")]
    scenario: Option<camino::Utf8PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// Shuffle the partition table, or draw further nodes in modulo, jump and maglev (the default)
    #[arg(long, overrides_with = "no_shuffle", help_heading = "Placement")]
    shuffle: bool,
    /// Deal the partitions in turn, or go on to the following nodes
    #[arg(long, help_heading = "Placement")]
    no_shuffle: bool,
    /// Spread a key's copies over the zones (the default)
    #[arg(long, overrides_with = "no_zone_aware", help_heading = "Placement")]
    zone_aware: bool,
    /// Take the first nodes, whatever their zones
    #[arg(long, help_heading = "Placement")]
    no_zone_aware: bool,
    #[command(flatten)]
    changes: Changes,
}

impl Options {
    pub fn scenario(self) -> Result<Scenario> {
        let switch = |on: bool, off: bool| (on || off).then_some(on);
        let settings = Settings {
            shuffle: switch(self.shuffle, self.no_shuffle),
            zone_aware: switch(self.zone_aware, self.no_zone_aware),
            changes: Some(self.changes.0).filter(|changes| !changes.is_empty()),
            ..self.settings
        };
        match self.scenario {
            Some(path) => Scenario::open(path, settings),
            None => Scenario::new(settings),
        }
    }
}

/// Three options that fill one list, because changes apply in the order given.
struct Changes(Vec<Change>);

const CHANGES: [(&str, &str, &str); 3] = [
    ("add-nodes", "N", "Add nodes, each to the zone with the least weight"),
    ("remove-node", "NAME", "Remove a node (repeatable)"),
    ("reweight", "NAME=WEIGHT", "Change a node's weight (repeatable); changes apply in the order given"),
];

impl Args for Changes {
    fn augment_args(command: Command) -> Command {
        command.args(CHANGES.map(|(name, value, help)| {
            let arg = Arg::new(name).long(name).value_name(value).help(help).help_heading("Events");
            arg.action(ArgAction::Append).value_parser(move |value: &str| Change::parse(name, value))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Changes {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let placed =
            |(name, ..): (&str, _, _)| Some(matches.indices_of(name)?.zip(matches.get_many::<Change>(name)?.cloned()));
        let mut changes: Vec<_> = CHANGES.into_iter().filter_map(placed).flatten().collect();
        changes.sort_by_key(|(position, _)| *position);
        Ok(Self(changes.into_iter().map(|(_, change)| change).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|changes| *self = changes)
    }
}
