//! The hash prefix and suffix of `swift.conf`. Nothing here can print them, not even an error.

use crate::error::{Error, Result, refuse};
use crate::files;
use camino::Utf8Path;

/// What Swift puts around a path before it hashes it.
pub struct Secrets {
    prefix: Vec<u8>,
    suffix: Vec<u8>,
}

impl Secrets {
    pub(super) fn read(path: &Utf8Path) -> Result<Self> {
        let bytes = files::read_within_limit(files::open_text(path)?).map_err(|cause| Error::in_file(path, cause))?;
        // Like Swift, take each byte for a character, so that the values come out as the bytes that they were.
        let text: String = bytes.into_iter().map(char::from).collect();
        let unindented = text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
        let literally = ini::ParseOption { enabled_quote: false, enabled_escape: false, ..Default::default() };
        let conf = ini::Ini::load_from_str_opt(&unindented, literally)
            .map_err(|error| Error::at_line(path, error.line, "this is not a section, a setting or a comment"))?;
        let value = |name: &str| {
            let found = conf
                .section(Some("swift-hash"))
                .and_then(|section| section.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)));
            // Python's reader of such files takes "%%" for one percent sign.
            found.map_or("", |(_, value)| value).replace("%%", "%").chars().map(|byte| byte as u8).collect::<Vec<_>>()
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
            ["", ..] => refuse!("the path has no account; use /account/container/object"),
            [account, "", ""] => format!("/{account}"),
            [_, "", _] => refuse!("the path has an object but no container; use /account/container/object"),
            [account, container, ""] => format!("/{account}/{container}"),
            [account, container, object] => format!("/{account}/{container}/{object}"),
        };
        Ok([&self.prefix, path.as_bytes(), &self.suffix].concat())
    }
}
