//! Swift's `*.ring.gz`, formats v1 and v2.

use crate::error::{Error, Located, Result, refuse};
use crate::text::grouped;
use crate::{files, limits};
use camino::Utf8Path;
use foldhash::HashMap;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use std::io::ErrorKind;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Pickles begin with their protocol's opcode, or in the oldest protocols with a dictionary, a list or a class.
const PICKLE_STARTS: &[u8] = b"\x80(}c";

/// A disk.
#[derive(Clone, Debug, Deserialize)]
pub struct Device {
    /// Its number in the ring, which is also its name in ringlab.
    #[serde(skip)]
    pub id: u32,
    #[serde(default = "first_region")]
    pub region: i64,
    /// Within its region.
    pub zone: i64,
    /// Its server, and its name there.
    pub ip: String,
    pub device: String,
    pub weight: f64,
}

fn first_region() -> i64 {
    1
}

/// Holes are many, so they are kept small.
type DeviceList = Vec<Option<Box<Device>>>;

pub(super) struct RingFile {
    pub power: u32,
    /// In order of their ids.
    pub devices: Vec<Device>,
    /// The position in `devices` for each replica of each partition. The last row may be short or empty.
    pub rows: Vec<Vec<u32>>,
}

/// What both formats hold.
struct Contents<'a> {
    part_shift: u32,
    devices: DeviceList,
    table: &'a [u8],
    /// The rows that the file announces, if it does.
    rows: Option<usize>,
    cell_bytes: usize,
    big_endian: bool,
}

impl RingFile {
    pub fn read(path: &Utf8Path) -> Result<Self> {
        let packed = files::read_within_limit(files::open(path)?).in_file(path)?;
        inflate(&packed).and_then(|bytes| contents(&bytes)?.check()).in_file(path)
    }
}

fn is_pickle(bytes: &[u8]) -> bool {
    bytes.first().is_some_and(|first| PICKLE_STARTS.contains(first))
}

fn inflate(packed: &[u8]) -> Result<Vec<u8>> {
    match packed {
        _ if packed.starts_with(&GZIP_MAGIC) => {}
        [0x80, ..] => refuse!("this is a builder file (a Python pickle); open the .ring.gz that it writes"),
        [b'R', b'1', b'N', b'G', ..] => refuse!("this ring has been unzipped; open the .ring.gz, or gzip it again"),
        _ => refuse!("this is not a Swift ring: it is not gzip data"),
    }
    files::read_within_limit(flate2::bufread::GzDecoder::new(packed)).or_else(|error| match error.kind() {
        ErrorKind::FileTooLarge => refuse!("it inflates past the limit of {} MiB", limits::FILE_BYTES >> 20),
        ErrorKind::UnexpectedEof => refuse!("the file is truncated; copy it again"),
        _ => refuse!("the gzip data is damaged or truncated ({error})"),
    })
}

fn contents(bytes: &[u8]) -> Result<Contents<'_>> {
    match bytes {
        [b'R', b'1', b'N', b'G', 0, 1, ..] => version_1(bytes),
        [b'R', b'1', b'N', b'G', 0, 2, ..] => version_2(bytes),
        [b'R', b'1', b'N', b'G', high, low, ..] => {
            refuse!("ring format version {} is unknown; 1 and 2 can be read", u16::from_be_bytes([*high, *low]))
        }
        _ if is_pickle(bytes) => {
            refuse!("this is an old pickle ring, from before Swift 1.7; write it again with swift-ring-builder")
        }
        _ => refuse!("this is not a Swift ring: it does not begin with R1NG"),
    }
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// The bytes that follow a length of `length_bytes` bytes at `offset`, and everything after them.
fn blob(bytes: &[u8], offset: u64, length_bytes: usize) -> Result<(&[u8], &[u8])> {
    let cut = || {
        let (length, rest) = bytes.get(usize::try_from(offset).ok()?..)?.split_at_checked(length_bytes)?;
        rest.split_at_checked(number(length).try_into().ok()?)
    };
    cut().ok_or_else(|| Error::new("the ring is truncated: a section runs past its end"))
}

fn json<T: DeserializeOwned>(bytes: &[u8], what: &str) -> Result<T> {
    serde_json::from_slice(bytes).or_else(|error| refuse!("the ring's {what} is damaged: {error}"))
}

fn version_1(bytes: &[u8]) -> Result<Contents<'_>> {
    #[derive(Deserialize, PartialEq)]
    #[serde(rename_all = "lowercase")]
    enum ByteOrder {
        Little,
        Big,
    }

    #[derive(Deserialize)]
    struct Header {
        part_shift: u32,
        replica_count: usize,
        devs: DeviceList,
        byteorder: Option<ByteOrder>,
    }
    let (header, table) = blob(bytes, 6, 4)?;
    let Header { part_shift, replica_count, devs, byteorder } = json(header, "header")?;
    let big_endian = byteorder == Some(ByteOrder::Big);
    Ok(Contents { part_shift, devices: devs, table, rows: Some(replica_count), cell_bytes: 2, big_endian })
}

fn version_2(bytes: &[u8]) -> Result<Contents<'_>> {
    #[derive(Deserialize)]
    struct Metadata {
        part_shift: u32,
        dev_id_bytes: usize,
    }

    /// Only a section's start matters: it has its own length, and gzip's checksum has vouched for its bytes.
    type Entry = (IgnoredAny, u64, IgnoredAny, IgnoredAny, IgnoredAny, IgnoredAny);
    let index_at = bytes.last_chunk::<16>().map_or(u64::MAX, |end| number(&end[..8]));
    let index: HashMap<String, Entry> = json(blob(bytes, index_at, 8)?.0, "index")?;
    let section = |name: &str| match index.get(&format!("swift/ring/{name}")) {
        Some(entry) => Ok(blob(bytes, entry.1, 8)?.0),
        None => refuse!("the ring has no {name} section"),
    };
    let Metadata { part_shift, dev_id_bytes } = json(section("metadata")?, "metadata")?;
    if ![2, 4].contains(&dev_id_bytes) {
        refuse!("device ids of {dev_id_bytes} bytes cannot be read; Swift writes 2 or 4");
    }
    let (devices, table) = (json(section("devices")?, "device list")?, section("assignments")?);
    Ok(Contents { part_shift, devices, table, rows: None, cell_bytes: dev_id_bytes, big_endian: true })
}

impl Contents<'_> {
    fn check(self) -> Result<RingFile> {
        let power = match 32u32.checked_sub(self.part_shift) {
            Some(power) if u64::from(power) <= limits::PARTITION_POWER => power,
            Some(power) => refuse!("partition power {power} is past the limit of {}", limits::PARTITION_POWER),
            None => refuse!("part_shift {} is more than 32", self.part_shift),
        };
        let row_bytes = self.cell_bytes << power;
        let rows = self.rows.unwrap_or(self.table.len().div_ceil(row_bytes));
        if rows == 0 {
            refuse!("the ring has no assignments yet; rebalance it first");
        }
        if rows as u64 > limits::REPLICAS {
            refuse!("{rows} replicas are past the limit of {}", limits::REPLICAS);
        }
        let table = &self.table[..self.table.len().min(rows * row_bytes)];
        if table.len() < (rows - 1).max(1) * row_bytes || !table.len().is_multiple_of(self.cell_bytes) {
            refuse!("the assignment table is truncated");
        }

        let (mut devices, mut position_of) = (Vec::new(), vec![None; self.devices.len()]);
        for (id, device) in self.devices.into_iter().enumerate().filter_map(|(id, device)| Some((id, *device?))) {
            let weight =
                crate::cluster::check_weight(device.weight).or_else(|cause| refuse!("device {id}: {cause}"))?;
            position_of[id] = Some(devices.len() as u32);
            devices.push(Device { id: id as u32, weight, ..device });
        }
        if devices.len() as u64 > limits::NODES {
            refuse!("{} devices are past the limit of {}", grouped(devices.len() as u64), grouped(limits::NODES));
        }
        let row = |replica: usize| {
            let cells = table[replica * row_bytes..].chunks_exact(self.cell_bytes).take(1 << power);
            let position = |(partition, cell): (usize, &[u8])| {
                let id = if self.big_endian { number(cell) } else { number(&[cell[1], cell[0]]) };
                let cell = || format!("replica {replica} of partition {partition}");
                let missing = || Error::new(format!("{} names device {id}, but the ring has no such device", cell()));
                position_of.get(id as usize).copied().flatten().ok_or_else(missing)
            };
            cells.enumerate().map(position).collect()
        };
        Ok(RingFile { power, rows: (0..rows).map(row).collect::<Result<_>>()?, devices })
    }
}
