//! From settings as they were given to a scenario: files are opened, and each setting is settled in turn.

use super::document::FIRST_LABEL;
use super::{Resolved, Scenario};
use crate::Model;
use crate::cluster::{Change, Cluster, Layout};
use crate::error::{Error, Result, refuse};
use crate::keys::{Hash, Keys, Listed, Named, Space, Zipf};
use crate::models::label::ANCHOR_LABEL;
use crate::placement::Rule;
use crate::settings::MODEL;
use crate::settings::{self, FAIL_NODE, FAIL_ZONE, KEYS_FILE, SHAPE, Setting, Settings, ZIPF, by_hand};
use crate::source::Source;
use crate::systems::{self, Opened, POOL};
use std::sync::Arc;

/// A scenario in the making.
pub(crate) struct Draft<'a> {
    /// As the user gave them.
    pub given: &'a Settings,
    /// With the preset, and with the defaults of the settings that have been settled.
    pub all: Settings,
    /// The system that places the keys, and its own values of some settings.
    pub system: Option<Arc<dyn Source>>,
    pub implied: Settings,
    /// Before and after the changes.
    clusters: Option<[Arc<Cluster>; 2]>,
    /// It lends what it has already built, where the settings for that are the same.
    earlier: Option<&'a Scenario>,
}

impl Draft<'_> {
    /// The cluster before any changes.
    pub fn start(&self) -> &Cluster {
        &self.clusters.as_ref().expect("the cluster is settled first")[0]
    }

    pub fn cluster(&self) -> &Cluster {
        &self.clusters.as_ref().expect("the cluster is settled first")[1]
    }

    /// Refuses `setting` if a system places the keys.
    pub fn needs_a_model(&self, setting: &Setting) -> Result<()> {
        let Some(name) = self.system.as_ref().map(|system| system.about().name) else { return Ok(()) };
        refuse!(setting.name, dashes => " has no meaning for {name}, which has its own placement; it works with a {dashes}model")
    }

    /// The most copies that a key gets.
    pub fn copies(&self) -> usize {
        let own = self.system.as_ref().and_then(|system| system.copies(self.cluster(), &self.all));
        own.unwrap_or(self.all.replicas.or(self.implied.replicas).unwrap_or(1) as usize)
    }

    /// Lets the system place the keys, unless a model is asked to place them on its nodes.
    fn adopt(&mut self, opened: &Opened) -> Result<()> {
        let Some(system) = &opened.source else { return Ok(()) };
        self.implied = system.implied();
        if let Some(model) = self.given.model {
            if let Some(system) = self.given.system {
                refuse!(MODEL.name, dashes => " {} cannot go with {dashes}system {}, which has its own placement; leave one out", model.name(), system.name());
            }
            self.implied =
                Settings { replicas: self.implied.replicas, zones: self.implied.zones, ..Settings::default() };
            return Ok(());
        }
        for setting in self.given.given().filter(|setting| systems::fixes(&**system, setting)) {
            // A file of the first version spells out its label, whatever its model.
            let is_spelt_out = setting == &ANCHOR_LABEL && self.given.anchor_label.as_deref() == Some(FIRST_LABEL);
            if !is_spelt_out
                && setting.of(self.given).json().is_some_and(|asked| Some(asked) != setting.of(&self.implied).json())
            {
                return Err(fixed(setting, &self.all, |_| system.about().name.into()));
            }
        }
        self.all.retain(|setting| !systems::fixes(&**system, setting));
        (self.all.model, self.all.system, self.system) = (None, opened.system, Some(system.clone()));
        Ok(())
    }

    fn settle(&mut self, is_due: impl Fn(&Setting) -> bool) -> Result<()> {
        for setting in settings::ALL.iter().filter(|setting| is_due(setting)) {
            let is_fixed = self.system.as_ref().is_some_and(|system| systems::fixes(&**system, setting));
            if !is_fixed && self.all.decider_of(setting).is_none() {
                (setting.settle)(self)?;
            }
        }
        Ok(())
    }

    /// The earlier scenario, if it has the same values of these settings.
    fn lender(&self, matters: impl Fn(&Setting) -> bool) -> Option<&Scenario> {
        self.earlier.filter(|earlier| self.all.agree_with(&earlier.in_force, &matters))
    }

    /// What the files hold. They are read once, since a pipe would not give its text twice.
    fn open(&self) -> Result<Opened> {
        let same_files = self.lender(|setting| (setting.is_a_file() && setting != &KEYS_FILE) || setting == &POOL);
        let has_same_system = |earlier: &&Scenario| {
            let of_the_file = earlier.in_force.system.filter(|_| earlier.opened.cluster.is_some());
            (self.all.system.is_none() && self.given.model.is_some())
                || earlier.opened.system == self.all.system.or(of_the_file)
        };
        same_files
            .filter(has_same_system)
            .map_or_else(|| systems::open(&self.all), |earlier| Ok(earlier.opened.clone()))
    }

    fn start_from(&self, opened: &Opened) -> Result<Arc<Cluster>> {
        let Settings { nodes, zones, layout, weights, place, .. } = &self.all;
        match (&opened.cluster, self.lender(|setting| setting.heading == SHAPE)) {
            (Some(own), _) => Ok(own.clone()),
            (_, Some(earlier)) if earlier.opened.cluster.is_none() => Ok(earlier.start.clone()),
            _ if let Some(nodes) = place => Cluster::placed(nodes).map(Arc::new),
            _ => {
                let [nodes, zones] = [nodes, zones].map(|count| count.unwrap_or(1) as usize);
                Cluster::generated(nodes, zones, layout.unwrap_or(Layout::Racks), weights.as_deref().unwrap_or(&[1.0]))
                    .map(Arc::new)
            }
        }
    }

    fn changed(&self, start: &Arc<Cluster>) -> Result<Arc<Cluster>> {
        match (&self.all.changes, self.lender(|setting| setting == &settings::CHANGES)) {
            (None, _) => Ok(start.clone()),
            (_, Some(earlier)) if Arc::ptr_eq(start, &earlier.start) => Ok(earlier.cluster.clone()),
            (Some(changes), _) => start.changed(changes).map(Arc::new),
        }
    }

    fn keys(&self, space: &Space) -> Result<Keys> {
        let count = self.all.keys.unwrap_or(1);
        match (&self.all.keys_file, self.lender(|setting| setting == &KEYS_FILE).map(|earlier| &earlier.keys)) {
            (None, _) if let Some(named) = &self.all.key => Ok(Keys::Named(Named::new(named, space)?.into(), count)),
            (None, _) => Ok(Keys::Numbered(count)),
            (_, Some(keys @ Keys::Listed(listed, _))) if listed.is_in(space) => Ok(keys.clone()),
            (Some(path), Some(Keys::Listed(old, _))) => Ok(Arc::new(Listed::read(path, Some(old), space)?).into()),
            (Some(path), _) => Ok(Arc::new(Listed::read(path, None, space)?).into()),
        }
    }

    fn failed(&self) -> Result<Vec<bool>> {
        let cluster = self.cluster();
        let mut zones = vec![false; cluster.zones.count()];
        for name in self.all.fail_zone.iter().flatten() {
            zones[cluster.zones.require(FAIL_ZONE.name, "zone", name)?] = true;
        }
        let nodes = cluster.zone_of.iter().zip(&cluster.removed);
        let mut failed: Vec<bool> = nodes.map(|(&zone, removed)| zones[zone as usize] && !removed).collect();
        cluster.down.iter().for_each(|&node| failed[node as usize] = !cluster.removed[node as usize]);
        for name in self.all.fail_node.iter().flatten() {
            failed[cluster.require_present(FAIL_NODE.name, name)?] = true;
        }
        Ok(failed)
    }
}

/// The refusal of a value that something else decides. `fixer` names that, given the dashes of an option.
fn fixed(setting: &'static Setting, all: &Settings, fixer: impl Fn(&str) -> String) -> Error {
    let option = &setting.of(all).options(setting.name)[0][2..];
    let text = |dashes: &str| format!("{dashes}{option} cannot be set: it is fixed by {}", fixer(dashes));
    Error::naming_options(text).blaming(setting.name)
}

pub(super) fn resolve(given: Settings, earlier: Option<&Scenario>, reads_keys: bool) -> Result<Resolved> {
    let preset = given.preset.map(|preset| preset.settings()).unwrap_or_default();
    let mut all = Settings { preset: None, ..given.clone().over(preset) };
    all.changes.iter_mut().for_each(|changes| changes.retain(|change| *change != Change::Add(0)));
    all.fields_mut().filter(|(_, field)| field.json().is_none()).for_each(|(_, field)| field.clear());
    if let Some((setting, file)) = all.given().find_map(|setting| Some((setting, all.decider_of(setting)?))) {
        return Err(fixed(setting, &all, |dashes| file.as_fixer(dashes)));
    }

    if [&all.cluster, &all.keys_file].iter().all(|path| path.as_ref().is_some_and(|path| path == crate::files::STDIN)) {
        refuse!(KEYS_FILE.name, dashes => " and {dashes}cluster cannot both read the pipe; name a file for one");
    }

    let mut draft = Draft { given: &given, all, system: None, implied: Settings::default(), clusters: None, earlier };
    let opened = draft.open()?;
    draft.adopt(&opened)?;
    draft.settle(|setting| setting.heading == SHAPE)?;
    let start = draft.start_from(&opened)?;
    let cluster = draft.changed(&start)?;
    draft.clusters = Some([start.clone(), cluster.clone()]);
    draft.settle(|setting| setting.heading != SHAPE)?;

    let source = draft.system.clone().unwrap_or_else(|| draft.all.model.unwrap_or(Model::ALL[0]).entry());
    source.check(&cluster, &draft.all)?;
    let usual = Space::from(draft.all.hash.or(draft.implied.hash).unwrap_or(Hash::ALL[0]));
    let sized = if draft.system.is_some() { usual } else { by_hand::sized(usual, &draft.all, &cluster)? };
    let (space, takes_positions) = (source.space(sized, &draft.all)?, source.about().uses.contains(&&by_hand::PLACE));
    let has_checked = |earlier: &Scenario| {
        Arc::ptr_eq(&earlier.cluster, &cluster) && earlier.space == space && earlier.honours(&by_hand::PLACE)
    };
    if takes_positions && !earlier.is_some_and(has_checked) {
        by_hand::check_anchors(&space, &cluster)?;
    } else if !takes_positions && !cluster.was_placed && cluster.has_positions() {
        refuse!("join", dashes => " has a position, which only the anchor model has a use for; add {dashes}model anchor");
    }
    let failed = draft.failed()?;
    // Last, since a file of keys can take a while.
    let needs_loads = draft.all.given().any(|setting| setting.heading == settings::OVERLOAD);
    let needs_keys = reads_keys || needs_loads || draft.all.keys_file.is_none();
    let keys = if needs_keys { draft.keys(&space)? } else { Keys::Numbered(1) };
    let (replicas, Draft { all, implied, .. }) = (draft.copies(), draft);
    if all.zipf.is_some() && !keys.requests().is_empty() {
        refuse!(ZIPF.name => " cannot be set: the key file counts the requests");
    }
    Ok(Resolved {
        rule: Rule { replicas, zone_aware: all.zone_aware.unwrap_or(true) },
        needs: all.needs.or(implied.needs).map(|needs| needs as usize),
        zipf: all.zipf.map(|exponent| Zipf::new(exponent, keys.count())),
        given,
        in_force: all,
        start,
        cluster,
        failed,
        opened,
        source,
        times_the_points: 1,
        space,
        keys,
    })
}
