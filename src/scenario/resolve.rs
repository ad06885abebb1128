//! From settings as they were given to a scenario: files are opened, and each setting is settled in turn.

use super::{Resolved, Scenario};
use crate::cluster::{Change, Cluster, Layout};
use crate::error::{Result, refuse};
use crate::keys::{Hash, Keys, Listed, Named, Space, Zipf};
use crate::placement::Rule;
use crate::settings::{self, FAIL_NODE, FAIL_ZONE, KEYS_FILE, SHAPE, Setting, Settings, ZIPF, by_hand};
use crate::source::Source;
use crate::{Model, systems};
use std::sync::Arc;

/// A scenario in the making.
pub(crate) struct Draft<'a> {
    /// As the user gave them.
    pub given: &'a Settings,
    /// With the preset, and with the defaults of the settings that have been settled.
    pub all: Settings,
    /// What a system's file decides.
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

    fn settle(&mut self, is_due: impl Fn(&Setting) -> bool) -> Result<()> {
        for setting in settings::ALL.iter().filter(|setting| is_due(setting)) {
            if !self.all.given().any(|file| (file.decides)(setting)) {
                (setting.settle)(self)?;
            }
        }
        Ok(())
    }

    /// The earlier scenario, if it has the same values of these settings.
    fn lender(&self, matters: impl Fn(&Setting) -> bool) -> Option<&Scenario> {
        self.earlier.filter(|earlier| self.all.agree_with(&earlier.in_force, &matters))
    }

    fn start_from(&self, system: Option<&Arc<dyn Source>>) -> Result<Arc<Cluster>> {
        let Settings { nodes, zones, layout, weights, cluster, place, .. } = &self.all;
        match (system.and_then(|system| system.cluster()), self.lender(|setting| setting.heading == SHAPE), cluster) {
            (Some(own), ..) => Ok(own),
            (_, Some(earlier), _) if earlier.source.cluster().is_none() => Ok(earlier.start.clone()),
            (.., Some(path)) => Cluster::read(path).map(Arc::new),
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
        match (&self.all.keys_file, self.lender(|setting| setting == &KEYS_FILE).map(|earlier| &earlier.keys)) {
            (None, _) if let Some(named) = &self.all.key => {
                Ok(Keys::Named(Named::new(named, space)?.into(), self.all.keys.unwrap_or(1)))
            }
            (None, _) => Ok(Keys::Numbered(self.all.keys.unwrap_or(1))),
            (_, Some(keys @ Keys::Listed(listed, _))) if listed.is_in(space) => Ok(keys.clone()),
            (Some(path), Some(Keys::Listed(listed, _))) => {
                Ok(Arc::new(Listed::read(path, Some(listed), space)?).into())
            }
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
        for name in self.all.fail_node.iter().flatten() {
            failed[cluster.require_present(FAIL_NODE.name, name)?] = true;
        }
        Ok(failed)
    }
}

pub(super) fn resolve(given: Settings, earlier: Option<&Scenario>, reads_keys: bool) -> Result<Resolved> {
    let mut all = Settings {
        preset: None,
        ..given.clone().over(given.preset.map(|preset| preset.settings()).unwrap_or_default())
    };
    all.changes.iter_mut().for_each(|changes| changes.retain(|change| *change != Change::Add(0)));
    all.fields_mut().filter(|(_, field)| field.json().is_none()).for_each(|(_, field)| field.clear());
    for (setting, field) in all.fields().filter(|(_, field)| field.is_given()) {
        if let Some(file) = all.given().find(|file| (file.decides)(setting)) {
            let option = &field.options(setting.name)[0][2..];
            let text =
                |dashes: &str| format!("{dashes}{option} cannot be set: it is fixed by {}", file.as_fixer(dashes));
            return Err(crate::Error::naming_options(text).blaming(setting.name));
        }
    }

    let mut draft = Draft { given: &given, all, implied: Settings::default(), clusters: None, earlier };
    let system = match draft.lender(|setting| setting.value_name == "FILE" && setting != &KEYS_FILE) {
        Some(earlier) => earlier.system.clone(),
        None => systems::open(&draft.all)?,
    };
    draft.implied = system.as_ref().map(|system| system.implied()).unwrap_or_default();
    draft.settle(|setting| setting.heading == SHAPE)?;
    let start = draft.start_from(system.as_ref())?;
    let cluster = draft.changed(&start)?;
    draft.clusters = Some([start.clone(), cluster.clone()]);
    draft.settle(|setting| setting.heading != SHAPE)?;

    let source = system.clone().unwrap_or_else(|| draft.all.model.unwrap_or(Model::ALL[0]).entry());
    let usual = Space::from(draft.all.hash.unwrap_or(Hash::ALL[0]));
    let space = source.space(by_hand::sized(usual, &draft.all, &cluster)?, &draft.all)?;
    if source.about().uses.contains(&&by_hand::PLACE) {
        by_hand::check_anchors(&space, &cluster)?;
    } else if !cluster.was_placed && cluster.positions.iter().any(|positions| !positions.is_empty()) {
        refuse!("join", dashes => " has a position, which only the anchor model has a use for; add {dashes}model anchor");
    }
    let failed = draft.failed()?;
    // Last, since a file of keys can take a while.
    let keys = if reads_keys || draft.all.keys_file.is_none() { draft.keys(&space)? } else { Keys::Numbered(1) };
    let Draft { all, implied, .. } = draft;
    if all.zipf.is_some() && !keys.requests().is_empty() {
        refuse!(ZIPF.name => " cannot be set: the key file counts the requests");
    }
    let rule = Rule {
        replicas: all.replicas.or(implied.replicas).unwrap_or(1) as usize,
        zone_aware: all.zone_aware.unwrap_or(true),
    };
    let (needs, zipf) = (
        all.needs.or(implied.needs).map(|needs| needs as usize),
        all.zipf.map(|exponent| Zipf::new(exponent, keys.count())),
    );
    Ok(Resolved { given, in_force: all, start, cluster, failed, system, source, space, rule, needs, keys, zipf })
}
