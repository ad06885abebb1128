//! The `ringlab` program.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    ringlab::cli::main()
}
