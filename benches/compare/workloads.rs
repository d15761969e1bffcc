//! Puts each workload together as one plain script that every engine can run. Outside code comes from npm.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::Engine;

const PACKAGES: [&str; 4] = ["benchmark-octane@1.0.1", "acorn@8.15.0", "marked@15.0.12", "lodash@4.17.21"];
/// Octane's programs, and the share of Octane's own fixed iteration counts that each runs.
const OCTANE: [(&str, f64); 8] = [
    ("richards", 0.04),
    ("deltablue", 0.04),
    ("crypto", 0.08),
    ("raytrace", 0.08),
    ("earley-boyer", 0.08),
    ("regexp", 0.12),
    ("splay", 0.3),
    ("navier-stokes", 0.12),
];
const LIBRARIES: [(&str, &str); 3] =
    [("acorn", "acorn/dist/acorn.js"), ("marked", "marked/lib/marked.umd.js"), ("lodash", "lodash/lodash.js")];
const SWEEP_SIZES: [u32; 3] = [3_000, 30_000, 300_000];
const INTERPRETERS: &[Engine] = &[Engine::QuickJs, Engine::JitlessNode];

pub struct Workload {
    pub group: &'static str,
    pub name: String,
    pub file: PathBuf,
    pub peers: &'static [Engine],
}

type Fallible<T> = Result<T, Box<dyn Error>>;

pub fn prepare(is_wanted: impl Fn(&str, &str) -> bool) -> Fallible<Vec<Workload>> {
    let (sources, scratch) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("benches"),
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("workloads"),
    );
    fs::create_dir_all(&scratch)?;
    let (own, package) =
        (|path: &str| fs::read_to_string(sources.join(path)), |path: &str| read_package(&scratch, path));
    let mut workloads = Vec::new();
    let mut add = |group, name: &str, peers, text: &dyn Fn() -> Fallible<String>| -> Fallible<()> {
        if is_wanted(group, name) {
            let file = scratch.join(format!("{group}-{name}.js"));
            fs::write(&file, text()?)?;
            workloads.push(Workload { group, name: name.to_owned(), file, peers });
        }
        Ok(())
    };
    for (name, share) in OCTANE {
        let octane = |file: &str| package(&format!("benchmark-octane/lib/octane/{file}.js"));
        add("octane", name, INTERPRETERS, &|| {
            Ok(format!("{}\n{}\nvar SHARE = {share};\n{}", octane("base")?, octane(name)?, own("octane.js")?))
        })?;
    }
    for (name, path) in LIBRARIES {
        add("libraries", name, INTERPRETERS, &|| {
            let (code, sample) = (package(path)?, serde_json::to_string(&package("lodash/lodash.js")?)?);
            let library = format!(
                "const module = {{ exports: {{}} }}, exports = module.exports;\n{code}\nreturn module.exports;"
            );
            Ok(format!(
                "const library = (function () {{ {library} }})();\nconst SAMPLE = {sample};\n{}",
                own(&format!("libraries/{name}.js"))?
            ))
        })?;
    }
    for (group, peers) in [("modern", INTERPRETERS), ("memory", &[Engine::QuickJs]), ("host", &[Engine::Node])] {
        let mut files =
            fs::read_dir(sources.join(group))?.map(|entry| Ok(entry?.path())).collect::<Fallible<Vec<_>>>()?;
        files.sort();
        for file in files {
            add(group, &file.file_stem().unwrap_or_default().to_string_lossy(), peers, &|| {
                Ok(fs::read_to_string(&file)?)
            })?;
        }
    }
    for (group, peers) in [("sweep", &[Engine::QuickJs]), ("host-sweep", &[Engine::Node])] {
        let cases = own(&format!("{group}.js"))?;
        let methods = cases.lines().filter_map(|line| line.strip_prefix("  ")?.strip_suffix("(n) {"));
        for (name, size) in methods.flat_map(|name| SWEEP_SIZES.map(|size| (name, size))) {
            let run = format!("Promise.resolve(cases.{name}({size})).then((result) => console.log(String(result)));");
            add(group, &format!("{name}-{size}"), peers, &|| Ok(format!("{cases}\n{run}")))?;
        }
    }
    Ok(workloads)
}

fn read_package(scratch: &Path, path: &str) -> Fallible<String> {
    let file = scratch.join("node_modules").join(path);
    if !file.exists() {
        let npm = Command::new("npm")
            .args(["install", "--silent", "--ignore-scripts", "--prefix"])
            .arg(scratch)
            .args(PACKAGES)
            .status();
        npm.ok().filter(|status| status.success()).ok_or("npm could not install the benchmark's packages")?;
    }
    Ok(fs::read_to_string(file)?)
}
