//! The `trifold` command.

/// A build makes millions of small allocations, and this takes a fifth off its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    trifold::cli::main()
}
