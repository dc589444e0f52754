//! Tells the linker where xtask found libmceliece, gives PQClean our generator in place of a system
//! call, and passes liboqs's questions about the processor through us.

fn main() {
    println!("cargo::rerun-if-env-changed=LIBMCELIECE_DIR");
    if let Ok(folder) = std::env::var("LIBMCELIECE_DIR") {
        println!("cargo::rustc-link-search=native={folder}");
    }
    println!("cargo::rustc-link-arg=-Wl,--wrap=PQCRYPTO_RUST_randombytes");
    println!("cargo::rustc-link-arg=-Wl,--wrap=OQS_CPU_has_extension");
}
