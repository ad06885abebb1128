//! `swift.conf`: the storage policies, and the hash prefix and suffix. Nothing here can print those two,
//! not even an error.

use crate::error::{Error, Located, Result, refuse};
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

/// A setting with `%%` and `%(name)s` filled in, as Python's `configparser` does.
fn value(all: &Values, section: &str, name: &str, depth: usize) -> Result<Option<String>> {
    let text = [section, "DEFAULT"].into_iter().find_map(|section| all.get(&(section, name.to_owned())));
    let (Some(mut rest), mut filled) = (text.map(String::as_str), String::new()) else { return Ok(None) };
    while let Some((before, after)) = rest.split_once('%') {
        filled += before;
        rest = match after.strip_prefix('(').and_then(|inside| inside.split_once(")s")) {
            Some((other, rest)) => {
                let goes_on = depth < 10 && filled.len() < 1 << 12;
                let found = if goes_on { value(all, section, &other.to_lowercase(), depth + 1)? } else { None };
                let found = found.filter(|text| !text.is_empty() || depth == 0);
                filled += &found.ok_or(Error::new("a %(name)s names a setting that is missing, or itself"))?;
                rest
            }
            None => {
                filled.push('%');
                after.strip_prefix('%').unwrap_or(after)
            }
        };
    }
    Ok(Some(filled + rest))
}

/// How many rows a key needs under the policy that a ring's file name names, if that is known.
fn needs(all: &Values, ring: &Utf8Path) -> Result<Option<usize>> {
    let name = ring.file_name().unwrap_or("").trim_start_matches("sample:");
    let index = match name.split_once(".ring").map(|(kind, _)| kind) {
        Some("account" | "container") => return Ok(Some(1)),
        Some("object") => "0",
        other => other.and_then(|kind| kind.strip_prefix("object-")).unwrap_or("none"),
    };
    let section = format!("storage-policy:{index}");
    if !all.keys().any(|(known, _)| *known == section) {
        // Without any policy Swift makes one, which replicates.
        return Ok((index == "0" && !all.keys().any(|(known, _)| known.starts_with("storage-policy:"))).then_some(1));
    }
    let [kind, fragments, duplication] =
        ["policy_type", "ec_num_data_fragments", "ec_duplication_factor"].map(|name| value(all, &section, name, 0));
    match (kind?.as_deref(), fragments?.and_then(|count| count.parse().ok())) {
        (None | Some("replication"), _) => Ok(Some(1)),
        // Duplicated fragments must also be different ones, which no count can say.
        (Some("erasure_coding"), Some(needs)) => Ok(duplication?.is_none_or(|factor| factor == "1").then_some(needs)),
        _ => refuse!("[{section}] needs policy_type replication, or erasure_coding and ec_num_data_fragments"),
    }
}

impl Secrets {
    /// It also gives what a key of `ring` needs, if the file says.
    pub(super) fn read(path: &Utf8Path, ring: &Utf8Path) -> Result<(Self, Option<usize>)> {
        let bytes = files::read_within_limit(files::decoded(files::open(path)?)).in_file(path)?;
        // Like Swift, take each byte for a character, so that the values come out as the bytes that they were.
        let text: String = bytes.into_iter().map(char::from).collect();
        let settings = settings(&text).map_err(|(line, cause)| Error::at_line(path, line, cause))?;
        let secret = |name: &str| match value(&settings, "swift-hash", name, 0) {
            Ok(text) => Ok(text.unwrap_or_default().chars().map(|byte| byte as u8).collect::<Vec<_>>()),
            Err(cause) => Err(Error::in_file(path, format!("{name}: {cause}"))),
        };
        let (prefix, suffix) = (secret("swift_hash_path_prefix")?, secret("swift_hash_path_suffix")?);
        if prefix.is_empty() && suffix.is_empty() {
            refuse!(in path => "its [swift-hash] section needs a swift_hash_path_prefix or a swift_hash_path_suffix");
        }
        Ok((Self { prefix, suffix }, needs(&settings, ring).in_file(path)?))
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
