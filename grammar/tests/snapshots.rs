//! Pins the tree or the error of every case in `sources/`, where a line of `---` separates cases.

use loopscope_grammar::{Goal, Options, outline, parse};

#[test]
fn trees_and_errors() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sources")).unwrap() {
        let path = file.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let options =
            Options { goal: if name == "modules" { Goal::Module } else { Goal::Script }, ..Options::default() };
        let cases = std::fs::read_to_string(&path).unwrap();
        let reports: Vec<String> = cases.trim_end().split("\n---\n").map(|source| report(source, &options)).collect();
        insta::assert_snapshot!(name, reports.join("\n"));
    }
}

fn report(source: &str, options: &Options) -> String {
    let quoted: String = source.lines().map(|line| format!("> {line}\n")).collect();
    match parse(source, options) {
        Ok(program) => quoted + &outline(&program),
        Err(error) => {
            let (start, end) = (error.span.start as usize, error.span.end as usize);
            let hint = error.hint.map(|hint| format!("hint: {hint}\n")).unwrap_or_default();
            format!("{quoted}{:?} at {start} {:?}: {}\n{hint}", error.kind, &source[start..end], error.message)
        }
    }
}
