//! Reading what users name, and saving without overwriting.

pub(crate) use crate::error::STDIN;
use crate::error::{Error, Located, Result, refuse};
use crate::limits;
use camino::Utf8Path;
use encoding_rs_io::DecodeReaderBytesBuilder;
use itertools::Itertools;
use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read, Write};

const SAMPLE_PREFIX: &str = "sample:";

macro_rules! samples {
    ($($name:literal)*) => { [$(($name, include_bytes!(concat!("../assets/samples/", $name)).as_slice())),*] };
}

/// Built in, so that `sample:NAME` works wherever the program is installed.
const SAMPLES: &[(&str, &[u8])] = &samples!("cluster.csv" "keys.txt" "object.ring.gz" "previous.ring.gz" "swift.conf" "scenario.toml"
    "nodetool-ring.txt" "cluster-nodes.txt" "tagged-keys.txt" "nginx.conf" "nutcracker.yml" "ketama.servers" "slots.csv" "classroom.csv");

/// `path` as it was meant in the file `named_in`.
pub fn relative_to(named_in: &Utf8Path, path: &Utf8Path) -> camino::Utf8PathBuf {
    let is_sample = |path: &Utf8Path| path.as_str().starts_with(SAMPLE_PREFIX);
    match named_in.parent() {
        _ if path == STDIN || is_sample(path) => path.into(),
        _ if is_sample(named_in) => format!("{SAMPLE_PREFIX}{path}").into(),
        folder => folder.unwrap_or("".into()).join(path),
    }
}

/// Opens a file, a sample or standard input.
pub fn open(path: &Utf8Path) -> Result<Box<dyn Read + Send>> {
    match path.as_str().strip_prefix(SAMPLE_PREFIX) {
        Some(name) => match SAMPLES.iter().find(|(sample, _)| *sample == name) {
            Some((_, bytes)) => Ok(Box::new(*bytes)),
            None => refuse!(in path => "no such sample; there are {}", SAMPLES.iter().map(|(name, _)| name).join(", ")),
        },
        None if path != STDIN => Ok(Box::new(File::open(path).in_file(path)?)),
        None if io::stdin().is_terminal() => refuse!(in path => "nothing is piped in; pipe the data, or name a file"),
        None => Ok(Box::new(io::stdin())),
    }
}

/// `source` with UTF-16 turned into UTF-8, if a byte order mark says so.
pub fn decoded<R: Read>(source: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// Everything in `source`, up to the limit on a file's size.
pub fn read_within_limit(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        let cause = format!("it holds more than the limit of {} MiB", limits::FILE_BYTES >> 20);
        return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
    }
    Ok(bytes)
}

/// What to say of bytes that are not text.
pub const NOT_TEXT: &str = "this is not UTF-8 text; unpack the file, or save it as plain text or CSV in UTF-8";

/// A whole text file.
pub fn read_text(path: &Utf8Path) -> Result<String> {
    let bytes = read_within_limit(decoded(open(path)?)).in_file(path)?;
    as_text(&bytes).map(String::from).map_err(|offset| Error::at_line(path, line_at(&bytes, offset), NOT_TEXT))
}

/// Fails with the offset of the first byte that no text file has.
pub fn as_text(bytes: &[u8]) -> Result<&str, usize> {
    let text = simdutf8::compat::from_utf8(bytes).map_err(|error| error.valid_up_to())?;
    memchr::memchr(0, bytes).map_or(Ok(text), Err)
}

/// The line that a byte is on, counted from 1.
pub fn line_at(text: impl AsRef<[u8]>, offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text.as_ref()[..offset]).count()
}

/// Writes the first of `ringlab-1.EXTENSION`, `ringlab-2.EXTENSION`, ... that is free in the working folder.
pub fn save_new(extension: &str, contents: &str) -> io::Result<String> {
    let mut names = (1u64..).map(|number| format!("ringlab-{number}.{extension}"));
    loop {
        let name = names.next().expect("numbers do not run out");
        match File::create_new(&name) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => {
                // Half a file would pass for a whole one.
                created?.write_all(contents.as_bytes()).inspect_err(|_| _ = std::fs::remove_file(&name))?;
                return Ok(name);
            }
        }
    }
}
