// Games are parsed on one thread and freed on another, which the system's allocator does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A static glibc would load the system's own modules for finding hosts, which crash unless they
/// are of its version. `/etc/hosts` and DNS are built in.
#[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
#[expect(unsafe_code)]
fn use_built_in_resolver() {
    use std::ffi::{c_char, c_int};

    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, sources: *const c_char) -> c_int;
    }
    for (database, sources) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
        // SAFETY: both are C strings that live for ever, and no other thread has started.
        unsafe { __nss_configure_lookup(database.as_ptr(), sources.as_ptr()) };
    }
}

fn main() -> std::process::ExitCode {
    #[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
    use_built_in_resolver();
    koga::main()
}
