//! What each command does. Those with more to them have files of their own.

use super::{App, Errand, Menu, Overlay, cycled, fields, name_of, stepped};
use crate::Model;
use crate::look::{Order, PAGES, View};
use crate::tui::command::{Command, Way};
use crate::tui::theme::Theme;
use clap::ValueEnum;

impl App {
    pub(super) fn apply(&mut self, command: Command) {
        match command {
            Command::Quit => self.errand = Some(Errand::Quit),
            Command::Suspend => self.errand = Some(Errand::Suspend),
            Command::Help => self.overlay = Some(Overlay::Help),
            Command::Dismiss if self.overlay.is_some() => self.overlay = None,
            Command::Dismiss if self.script.is_some() => self.leave_lesson(),
            Command::Dismiss => self.cursor = self.cursor.filter(|_| self.look.view.needs_cursor()),
            Command::Lessons => self.open_lessons(),
            Command::Turn(way) => self.turn_page(way),
            Command::BackToScript => self.turn_page(0),
            Command::Pin => self.toggle_pin(),
            Command::Show(view) => {
                (self.look.view, self.highlighted) = (view, self.scenario.plan.model);
                self.cursor = view.needs_cursor().then(|| self.cursor.unwrap_or(0));
            }

            _ if command.changes_placement() && self.scenario.swift.is_some() => {
                self.refuse("The Swift ring's file fixes that. You can still fail devices: press 3.")
            }
            Command::Shuffle => self.toggle_shuffle(),
            Command::ZoneRule => self.toggle_zone_rule(),
            Command::Replicas(way) => self.turn(&fields::REPLICAS, way),
            Command::FlipModel => self.flip_model(),
            Command::PickModel => {
                let row =
                    Model::value_variants().iter().position(|&model| model == self.scenario.plan.model).unwrap_or(0);
                self.overlay = Some(Overlay::Picker { menu: Menu::Models, row });
            }
            Command::Finer(way) => self.refine(way),
            Command::NextSeed => self.next_seed(),
            Command::HotKeys => self.toggle_hot_keys(),
            Command::OpenSettings => self.overlay = Some(Overlay::Settings { row: 0, typed: String::new() }),
            Command::Choose(row) => self.choose(row),

            Command::Pause if self.is_finished() => {
                self.refuse("The run has ended. Press b to replay it, or n to step through it.")
            }
            Command::Pause => self.playback.paused ^= true,
            Command::Step if self.is_finished() => self.replay(true),
            Command::Step => (self.playback.paused, self.playback.steps) = (true, self.playback.steps + 1),
            Command::Replay => self.replay(false),
            Command::FullSpeed if self.is_finished() => self.refuse("Every key is counted already. Press b to replay."),
            Command::FullSpeed => (self.playback.paused, self.playback.full_speed) = (false, true),

            Command::Cursor(way) if self.look.view == View::Ring => self.move_on_ring(way, false),
            Command::Leap(way) if self.look.view == View::Ring => self.move_on_ring(way, true),
            Command::Cursor(way) if self.look.view == View::Compare => {
                self.look.sweep = cycled(&PAGES, self.look.sweep, way)
            }
            Command::Leap(way) if self.look.view == View::Compare => {
                (self.highlighted, self.look.sweep) = (cycled(Model::value_variants(), self.highlighted, way), None);
            }
            Command::Cursor(way) => self.move_cursor(way, 1),
            Command::Leap(way) => self.move_cursor(way, self.scenario.cluster.node_count().div_ceil(16).max(4)),
            Command::Select(node) => {
                self.cursor =
                    Some(node).filter(|&node| self.shown.as_ref().is_some_and(|shown| node < shown.order.len()))
            }
            Command::Deviation => (self.look.deviation, self.look.distribution) = (!self.look.deviation, false),
            Command::Exact => self.toggle_exact(),
            Command::Order => self.next_order(),
            Command::Distribution => self.look.distribution ^= true,

            // A journey needs the room of the pinned ring.
            Command::TypeKey | Command::NextJourneyStep if self.pinned.is_some() => {
                self.unpin();
                self.apply(command);
            }
            Command::TypeKey => self.overlay = Some(Overlay::Key(String::new())),
            Command::NextJourneyStep => self.journey.advance(),
            Command::ColourBy => self.look.by_node ^= true,

            Command::FailNode => self.toggle_node_failure(),
            Command::FailZone => self.toggle_zone_failure(),
            Command::FailAtRandom => self.fail_at_random(),
            Command::ReviveAll => self.revive_all(),
            Command::Risk => self.look.risk ^= true,

            Command::AddNode => self.add_node(),
            Command::RemoveNode => self.remove_node(),
            Command::Reweight(way) => self.reweight(way),
            Command::Undo => self.undo_change(),

            Command::Page(page) => self.look.sweep = page,
            Command::Model(model) if model != self.highlighted => self.highlighted = model,
            Command::OpenHighlighted if self.look.sweep.is_some() => {
                self.refuse("Enter opens a model. Press ↑ or ↓ for the models.")
            }
            Command::Model(_) | Command::OpenHighlighted => self.open_model(self.highlighted),
            Command::NextTarget => {
                self.look.within =
                    cycled(&[1, 2, 5, 10, 20, 50], self.look.within.get(), 1).try_into().expect("none is zero");
                self.say(format!("Sweeps look for a fullest node within +{}%.", self.look.within_pct()));
            }

            Command::SaveScenario => self.save_scenario(),
            Command::SavePicture => self.errand = Some(Errand::SavePicture),
            Command::ShowOptions => self.overlay = Some(Overlay::CommandLine),

            Command::NextTheme => {
                self.theme = cycled(Theme::value_variants(), self.theme, 1);
                self.say(format!("Theme: {}.", name_of(&self.theme)));
            }
            Command::Ascii => self.ascii ^= true,
        }
    }

    fn toggle_exact(&mut self) {
        match &self.shown {
            Some(shown) if shown.outcome.exact.is_none() && !self.look.exact => {
                self.refuse("Each key has an order of its own here, so shares can only be counted.");
            }
            _ if self.scenario.counts_requests() && !self.look.exact => {
                self.refuse("Exact shares would hide the hot keys. Press h to turn those off first.")
            }
            _ => self.look.exact ^= true,
        }
    }

    fn next_order(&mut self) {
        self.look.order = cycled(&[Order::Zone, Order::Load, Order::Node], self.look.order, 1);
        self.look.distribution = false;
        self.say(format!("Bars in order of {}.", format!("{:?}", self.look.order).to_lowercase()));
    }

    fn move_cursor(&mut self, way: Way, distance: usize) {
        let Some(shown) = &self.shown else { return };
        self.look.distribution = false;
        self.cursor = Some(match self.cursor {
            Some(node) => shown.order[stepped(shown.place_of(node), way, distance, shown.order.len())] as usize,
            // The first press goes to the node that everyone is looking at.
            None => shown.figures().nodes.balance.fullest,
        });
    }
}
