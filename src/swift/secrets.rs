//! The hash prefix and suffix of `swift.conf`. Nothing here can print them, not even an error.

use crate::error::{Error, Result, refuse};
use crate::files;
use camino::Utf8Path;
use foldhash::HashMap;

/// What Swift puts around a path before it hashes it.
pub struct Secrets {
    prefix: Vec<u8>,
    suffix: Vec<u8>,
}

/// Each setting's value, by its section and its name in lower case.
type Values<'a> = HashMap<(&'a str, String), String>;

/// Reads the file by the rules of Python's `configparser`, which Swift uses. Other INI readers
/// differ on backslashes, indented lines and stray words, and a misread secret would go unnoticed.
fn settings(text: &str) -> Result<Values<'_>, (usize, &'static str)> {
    let (mut all, mut section, mut last) = (Values::default(), None, None);
    for (line, number) in text.lines().zip(1..) {
        let (content, indent) = (line.trim(), line.len() - line.trim_start().len());
        if content.is_empty() || content.starts_with(['#', ';']) {
            continue;
        }
        if let Some(value) = last.as_ref().filter(|(_, least)| indent > *least).and_then(|(key, _)| all.get_mut(key)) {
            *value += &format!("\n{content}");
        } else if let Some((name, _)) = content.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
            (section, last) = (Some(name), None);
        } else {
            let setting = section.zip(content.split_once(['=', ':']));
            let (section, (name, value)) =
                setting.ok_or((number, "this is not a section, a comment or a setting within a section"))?;
            let key = (section, name.trim_end().to_lowercase());
            if all.insert(key.clone(), value.trim_start().into()).is_some() {
                return Err((number, "this setting is given twice"));
            }
            last = Some((key, indent));
        }
    }
    Ok(all)
}

impl Secrets {
    pub(super) fn read(path: &Utf8Path) -> Result<Self> {
        let bytes = files::read_within_limit(files::open_text(path)?).map_err(|cause| Error::in_file(path, cause))?;
        // Like Swift, take each byte for a character, so that the values come out as the bytes that they were.
        let text: String = bytes.into_iter().map(char::from).collect();
        let settings = settings(&text).map_err(|(line, cause)| Error::at_line(path, line, cause))?;
        let value = |name: &str| {
            let found =
                ["swift-hash", "DEFAULT"].into_iter().find_map(|section| settings.get(&(section, name.to_owned())));
            found
                .map_or("", |value| value.as_str())
                .replace("%%", "%")
                .chars()
                .map(|byte| byte as u8)
                .collect::<Vec<_>>()
        };
        let (prefix, suffix) = (value("swift_hash_path_prefix"), value("swift_hash_path_suffix"));
        if prefix.is_empty() && suffix.is_empty() {
            return Err(Error::in_file(
                path,
                "its [swift-hash] section needs a swift_hash_path_prefix or a swift_hash_path_suffix",
            ));
        }
        Ok(Self { prefix, suffix })
    }

    /// The bytes that Swift hashes for `/account`, `/account/container` or `/account/container/object`.
    pub(crate) fn salted(&self, path: &str) -> Result<Vec<u8>> {
        let mut parts = path.strip_prefix('/').unwrap_or(path).splitn(3, '/');
        let path = match [(); 3].map(|()| parts.next().unwrap_or("")) {
            ["http:" | "https:", ..] => {
                refuse!("this is a URL; use the part after /v1, which is /account/container/object")
            }
            ["v1", account, _] if account.starts_with("AUTH_") => {
                refuse!("Swift does not hash the /v1 of a URL; leave it out")
            }
            ["", ..] => refuse!("the path has no account; use /account/container/object"),
            [account, "", ""] => format!("/{account}"),
            [_, "", _] => refuse!("the path has an object but no container; use /account/container/object"),
            [account, container, ""] => format!("/{account}/{container}"),
            [account, container, object] => format!("/{account}/{container}/{object}"),
        };
        Ok([&self.prefix, path.as_bytes(), &self.suffix].concat())
    }
}
