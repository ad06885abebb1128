//! Real systems, which place keys their own way. Each is one file and a line in the list below.

mod cassandra;
mod kafka;
mod ketama;
mod nginx;
mod points;
mod redis;
mod slot_table;
pub(crate) mod swift;
mod twemproxy;

use crate::error::Error;
use crate::files;
use crate::settings::{MODEL, NEEDS, PLACEMENT, SEED, SHAPE};
use crate::source::prelude::*;
use crate::text::clipped;
use camino::Utf8Path;
use itertools::Itertools;

crate::registry::registry! {
    /// A real system.
    System: &'static Entry, |entry: &'static Entry| entry.about;
    Ketama => &ketama::ENTRY,
    Twemproxy => &twemproxy::ENTRY,
    Nginx => &nginx::ENTRY,
    Redis => &redis::ENTRY,
    Cassandra => &cassandra::ENTRY,
    Kafka => &kafka::ENTRY,
}

pub static SYSTEM: Setting = Setting::new(PLACEMENT, "system", "SYSTEM")
    .help("Place keys exactly as a real system does; most of their files imply it")
    .replacing(&[&MODEL]);
pub static POOL: Setting =
    Setting::new(SHAPE, "pool", "NAME").help("The pool or upstream to open, if the file has several");

/// A system as its file sets it up, and its nodes. There are none if the text is better read as a table.
type Reading = Result<Option<(Arc<dyn Source>, Cluster)>>;

/// The ways to a system.
pub(crate) struct Entry {
    about: &'static About,
    /// Whether a text is this system's, even if it is damaged or the wrong one of its files.
    recognises: fn(&str) -> bool,

    read: fn(&File) -> Reading,
    /// The system for nodes that are generated, or that come from a table.
    for_nodes: fn(Option<&Cluster>) -> Arc<dyn Source>,
}

/// The file that `--cluster` names. Errors never quote a line of it, which could hold a password.
struct File<'a> {
    path: &'a Utf8Path,
    text: &'a str,
    pool: Option<&'a str>,
    is_recognised: bool,
}

impl File<'_> {
    /// Enough to know it by.
    fn head(&self) -> &str {
        &self.text[..self.text.floor_char_boundary(1 << 18)]
    }

    fn fault<T>(&self, cause: impl std::fmt::Display) -> Result<T> {
        Err(Error::in_file(self.path, cause))
    }

    fn fault_at<T>(&self, line: usize, cause: impl std::fmt::Display) -> Result<T> {
        Err(Error::at_line(self.path, line, cause))
    }

    /// Its lines that are not blank, each with its number and split into words.
    fn rows(&self) -> impl Iterator<Item = (usize, Vec<&str>)> {
        // Splitting ASCII is much the faster.
        let words = |line| match str::is_ascii(line) {
            true => str::split_ascii_whitespace(line).collect_vec(),
            false => str::split_whitespace(line).collect(),
        };
        (1..).zip(self.text.lines().map(words)).filter(|(_, words)| !words.is_empty())
    }

    /// The pool that was asked for, or else the only one.
    fn pick<T>(&self, noun: &str, mut pools: Vec<(String, T)>) -> Result<T> {
        let names = clipped(&pools.iter().map(|(name, _)| name).join(", "), 300);
        match self.pool.map(|wanted| (wanted, pools.iter().position(|(name, _)| name == wanted))) {
            _ if pools.is_empty() => self.fault(format!("it has no {noun}")),
            Some((_, Some(at))) => Ok(pools.swap_remove(at).1),
            Some((wanted, None)) => refuse!(POOL.name => ": there is no {noun} \"{wanted}\"; there are {names}"),
            None if pools.len() == 1 => Ok(pools.remove(0).1),
            None => refuse!(POOL.name => " is needed, since the file has several {noun}s: {names}"),
        }
    }

    fn has_no_pools(&self) -> Result<()> {
        if self.pool.is_some() {
            refuse!(POOL.name => " has no use here; only the files of nginx and twemproxy have pools");
        }
        Ok(())
    }
}

/// Whether some line of `text` begins with one of `starts`.
fn has_line(text: &str, starts: &[&str]) -> bool {
    text.lines().any(|line| starts.iter().any(|start| line.trim_start().starts_with(start)))
}

/// What the settings' files and system come to.
#[derive(Clone, Default)]
pub(crate) struct Opened {
    pub system: Option<System>,
    pub source: Option<Arc<dyn Source>>,
    pub cluster: Option<Arc<Cluster>>,
}

/// Whether a system leaves no choice about `setting`.
pub(crate) fn fixes(system: &dyn Source, setting: &Setting) -> bool {
    setting.heading == PLACEMENT && ![&SYSTEM, &MODEL, &NEEDS, &SEED].contains(&setting) && !system.leaves_open(setting)
}

pub(crate) fn open(settings: &Settings) -> Result<Opened> {
    if let Some(swift) = swift::open(settings)? {
        return Ok(swift);
    }
    let text = settings.cluster.as_deref().map(files::read_text).transpose()?.unwrap_or_default();
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
    let (path, pool) = (settings.cluster.as_deref().unwrap_or("".into()), settings.pool.as_deref());
    let mut file = File { path, text: &text, pool, is_recognised: false };
    let recognised = System::ALL.iter().copied().find(|system| (system.entry().recognises)(file.head()));
    file.is_recognised = recognised.is_some();
    let system = match (settings.system, recognised) {
        (Some(asked), Some(found)) if asked != found => {
            refuse!(SYSTEM.name => " {} does not fit the file, which is {}'s", asked.name(), found.name())
        }
        (asked, found) => asked.or(found),
    };
    let reader = system.filter(|_| settings.cluster.is_some()).map(|system| system.entry().read);
    if let Some((source, cluster)) = reader.map(|read| read(&file)).transpose()?.flatten() {
        return Ok(Opened { system, source: Some(source), cluster: Some(cluster.into()) });
    }
    file.has_no_pools()?;
    let cluster = settings.cluster.as_deref().map(|path| Cluster::read(path, &text)).transpose()?;
    let source =
        system.map(|system| (system.entry().for_nodes)(cluster.as_ref())).or_else(|| slot_table::of(cluster.as_ref()?));
    Ok(Opened { system, source, cluster: cluster.map(Arc::new) })
}
