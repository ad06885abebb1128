//! The dashboard as a whole: it hands input to whatever is open, and keeps in step with the worker.

use super::commands::{BLACKBOARD, HELP, LESSONS, TOGGLE_SHUFFLE, TOGGLE_ZONES};
use super::lesson_player::LessonPlayer;
use super::overlays::Overlay;
use super::screen::Display;
use super::views::Page;
use super::worker::Worker;
use super::{Opening, Start, key_names, keymap};
use crate::tui::prelude::*;
use crossterm::event::{Event, KeyEvent, KeyEventKind, MouseButton::Left, MouseEventKind};

/// What only the owner of the terminal can do.
pub enum TerminalTask {
    Quit,
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix can suspend"))]
    Suspend,
    SavePicture,
}

pub struct App {
    pub session: Session,
    /// One for each view, in their order.
    pages: Vec<Box<dyn Page>>,
    pub(super) overlay: Option<Box<dyn Overlay>>,
    pub lesson: Option<LessonPlayer>,
    /// What the blackboard has taken the place of.
    pub put_aside: Option<(Scenario, View)>,
    pub display: Display,
    pub task: Option<TerminalTask>,
    worker: Worker,
}

impl App {
    pub fn new(start: Start, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (session, Start { theme, ascii, opening, .. }) = (Session::new(&start), start);
        let (display, worker) = (Display { theme, ascii, ..Display::default() }, Worker::spawn(wake));
        let (overlay, lesson, put_aside, task) = Default::default();
        let mut app = Self { session, pages: Vec::new(), overlay, lesson, put_aside, display, task, worker };
        app.reopen_pages();
        match (opening, app.session.scenario.cluster.columns.clone()) {
            (Opening::Plain, columns) => columns.into_iter().for_each(|columns| app.session.say(format!("Columns: {columns}."))),
            (Opening::Welcome, _) => app.session.say(format!(
                "New here? {BLACKBOARD} draws a small ring, and {LESSONS} gives lessons. Or try {TOGGLE_SHUFFLE} and {TOGGLE_ZONES}."
            )),
            (Opening::Lessons, _) => LESSONS.1(&mut app),
            (Opening::Lesson(lesson), _) => app.go_to(lesson, 0),
        }
        app.sync();
        app
    }

    pub fn reopen_pages(&mut self) {
        self.pages = View::ALL.iter().map(|view| (view.entry().open)()).collect();
        self.pages.iter_mut().for_each(|page| page.enter(&self.session));
    }

    pub(super) fn page(&self) -> &dyn Page {
        &*self.pages[self.session.view_settings.view as usize]
    }

    pub(super) fn page_mut(&mut self) -> (&mut dyn Page, &mut Session) {
        (&mut *self.pages[self.session.view_settings.view as usize], &mut self.session)
    }

    /// How long the picture moves after a change.
    pub fn motion_seconds(&self) -> f64 {
        self.page().motion_seconds(&self.session).max(self.session.cascade_seconds())
    }

    pub fn show(&mut self, view: View) {
        self.session.view_settings.view = view;
        self.session.cursor = view.entry().needs_cursor.then(|| self.session.cursor.unwrap_or(0));
        self.pages[view as usize].enter(&self.session);
    }

    pub(super) fn open(&mut self, overlay: impl Overlay + 'static) {
        self.overlay = Some(Box::new(overlay));
    }

    /// Takes in the worker's results, and says whether there were any.
    pub fn receive(&mut self) -> bool {
        let Some(update) = self.worker.take_update() else { return false };
        self.session.receive(update);
        self.update_page();
        true
    }

    /// Tells the worker what is wanted now, if that has changed, and fits the picture to the view's settings.
    pub(super) fn sync(&mut self) {
        let request = self.session.request();
        if self.worker.asked.as_ref() != Some(&request) {
            let keeps_study = self.worker.asked.as_ref().is_none_or(|asked| asked.study == request.study);
            self.session.results.expect_new(keeps_study);
            self.worker.ask(request);
        }
        self.session.rearrange();
        self.update_page();
    }

    fn update_page(&mut self) {
        // A lesson's step is a new scene, and not the last one on another axis.
        if self.lesson.is_some() && self.session.results.previous.is_none() && !self.session.playback.paused {
            self.session.scales = Default::default();
            self.session.refit();
        }
        let (page, session) = self.page_mut();
        page.update(session);
    }

    /// Acts on an event, and says whether the screen may have changed.
    pub fn handle(&mut self, event: Event) -> bool {
        match event {
            Event::Key(key) if key.kind == KeyEventKind::Press => self.press(key),
            Event::Mouse(mouse) => match (mouse.kind, self.display.click_at(mouse.column, mouse.row), &self.overlay) {
                (MouseEventKind::Down(Left), Some(click), _) => self.click(click),
                (MouseEventKind::Drag(Left), Some(Click::Item(item)), None) => _ = self.offer(Input::Drag(item)),
                (MouseEventKind::Up(Left), _, None) => _ = self.offer(Input::Release),
                _ => return false,
            },
            Event::Paste(text) if self.offer(Input::Text(text.lines().next().unwrap_or(""))) => {}
            Event::Paste(_) => self.session.refuse("There is nothing to paste into here."),
            Event::Resize(..) => {}
            _ => return false,
        }
        self.sync();
        true
    }

    /// Lets the overlay, or else the view, have some input, and says whether it wanted it.
    fn offer(&mut self, input: Input) -> bool {
        let Some(overlay) = self.overlay.take() else {
            let (page, session) = self.page_mut();
            return page.takes(input, session);
        };
        overlay.takes(input, self)
    }

    fn press(&mut self, key: KeyEvent) {
        self.session.begin_answer();
        let is_taken = !key_names::with_control(key) && self.offer(Input::Key(key.code));
        key_names::name_of(key).filter(|_| !is_taken).inspect(|name| self.run(name));
    }

    fn run(&mut self, name: &str) {
        match (keymap::in_force(name, self), keymap::lookup(name).next()) {
            (Some((_, action)), _) => action(self),
            (None, Some((row, _))) => self.session.refuse(format!("{name} ({}) works {}.", row.help, row.scope)),
            (None, None) => {
                self.session.refuse(format!("{} does nothing. Press {HELP} for the keys.", printable(name)))
            }
        }
    }

    fn click(&mut self, click: Click) {
        self.session.begin_answer();
        match click {
            Click::Key(name) => self.run(name),
            Click::Node(node) => {
                self.session.cursor = Some(node).filter(|&node| node < self.session.scenario.cluster.node_count())
            }
            Click::Item(item) => _ = self.offer(Input::Click(item)),
            Click::Close => self.overlay = None,
        }
    }
}
