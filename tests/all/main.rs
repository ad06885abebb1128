//! All integration tests, in one program so that they link once.

mod blackboard;
mod causes;
mod command_line;
mod input_files;
mod journeys;
mod known_answers;
mod lessons;
#[cfg(target_os = "linux")]
mod limits;
mod loss;
mod manual;
mod models;
mod overload;
mod properties;
#[cfg(unix)]
mod pty;
mod reference;
mod scenario_files;
mod screens;
mod storm;
mod support;
mod swift_rings;
mod systems;
#[cfg(unix)]
mod terminal;
