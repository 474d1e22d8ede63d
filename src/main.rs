fn main() -> std::process::ExitCode {
    koga::main()
}
