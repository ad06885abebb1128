//! Everything that a key or a click can ask for.

use crate::Model;
use crate::look::View;
use crate::sim::sweep::Setting;

/// A direction: -1 or 1.
pub type Way = i8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Quit,
    Suspend,
    Help,
    Dismiss,
    Show(View),

    Lessons,
    Turn(Way),
    BackToScript,

    Shuffle,
    ZoneRule,
    Replicas(Way),
    FlipModel,
    PickModel,
    Finer(Way),
    NextSeed,
    HotKeys,
    OpenSettings,
    /// Picks a row of the open list.
    Choose(usize),

    Pause,
    Step,
    Replay,
    FullSpeed,

    Cursor(Way),
    Leap(Way),
    Select(usize),
    Deviation,
    Exact,
    Order,
    Distribution,
    Pin,
    TypeKey,
    NextJourneyStep,
    ColourBy,

    FailNode,
    FailZone,
    FailAtRandom,
    ReviveAll,
    Risk,

    AddNode,
    RemoveNode,
    Reweight(Way),
    Undo,

    Page(Option<Setting>),
    /// Highlights a model in Compare, or opens it if it is highlighted.
    Model(Model),
    OpenHighlighted,
    NextTarget,

    SaveScenario,
    SavePicture,
    ShowOptions,

    NextTheme,
    Ascii,
}

impl Command {
    pub fn changes_placement(self) -> bool {
        use Command::*;
        matches!(
            self,
            Shuffle
                | ZoneRule
                | NextSeed
                | Replicas(_)
                | FlipModel
                | PickModel
                | Finer(_)
                | AddNode
                | RemoveNode
                | Reweight(_)
                | Undo
        )
    }
}
