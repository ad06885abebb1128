//! The program itself on a pseudo-terminal: start-up, idle time and memory, read from /proc.

use crate::pty::Pty;
use crate::{median, seconds};
use std::time::Duration;

fn peak_megabytes(pty: &Pty) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", pty.pid())).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1e3
}

fn cpu_ticks(pty: &Pty) -> u64 {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", pty.pid())).unwrap();
    stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
}

pub fn on_a_terminal() {
    let first_frame = median(9, || {
        seconds(|| {
            let mut pty = Pty::ringlab("--preset holt-zones");
            pty.wait_for("fullest");
            pty
        })
    });
    println!("first frame with figures: {:.1} ms", 1e3 * first_frame);

    let mut pty = Pty::ringlab("--preset holt-zones --keys 10B");
    pty.wait_for("left");
    let mut states = ["shuffle off", "shuffle on"].into_iter().cycle();
    let toggle = median(21, || seconds(|| _ = pty.type_keys("s").wait_for(states.next().unwrap())));
    println!("s during a run of 10 billion keys: {:.1} ms, peak {:.0} MB", 1e3 * toggle, peak_megabytes(&pty));
    drop(pty);

    for preset in ["holt-zones", "holt-partitions"] {
        let mut pty = Pty::ringlab(&format!("--preset {preset}"));
        pty.wait_for_the_end().type_keys("s").wait_for("was").wait_for_the_end();
        let (before, peak) = (cpu_ticks(&pty), peak_megabytes(&pty));
        std::thread::sleep(Duration::from_secs(1));
        let idle = cpu_ticks(&pty) - before;
        for _ in 0..100 {
            pty.type_keys("s");
            std::thread::sleep(Duration::from_millis(20));
        }
        let backlog = seconds(|| _ = pty.type_keys("y").wait_for("does nothing"));
        println!(
            "{preset}: peak {peak:.0} MB, {idle} CPU ticks in an idle second; after holding s: {:.1} ms behind, peak {:.0} MB",
            1e3 * backlog,
            peak_megabytes(&pty)
        );
    }
}
