//! The `glyphmill` command.

fn main() -> std::process::ExitCode {
    glyphmill::cli::main()
}
