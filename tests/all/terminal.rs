//! The dashboard on a real pseudo-terminal.

use crate::pty::{Pty, eventually, shell, size};
use portable_pty::native_pty_system;
use rustix::process::{Pid, Signal, kill_process};
use std::io::Read;

fn signal(pty: &Pty, signal: Signal) {
    kill_process(Pid::from_raw(pty.pid() as i32).unwrap(), signal).unwrap();
}

#[track_caller]
fn assert_restored(pty: &mut Pty) {
    pty.wait_until(|screen| {
        let mouse_off = screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None;
        !screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste() && mouse_off
    });
    let echo = rustix::termios::LocalModes::ECHO.bits();
    eventually(|| (pty.master.get_termios().unwrap().local_flags.bits() & echo != 0).then_some(()));
}

#[test]
fn it_streams_answers_the_toggles_and_quits() {
    let mut pty = Pty::ringlab("--partition-power 12");
    pty.wait_for("left").wait_for_the_end();
    pty.type_keys("s").wait_for("shuffle off").wait_for("fullest 543,110, emptiest 41,238");
    pty.type_keys("z").wait_for("16.7% die").wait_for("was: fullest +334%");
    pty.type_keys("r").wait_for("4 replicas").type_keys("a").wait_for("100 anchors a node");
    assert_eq!(pty.type_keys("q").exit_code(), 0);
    assert_restored(&mut pty);
}

#[test]
fn a_toggle_keeps_the_keys_counted_so_far() {
    let mut pty = Pty::ringlab("");
    pty.type_keys("e").wait_for_the_end().type_keys("n").wait_for(" 1 of 1M keys");
    pty.type_keys("nnnnn").wait_for(" 32 of 1M keys");
    pty.type_keys("a").wait_for("100 anchors a node").wait_for(" 32 of 1M keys").type_keys("e").wait_for_the_end();
}

#[test]
fn keys_are_answered_and_every_ending_restores_the_terminal_in_mid_run() {
    for ending in [None, Some(Signal::TERM), Some(Signal::HUP), Some(Signal::INT)] {
        let mut pty = Pty::ringlab("--keys 1e12");
        pty.wait_for("left").type_keys("s").wait_for("shuffle off");
        match ending {
            Some(ending) => signal(&pty, ending),
            None => drop(pty.type_keys("\x03")),
        }
        assert_eq!(pty.exit_code(), 0);
        assert_restored(&mut pty);
    }
}

#[test]
fn it_ends_when_the_terminal_closes_even_if_no_signal_comes() {
    let pair = native_pty_system().openpty(size(80, 24)).unwrap();
    let mut command = shell("exec \"$RINGLAB\" --keys 1e12");
    command.set_controlling_tty(false);
    let mut child = pair.slave.spawn_command(command).unwrap();
    pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 500]).unwrap();
    drop(pair);
    assert!(eventually(|| child.try_wait().unwrap()).exit_code() <= 1);
}

#[test]
fn ctrl_z_gives_the_terminal_back_and_the_screen_returns_whole() {
    let mut pty = Pty::ringlab("--keys 1");
    pty.wait_for_the_end().type_keys("\x1a");
    assert_restored(&mut pty);
    let pid = Pid::from_raw(pty.pid() as i32);
    assert!(rustix::process::waitpid(pid, rustix::process::WaitOptions::UNTRACED).unwrap().unwrap().1.stopped());
    signal(&pty, Signal::CONT);
    pty.wait_for("Load per node").wait_for("q quit").type_keys("r").wait_for("4 replicas");
}

/// It runs twice: as the test, and as the program that the test watches.
#[test]
fn a_panic_in_any_thread_restores_the_terminal_and_ends_the_process() {
    if std::env::var_os("PANIC_ON_A_TERMINAL").is_some() {
        let _terminal = ringlab::tui::Terminal::enter().unwrap();
        std::thread::spawn(|| panic!("the worker broke"));
        loop {
            std::thread::park();
        }
    }
    let mut command = shell("PANIC_ON_A_TERMINAL=1 exec \"$TESTS\" --nocapture a_panic_in_any_thread");
    command.env("TESTS", std::env::current_exe().unwrap());
    command.env("RUST_BACKTRACE", "0");
    let mut pty = Pty::spawn(command);
    assert_eq!(pty.wait_for("the worker broke").exit_code(), 101);
    assert_restored(&mut pty);
}

#[test]
fn no_color_drops_the_colours_and_keeps_bold_and_reverse() {
    let mut pty = Pty::spawn(shell("NO_COLOR=1 exec \"$RINGLAB\" --keys 1"));
    pty.wait_for_the_end().wait_for("q quit").wait_until(|screen| {
        let cells = || (0..24).flat_map(|row| (0..80).filter_map(move |column| screen.cell(row, column)));
        let plain =
            |cell: &vt100::Cell| cell.fgcolor() == vt100::Color::Default && cell.bgcolor() == vt100::Color::Default;
        cells().all(plain)
            && cells().any(vt100::Cell::bold)
            && cells().any(vt100::Cell::inverse)
            && screen.contents().contains("▶1")
    });
}

#[test]
fn an_unknown_or_unfinished_sequence_holds_nothing_up() {
    let mut pty = Pty::ringlab("--keys 1");
    pty.wait_for_the_end().type_keys("\x1b[E");
    pty.master.resize(size(40, 10)).unwrap();
    pty.wait_for("needs a larger window");
    pty.master.resize(size(80, 24)).unwrap();
    pty.wait_for_the_end().type_keys("\x1b[");
    std::thread::sleep(std::time::Duration::from_millis(500));
    pty.type_keys("r").wait_for("4 replicas");
}

#[test]
fn building_a_large_table_shows_progress() {
    Pty::ringlab("--model maglev --nodes 1M").wait_for("Building the table");
    Pty::ringlab("run --model maglev --nodes 1M >/dev/null").wait_for("building the table");
}

#[test]
fn a_long_run_shows_a_progress_bar_on_stderr() {
    Pty::ringlab("run --keys 1e12 >/dev/null").wait_for("left");
}

#[test]
fn piped_keys_leave_the_dashboard_its_keyboard() {
    let mut pty = Pty::spawn(shell("seq 0 999999 | \"$RINGLAB\" --keys-file - --partition-power 12"));
    pty.wait_for("keys").type_keys("es").wait_for("fullest 543,110, emptiest 41,238");
    assert_eq!(pty.type_keys("a").wait_for("100 anchors a node").wait_for("1M keys").type_keys("q").exit_code(), 0);
    assert_eq!(Pty::ringlab("--keys-file -").wait_for("nothing is piped in").exit_code(), 2);
}

#[test]
fn saving_takes_a_free_name_and_an_unwritable_folder_is_only_a_message() {
    let folder = crate::support::Folder::new();
    let taken = folder.write("ringlab-1.toml", "mine");
    let mut command = shell("exec \"$RINGLAB\" --keys 1k");
    command.cwd(folder.0.path());
    let mut pty = Pty::spawn(command);
    pty.wait_for("keys").type_keys("a").wait_for("anchors a node").type_keys("S").wait_for("Saved ringlab-2.toml");
    pty.type_keys("E").wait_for("Saved ringlab-1.svg");
    assert!(std::fs::read_to_string(taken.replace(".toml", ".svg")).unwrap().contains(">anchors</text>"));
    assert_eq!(std::fs::read_to_string(&taken).unwrap(), "mine");
    let reopened = crate::support::json(&format!("run --scenario {}", taken.replace("-1.toml", "-2.toml")));
    assert_eq!(reopened, crate::support::json("run --keys 1k --model anchor"));
    // Not even root can write in a folder that is gone.
    drop(folder);
    pty.type_keys("S").wait_for("Not saved").type_keys("r").wait_for("4 replicas").type_keys("E").wait_for("Not saved");
}

#[test]
fn a_flood_of_keys_clicks_pastes_and_resizes_leaves_it_answering() {
    use rand::{RngExt, SeedableRng, seq::IndexedRandom};
    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(7);
    let input = [
        "s",
        "z",
        "r",
        "R",
        "a",
        "2",
        "3",
        "4",
        "5",
        "f",
        "+",
        "p",
        "l1",
        "\x1b[C",
        "\x1b[6~",
        "\x1b[<0;20;2M",
        "\x1b[200~x\x1b[201~",
    ];
    let mut pty = Pty::ringlab("");
    pty.wait_for("keys");
    for _ in 0..100 {
        (0..10).for_each(|_| _ = pty.type_keys(input.choose(&mut random).unwrap()));
        pty.master.resize(size(random.random_range(0..81), random.random_range(0..25))).unwrap();
    }
    pty.master.resize(size(80, 24)).unwrap();
    pty.type_keys("\rl5\x1b[C\x1b[C\x1b[C").wait_for("16.7% of all keys are gone");
    assert_eq!(pty.type_keys("q").exit_code(), 0);
    assert_restored(&mut pty);
}
