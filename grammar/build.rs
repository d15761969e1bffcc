//! Generates the parse tables, and hands them to our driver in place of LALRPOP's.

use std::{env, error::Error, fs, path::Path};

const STOCK_DRIVER: &str = "__state_machine::Parser::drive(";

fn main() -> Result<(), Box<dyn Error>> {
    lalrpop::Configuration::new()
        .use_cargo_dir_conventions()
        .emit_rerun_directives(true)
        .force_build(true)
        .process()?;

    // The generated tables are private, and this one call is the only place where they leave their module.
    let path = Path::new(&env::var("OUT_DIR")?).join("javascript.rs");
    let generated = fs::read_to_string(&path)?;
    assert_eq!(generated.matches(STOCK_DRIVER).count(), 1, "LALRPOP's output has changed shape");
    Ok(fs::write(path, generated.replace(STOCK_DRIVER, "crate::driver::drive(b, "))?)
}
