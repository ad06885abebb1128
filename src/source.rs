//! Where a placement comes from: a model, or a real system's file. Each says here what it is and what it can do,
//! so that nothing else has to know which one it is.

use prelude::*;
use std::io::{self, Write};

/// The names in the signatures of a [`Source`], which every model and system needs.
pub(crate) mod prelude {
    pub(crate) use super::{About, Source, Worked};
    pub(crate) use crate::cluster::{Cluster, NodeId};
    pub(crate) use crate::error::refuse;
    pub(crate) use crate::keys::{Point, Space};
    pub(crate) use crate::placement::{Placement, Placements};
    pub(crate) use crate::settings::Setting;
    pub(crate) use crate::sim::Suspect;
    pub(crate) use crate::text::{counted, grouped};
    pub(crate) use crate::{Outcome, Result, Scenario, Settings, Stopped, Watch, limits};
    pub(crate) use std::sync::Arc;
}

/// What is true of a source in every scenario.
pub(crate) struct About {
    pub name: &'static str,
    pub summary: &'static str,
    /// What it pays for its strengths.
    pub weakness: &'static str,
    pub slot_noun: &'static str,
    pub node_noun: &'static str,
    /// The title of its picture in the Ring view.
    pub picture: &'static str,
    /// The settings that its placement depends on, besides the cluster. It cannot honour any other, and a system
    /// refuses them.
    pub uses: &'static [&'static Setting],
    /// The setting that gives it more slots, and the suspect that there are too few.
    pub finer: Option<(&'static Setting, &'static Suspect)>,
    /// How it comes to move copies between nodes that a change does not touch, if it can.
    pub needless_moves: Option<&'static str>,
    /// If nothing takes over from a failed node, the reason.
    pub no_takeover: Option<&'static str>,
    /// Whether safety is judged by every slot, even an empty one, as the system's own tools do.
    pub judges_every_slot: bool,
    /// Whether some keys are meant to have fewer copies than others.
    pub has_uneven_replicas: bool,
    /// A key to follow until the user types one.
    pub example_key: &'static str,
    /// Its size in a few words: "4,096 partitions".
    pub describe: fn(&Scenario) -> String,
    /// Roughly the work for one key, in units of one hash. It sizes batches and never changes a result.
    pub cost: fn(&Scenario) -> u64,
    /// The space that it makes of the usual one.
    pub space: fn(Space, &Settings) -> Result<Space>,
    /// A small worked picture of how it finds this key's first node, if its ring does not show that.
    pub worked: fn(&Scenario, &Placement, Point) -> Vec<Worked>,
    /// What its users have to know about a change, if the figures do not tell it.
    pub on_change: fn(&Outcome) -> Option<String>,
}

impl About {
    pub const fn new(name: &'static str, summary: &'static str, slot_noun: &'static str) -> Self {
        let (node_noun, picture, example_key) = ("node", "Ring", "mom.png");
        Self {
            name,
            summary,
            weakness: "",
            slot_noun,
            node_noun,
            picture,
            uses: &[],
            finer: None,
            needless_moves: None,
            no_takeover: None,
            judges_every_slot: false,
            has_uneven_replicas: false,
            example_key,
            describe: |_| String::new(),
            cost: |_| 1,
            space: |usual, _| Ok(usual),
            worked: |_, _, _| Vec::new(),
            on_change: |_| None,
        }
    }
}

/// A part of a worked picture.
pub(crate) enum Worked {
    Words(String),
    /// The slots around this one, with their owners.
    Slots(usize),
    /// A line of this many buckets, and the stops on it.
    Hops(usize, Vec<u64>),
    /// Nodes with a figure each, the best first.
    Bars(Vec<(NodeId, f64, String)>),
}

/// Fields that a system adds to a JSON report.
pub(crate) type Extension = std::collections::BTreeMap<&'static str, Box<dyn erased_serde::Serialize>>;

/// A figure that a system reports about itself: its name, its value, and what causes it.
pub(crate) type OwnFigure = (&'static str, String, Option<String>);

pub(crate) trait Source: Send + Sync {
    fn about(&self) -> &'static About;
    fn build(&self, scenario: &Scenario, watch: Watch) -> Result<Placements, Stopped>;
    /// For a system that derives them from the weights, each server's points.
    fn points(&self, _weights: &[f64]) -> Vec<u64> {
        Vec::new()
    }

    /// Whether another value of a setting could change the placement.
    fn honours(&self, setting: &Setting, _scenario: &Scenario) -> bool {
        self.about().uses.contains(&setting)
    }

    /// A system's own values of some settings. They are the defaults of those that it uses.
    fn implied(&self) -> Settings {
        Settings::default()
    }

    /// Whether a system leaves `setting` to the user.
    fn leaves_open(&self, setting: &Setting) -> bool {
        self.about().uses.contains(&setting)
    }

    /// Refuses a cluster or a change that it cannot have.
    fn check(&self, _cluster: &Cluster, _settings: &Settings) -> Result<()> {
        Ok(())
    }

    /// The most copies that a key gets, where the setting of replicas means something else.
    fn copies(&self, _cluster: &Cluster, _settings: &Settings) -> Option<usize> {
        None
    }

    /// Whether the user gave the positions or the table.
    fn is_given(&self, _scenario: &Scenario) -> bool {
        false
    }

    /// What its users have to know about these failures, if the figures do not tell it.
    fn on_failure(&self, _outcome: &Outcome) -> Option<String> {
        None
    }

    /// Its replicas in words, if their number does not say it all.
    fn describe_replicas(&self, _scenario: &Scenario) -> Option<String> {
        None
    }

    /// [`About::space`], unless its file has a say.
    fn space(&self, usual: Space, settings: &Settings) -> Result<Space> {
        (self.about().space)(usual, settings)
    }

    /// Refuses if it cannot say where a single key goes.
    fn can_trace(&self) -> Result<()> {
        Ok(())
    }

    /// A few words that its file has for a node.
    fn remark(&self, _node: NodeId) -> Option<&str> {
        None
    }

    /// Where a node is, if there is more to say than its zone.
    fn address(&self, _node: NodeId) -> Option<String> {
        None
    }

    /// Its own name for itself, and the figures that its own tools report.
    fn own_figures(&self) -> Option<(&'static str, Vec<OwnFigure>)> {
        None
    }

    /// What a change moved, as its own tools count it.
    fn own_movement(&self) -> Option<String> {
        None
    }

    /// Its part of the text report.
    fn write_text(&self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    /// Its part of the JSON report, with or without long lists.
    fn extend_run(&self, _with_lists: bool) -> Extension {
        Extension::new()
    }

    /// Its part of a trace's JSON.
    fn extend_trace(&self, _trace: &crate::sim::trace::Trace) -> Extension {
        Extension::new()
    }
}
