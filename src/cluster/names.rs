//! Names of nodes or zones, which cost nothing while they are only numbers.

use crate::text::shortened;
use foldhash::HashMap;
use std::borrow::Cow;
use unicode_width::UnicodeWidthStr;

/// Distinct names in a fixed order.
#[derive(Clone, Debug, PartialEq, smart_default::SmartDefault)]
pub enum Names {
    /// "0" up to but excluding this number.
    Numbered(usize),
    /// Names from a file.
    #[default]
    Listed {
        /// The names, in order.
        names: Vec<String>,
        /// Each name's position.
        positions: HashMap<String, usize>,
    },
}

impl Names {
    /// How many there are.
    pub fn count(&self) -> usize {
        match self {
            Self::Numbered(count) => *count,
            Self::Listed { names, .. } => names.len(),
        }
    }

    /// The name at a position, exactly as it was given.
    pub fn name(&self, position: usize) -> Cow<'_, str> {
        match self {
            Self::Numbered(_) => position.to_string().into(),
            Self::Listed { names, .. } => names[position].as_str().into(),
        }
    }

    /// The names at these positions.
    pub fn names_of(&self, positions: &[u32]) -> Vec<String> {
        positions.iter().map(|&position| self.name(position as usize).into()).collect()
    }

    /// The name at a position, fit to stand in a sentence on a terminal.
    pub fn label(&self, position: usize) -> String {
        shortened(&self.name(position), 24)
    }

    /// A name in few columns. What the names have in common gives way first: `10.0.0.7:6379` becomes `…7`.
    pub(crate) fn brief(&self, position: usize, columns: usize) -> String {
        let name = self.name(position);
        let others = || (0..self.count()).step_by(self.count().div_ceil(32)).map(|other| self.name(other));
        let is_break = |at: &usize| name.is_char_boundary(*at) && *at < name.len().min(200);
        let starts = (1..name.len()).filter(is_break).filter(|&at| !name.as_bytes()[at - 1].is_ascii_digit());
        let start = starts.rev().find(|&at| others().all(|other| other.starts_with(&name[..at])));
        let is_end = |at: &usize| is_break(at) && !name.as_bytes()[*at].is_ascii_alphanumeric();
        let mut ends = (start.unwrap_or(0) + 1..name.len()).filter(is_end);
        let end = ends.find(|&at| others().all(|other| other.ends_with(&name[at..]))).unwrap_or(name.len());
        let middle = start.map_or(name[..end].into(), |start| format!("…{}", &name[start..end]));
        let forms = [name.to_string(), name[..end].into(), middle];
        shortened(forms.iter().find(|form| form.width() <= columns || self.count() == 1).unwrap_or(&forms[2]), columns)
    }

    /// The position of a name.
    pub fn find(&self, name: &str) -> Option<usize> {
        match self {
            Self::Numbered(count) => {
                name.parse().ok().filter(|number: &usize| number < count && number.to_string() == name)
            }
            Self::Listed { positions, .. } => positions.get(name).copied(),
        }
    }

    /// [`Self::find`], or an error that says which option asked and which names exist.
    pub(crate) fn require(&self, option: &'static str, noun: &str, name: &str) -> crate::Result<usize> {
        if let Some(position) = self.find(name) {
            return Ok(position);
        }
        let (first, last) = (self.label(0), self.label(self.count() - 1));
        crate::error::refuse!(option => ": no {noun} is named \"{name}\"; the {noun}s run from \"{first}\" to \"{last}\"")
    }

    /// The position of `name`, which is appended if it is new.
    pub(crate) fn insert(&mut self, name: &str) -> usize {
        self.find(name).unwrap_or_else(|| {
            match self {
                Self::Numbered(count) if count.to_string() == name => *count += 1,
                Self::Numbered(count) => {
                    let names: Vec<String> =
                        (0..*count).map(|number| number.to_string()).chain([name.into()]).collect();
                    *self = Self::Listed { positions: names.iter().cloned().zip(0..).collect(), names };
                }
                Self::Listed { names, positions } => {
                    positions.insert(name.into(), names.len());
                    names.push(name.into());
                }
            }
            self.count() - 1
        })
    }
}
