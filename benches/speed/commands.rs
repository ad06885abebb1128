//! The program as a shell runs it, from start to exit.

use crate::{median, seconds};
use std::process::Command;

const SIZES: [(&str, &str); 3] = [
    ("opening", ""),
    ("Holt's", "--preset holt-zones"),
    ("10x Holt's", "--preset holt-zones --nodes 2560 --keys 100M"),
];

const AT_EACH_SIZE: &[&str] = &[
    "run",
    "run --model anchor",
    "run --model modulo",
    "run --model jump",
    "run --model maglev",
    "run --model multi-probe",
    "run --model rendezvous",
    "run --format json --fail-node 1 --add-nodes 1",
    "trace mom.png",
    "svg",
    "sweep vnodes",
    "sweep keys",
];

const ODD_SHAPES: &[&str] = &[
    "run --preset holt-partitions --keys 10B",
    "run --nodes 1001 --zones 7 --replicas 32 --keys 10M",
    "run --nodes 1001 --zones 2 --layout striped --weights 1000,1 --no-shuffle --keys 10M",
    "run --partition-power 24",
    "run --nodes 1001 --replicas 32 --partition-power 24 --keys 100M",
    "run --model anchor --nodes 1000 --vnodes 20000",
    "run --nodes 1M",
    "run --nodes 999999 --add-nodes 1 --fail-node 5",
    "run --nodes 1M --model maglev",
    "run --preset holt-replicas --model rendezvous",
    "run --preset holt-zones --model rendezvous --weights 1,2",
    "lesson zones",
];

/// The median of five runs, or one run if that takes over a second.
fn milliseconds(line: &str) -> f64 {
    let once = || {
        seconds(|| {
            assert!(
                Command::new(env!("CARGO_BIN_EXE_ringlab"))
                    .args(line.split_whitespace())
                    .output()
                    .unwrap()
                    .status
                    .success(),
                "{line}"
            )
        })
    };
    1e3 * Some(once()).filter(|&first| first > 1.0).unwrap_or_else(|| median(5, once))
}

pub fn from_a_shell() {
    println!("{:<48}{}", "ms", SIZES.map(|(name, _)| format!("{name:>12}")).concat());
    for command in AT_EACH_SIZE {
        println!(
            "{command:<48}{}",
            SIZES.map(|(_, size)| format!("{:>12.0}", milliseconds(&format!("{command} {size}")))).concat()
        );
    }
    ODD_SHAPES.iter().for_each(|command| println!("{:>8.0}  {command}", milliseconds(command)));
}

/// A unit is the time that `md5-many` takes only to hash 10M keys. It is measured anew beside each command.
pub fn in_units() {
    let hash_only = crate::rivals::md5_many_only(10_000_000, false);
    let models = ["modulo", "maglev", "jump", "multi-probe", "rendezvous", "rendezvous --weights 1,2"];
    for command in models.map(|model| format!("run --model {model}")).into_iter().chain(["compare".into()]) {
        let unit = 1e3 * median(5, || seconds(&hash_only));
        let time = milliseconds(&format!("{command} --preset holt-zones --format csv"));
        println!("{command:<40}{time:>7.0} ms{:>6.1} units of {unit:.0} ms", time / unit);
    }
}
