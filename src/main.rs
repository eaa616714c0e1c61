//! The `trifold` command.

/// This takes a fifth off the time of a PDF, and of an edit to a large site.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    #[cfg(target_os = "linux")]
    restart_if_addresses_are_limited();
    trifold::cli::main()
}

/// The allocator reserves a gigabyte of addresses before `main`, which under `ulimit -v` leaves too
/// few for threads. Only a variable that is set before the process starts can make it take less.
#[cfg(target_os = "linux")]
#[allow(clippy::disallowed_methods, reason = "no build script runs this")]
fn restart_if_addresses_are_limited() {
    use std::env;
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    const RESERVE: &str = "MIMALLOC_ARENA_RESERVE";

    let is_limited = rlimit::Resource::AS.get().is_ok_and(|(soft, _)| soft != rlimit::INFINITY);
    if is_limited
        && env::var_os(RESERVE).is_none()
        && let Ok(program) = env::current_exe()
    {
        // This returns only if it fails, and then the present process may still have room.
        _ = Command::new(program).args(env::args_os().skip(1)).env(RESERVE, "32MiB").exec();
    }
}
