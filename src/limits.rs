//! The sizes past which ringlab refuses at once.

/// Nodes in a cluster, counting added and removed ones.
pub const NODES: u64 = 1_000_000;
/// The partition power.
pub const PARTITION_POWER: u64 = 24;
/// Anchors on the ring, in all.
pub const ANCHORS: u64 = 20_000_000;
/// Copies of a key.
pub const REPLICAS: u64 = 32;
/// Numbered keys.
pub const KEYS: u64 = 1_000_000_000_000;
/// A node's weight, if it is not zero. Sums and ratios of such weights stay finite.
pub const WEIGHT: std::ops::RangeInclusive<f64> = 1e-9..=1e18;
/// Copysets counted. Only rendezvous hashing and huge Maglev tables can have more.
pub const COPYSETS: usize = 25_000_000;
/// The Zipf exponent.
pub const ZIPF: f64 = 5.0;
/// Probes a key in multi-probe hashing.
pub const PROBES: u64 = 1_000;
/// Bytes in a text file, in one key or in an inflated ring.
pub const FILE_BYTES: u64 = 256 << 20;
/// Keys in a file. Each takes four bytes of memory. A hash of over 32 bits takes twenty, and allows a fifth.
pub const LISTED_KEYS: u64 = 250_000_000;
/// The requests that a key file counts, in all.
pub const REQUESTS: u64 = 100_000_000_000_000;
/// Rows of a table.
pub const TABLE_ROWS: usize = 2_000_000;
/// Positions on a ring.
pub const RING_SIZE: u128 = 1 << 127;
/// Slots times replicas, where a system lists them.
pub const LISTED_COPIES: usize = 100_000_000;
/// A capacity or a bound, in times the fair share.
pub const FACTOR: f64 = 1e6;
/// Choices a key.
pub const CHOICES: u64 = 16;
/// Slots that the rounds of a cascade visit in all. It always gets 32 rounds.
pub const CASCADE_WORK: u64 = 1_000_000_000;
