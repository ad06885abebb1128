//! Settings as someone gave them. Each is declared once, as a [`Setting`]; its option, its field in files, its row
//! in the dashboard and the way it is merged all follow from that.

pub(crate) mod by_hand;
mod cluster;
mod keys;
mod placement;
mod preset;
mod value;

pub use by_hand::RingSize;
pub(crate) use cluster::*;
pub(crate) use keys::*;
pub(crate) use placement::*;
pub(crate) use preset::PRESET;
pub use preset::Preset;
pub(crate) use value::{Choice, Field, option, typed};

use crate::cluster::{Change, Layout, Placed};
use crate::error::{Result, refuse};
use crate::scenario::Draft;
use crate::systems::{self, swift};
use crate::text::grouped;
use crate::{Model, models, sim};
use camino::{Utf8Path, Utf8PathBuf};
use std::any::Any;

macro_rules! settings {
    ($($field:ident: $type:ty = $setting:expr,)*) => {
        /// What options, presets, files, lessons and keys all edit. Each field is the option of that name in
        /// `ringlab --help`. [`Scenario::new`](crate::Scenario::new) fills in the defaults and checks the whole.
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        #[expect(missing_docs, reason = "the options' help describes them")]
        pub struct Settings {
            $(#[serde(deserialize_with = "value::read")] pub $field: Option<$type>,)*
        }

        impl Settings {
            pub(crate) fn fields(&self) -> impl Iterator<Item = (&'static Setting, &dyn Field)> {
                [$((&$setting, &self.$field as &dyn Field)),*].into_iter()
            }

            pub(crate) fn fields_mut(&mut self) -> impl Iterator<Item = (&'static Setting, &mut dyn Field)> {
                [$((&$setting, &mut self.$field as &mut dyn Field)),*].into_iter()
            }

            pub(crate) fn or(self, other: Self) -> Self {
                Self { $($field: self.$field.or(other.$field)),* }
            }
        }

        /// Every setting, in the order in which they are settled.
        pub(crate) static ALL: &[&Setting] = &[$(&$setting),*];
    };
}

settings! {
    preset: Preset = PRESET,
    nodes: u64 = NODES,
    zones: u64 = ZONES,
    layout: Layout = LAYOUT,
    weights: Vec<f64> = WEIGHTS,
    cluster: Utf8PathBuf = CLUSTER,
    pool: String = systems::POOL,
    place: Vec<Placed> = by_hand::PLACE,
    model: Model = MODEL,
    system: systems::System = systems::SYSTEM,
    hash: crate::keys::Hash = HASH,
    ring_size: RingSize = by_hand::RING_SIZE,
    replicas: u64 = REPLICAS,
    needs: u64 = NEEDS,
    partition_power: u64 = models::partition::POWER,
    vnodes: u64 = models::anchor::VNODES,
    anchor_label: String = models::label::ANCHOR_LABEL,
    probes: u64 = models::multi_probe::PROBES,
    shuffle: bool = SHUFFLE,
    zone_aware: bool = ZONE_AWARE,
    seed: u64 = SEED,
    capacity: f64 = sim::cascade::CAPACITY,
    bound: f64 = sim::in_order::bound::BOUND,
    choices: u64 = sim::in_order::choices::CHOICES,
    keys: u64 = KEYS,
    keys_file: Utf8PathBuf = KEYS_FILE,
    key: Vec<Placed> = by_hand::KEY,
    zipf: f64 = ZIPF,
    fail_node: Vec<String> = FAIL_NODE,
    fail_zone: Vec<String> = FAIL_ZONE,
    changes: Vec<Change> = CHANGES,
    swift_ring: Utf8PathBuf = swift::SWIFT_RING,
    previous_ring: Utf8PathBuf = swift::PREVIOUS_RING,
    swift_conf: Utf8PathBuf = swift::SWIFT_CONF,
}

/// The headings of the help. Those from [`PLACEMENT`] on are settled once the cluster is built.
pub(crate) const SHAPE: &str = "Cluster";
pub(crate) const PLACEMENT: &str = "Placement";
pub(crate) const OVERLOAD: &str = "Overload";

/// What the arrow keys step through.
pub(crate) enum Steps {
    Ones,
    Tenths,
    Counts(&'static [u64]),
    /// 1, 10, 100 and so on.
    Tens,
    /// The first stands for no value.
    Words(&'static [&'static str]),
    Names(fn() -> Vec<String>),
}

/// All that is known of one setting.
pub(crate) struct Setting {
    pub name: &'static str,
    pub value_name: &'static str,
    pub heading: &'static str,
    /// For a switch, the help of `--NAME` and of `--no-NAME` on a line each.
    pub help: &'static str,
    /// Its label and steps in the dashboard's list of settings, if it is there.
    pub row: Option<(&'static str, Steps)>,
    /// Fills in its default and checks it. It is not called if a file decides the setting.
    pub settle: fn(&mut Draft) -> Result<()>,
    /// For a file, the settings that it decides.
    pub decides: fn(&Setting) -> bool,
    /// The settings that give way when this is put over them.
    pub replaces: &'static [&'static Setting],
}

pub(crate) fn default<T>(field: &mut Option<T>, value: T) -> Result<()> {
    field.get_or_insert(value);
    Ok(())
}

pub(crate) fn names<T: clap::ValueEnum>() -> Vec<String> {
    T::value_variants().iter().map(crate::registry::name_of).collect()
}

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Setting {
    pub const fn new(heading: &'static str, name: &'static str, value_name: &'static str) -> Self {
        Self { name, value_name, heading, help: "", row: None, settle: |_| Ok(()), decides: |_| false, replaces: &[] }
    }

    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    /// Gives it a row in the dashboard.
    pub const fn row(self, label: &'static str, steps: Steps) -> Self {
        Self { row: Some((label, steps)), ..self }
    }

    pub const fn settled_by(self, settle: fn(&mut Draft) -> Result<()>) -> Self {
        Self { settle, ..self }
    }

    pub const fn deciding(self, decides: fn(&Setting) -> bool) -> Self {
        Self { decides, ..self }
    }

    pub const fn replacing(self, replaces: &'static [&'static Setting]) -> Self {
        Self { replaces, ..self }
    }

    pub fn is_a_file(&self) -> bool {
        (self.of(&Settings::default()) as &dyn Any).is::<Option<Utf8PathBuf>>()
    }

    /// What to call it where it decides another setting.
    pub fn as_fixer(&self, dashes: &str) -> String {
        if self.is_a_file() { format!("the {dashes}{} file", self.name) } else { format!("{dashes}{}", self.name) }
    }

    /// Its value, if it has one of this type.
    pub fn value_in<T: Copy + 'static>(&self, settings: &Settings) -> Option<T> {
        *(self.of(settings) as &dyn Any).downcast_ref()?
    }

    pub fn of<'a>(&self, settings: &'a Settings) -> &'a dyn Field {
        settings.fields().find(|(setting, _)| *setting == self).expect("every setting is registered").1
    }

    /// Settings in which only this one is given, as it would be typed.
    pub fn given_as(&self, text: &str) -> Result<Settings> {
        let mut settings = Settings::default();
        let set =
            settings.fields_mut().filter(|(setting, _)| *setting == self).try_for_each(|(_, field)| field.set(text));
        set.map(|()| settings).or_else(|cause| refuse!(self.name => ": {cause}"))
    }

    pub fn at_most_one_a_node(&self, value: u64, limit: u64, nodes: u64) -> Result<()> {
        if value > nodes && nodes < limit {
            let (name, value, there) = (self.name, grouped(value), crate::text::counted(nodes, "node"));
            refuse!(name, dashes => " {value} is more than the {there}; use {dashes}{name} {nodes} or fewer, or more nodes");
        }
        self.within(value, 1..=limit.min(nodes))
    }

    pub fn within(&self, value: u64, range: std::ops::RangeInclusive<u64>) -> Result<()> {
        if !range.contains(&value) {
            refuse!(self.name => " {} is out of range; use {} to {}", grouped(value), range.start(), grouped(*range.end()));
        }
        Ok(())
    }
}

impl Settings {
    /// These settings, with those that they leave open taken from `base`. A file replaces what it decides,
    /// and a node count or a key count replaces a file.
    pub fn over(self, mut base: Self) -> Self {
        base.retain(|setting| !self.given().any(|own| (own.decides)(setting) || own.replaces.contains(&setting)));
        self.or(base)
    }

    /// The settings that have a value.
    pub(crate) fn given(&self) -> impl Iterator<Item = &'static Setting> {
        self.fields().filter(|(_, field)| field.is_given()).map(|(setting, _)| setting)
    }

    /// The file among them that decides `setting`, if there is one.
    pub(crate) fn decider_of(&self, setting: &Setting) -> Option<&'static Setting> {
        self.given().find(|file| (file.decides)(setting))
    }

    /// Leaves out the settings that are not wanted.
    pub(crate) fn retain(&mut self, is_wanted: impl Fn(&Setting) -> bool) {
        self.fields_mut().filter(|(setting, _)| !is_wanted(setting)).for_each(|(_, field)| field.clear());
    }

    /// Whether both have the same values of the settings that matter.
    pub(crate) fn agree_with(&self, other: &Self, matters: impl Fn(&Setting) -> bool) -> bool {
        self.fields().all(|(setting, own)| !matters(setting) || own.json() == setting.of(other).json())
    }

    /// The values that say something, by the names of their options.
    pub(crate) fn by_name(&self) -> serde_json::Map<String, serde_json::Value> {
        self.fields().filter_map(|(setting, field)| Some((setting.name.into(), field.json()?))).collect()
    }

    /// The options that give these settings, each with its value and quoted for a shell.
    pub(crate) fn options(&self) -> Vec<String> {
        self.fields().flat_map(|(setting, field)| field.options(setting.name)).collect()
    }

    /// These settings with their paths as they were meant in the file `named_in`.
    pub(crate) fn relative_to(mut self, named_in: &Utf8Path) -> Self {
        let paths = self.fields_mut().filter_map(|(_, field)| (field as &mut dyn Any).downcast_mut());
        paths
            .flat_map(Option::<Utf8PathBuf>::as_mut)
            .for_each(|path| *path = crate::files::relative_to(named_in, path));
        self
    }
}

impl clap::Args for Settings {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(Self::default().fields().flat_map(|(setting, field)| field.args(setting)))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Settings {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let mut settings = Self::default();
        settings.update_from_arg_matches(matches).map(|()| settings)
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        self.fields_mut().for_each(|(setting, field)| field.take_from(matches, setting.name));
        Ok(())
    }
}
