fn main() {
    trifold::Build::new().build_script();
}
