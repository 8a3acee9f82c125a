//! The `inp2out` command.

fn main() -> std::process::ExitCode {
    inp2out::main()
}
