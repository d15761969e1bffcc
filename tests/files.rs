//! What a program can do to files, on the disk and in the memory that `explore` lays over it.

mod command;

use std::path::Path;

use command::{folder_of, run_in};

const PRELUDE: &str = "const fs = require('fs');
    const attempt = (action) => { try { console.log(action()); } catch (error) { console.log(error.code); } };";

/// What the program prints, with leave to write in `out`. `explore` goes first, since it changes nothing.
fn explored_and_run(folder: &Path, program: &str) -> [String; 2] {
    let program = format!("{PRELUDE}{program}");
    let options = ["-e", &program, "--allow-write", "out"];
    let report = run_in(folder, &[&["explore", "--format", "json"][..], &options].concat(), "").stdout;
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    [report["outcomes"][0]["stdout"].as_str().unwrap().to_owned(), run_in(folder, &options, "").stdout]
}

#[test]
fn writing_gives_what_it_gave_in_node() {
    let program = "const text = (path) => fs.readFileSync(path, 'utf8'), { O_WRONLY, O_APPEND } = fs.constants;
        attempt(() => (fs.writeFileSync('out/old', 'X', { flag: 'r+' }), text('out/old')));
        attempt(() => (fs.writeSync(fs.openSync('out/old', O_WRONLY | O_APPEND), '!'), text('out/old')));
        attempt(() => fs.writeFileSync('out/old', '', { flag: 'wx' }));
        attempt(() => fs.writeFileSync('out/absent/../new', ''));
        attempt(() => (fs.mkdirSync('out/a/../b/c', { recursive: true }), fs.readdirSync('out').join()));
        attempt(() => fs.renameSync('out/a', 'out/b'));
        attempt(() => (fs.renameSync('out/b', 'out/a'), fs.existsSync('out/a/c') && !fs.existsSync('out/b/c')));
        attempt(() => (fs.rmdirSync('out/a', { recursive: true }), fs.readdirSync('out').join()));
        fs.promises.writeFile('out/new', ['a', Buffer.from('b')]).then(() => console.log(text('out/new')));";
    let expected = "Xld\nXld!\nEEXIST\nENOENT\na,b,old\nENOTEMPTY\ntrue\nold\nab\n";
    assert_eq!(explored_and_run(&folder_of("writing", &[("out/old", b"old")]), program), [expected; 2]);
}

#[cfg(unix)]
#[test]
fn changing_a_link_does_not_bring_in_what_it_leads_to() {
    let folder = folder_of("links", &[("app/package.json", b"{}"), ("app/out/old", b""), ("other/secret", b"secret")]);
    for (target, link) in [("../../other", "app/out/away"), ("../../other/secret", "app/out/alias")] {
        std::os::unix::fs::symlink(target, folder.join(link)).unwrap();
    }
    let program = "const move = (path) => (fs.renameSync(path, 'out/new'), fs.readFileSync('out/new', 'utf8'));
        attempt(() => move('out/absent/../away/secret'));
        attempt(() => move('out/alias'));
        attempt(() => (fs.unlinkSync('out/away'), fs.mkdirSync('out/away'), fs.readdirSync('out/away')));";
    let expected = ["ENOENT\nENOTSUP\nENOTSUP\n", "ENOENT\nERR_ACCESS_DENIED\n[]\n"];
    assert_eq!(explored_and_run(&folder.join("app"), program), expected);
}

#[test]
fn a_program_in_a_hidden_folder_reads_beside_itself_and_a_refusal_is_relative() {
    let program = b"console.log(require('./data')); require('fs').readFileSync('.env')";
    let folder = folder_of("hidden", &[("package.json", b"{}"), (".a/main.js", program), (".a/data.json", b"1")]);
    let run = run_in(&folder, &[".a/main.js"], "");
    assert_eq!((run.code, run.stdout.as_str()), (1, "1\n"));
    assert!(run.stderr.contains("Access to '.env' is not allowed"), "{}", run.stderr);
}

#[test]
fn the_standard_streams_have_paths() {
    let program = "const fs = require('fs'); fs.readSync(0, Buffer.alloc(1));
        fs.writeFileSync('/dev/stdout', fs.readFileSync('/dev/stdin', 'utf8'))";
    assert_eq!(run_in(Path::new("."), &["-e", program], "typed").stdout, "yped");
}

#[test]
fn a_module_too_large_for_the_memory_limit_is_not_read() {
    let folder = folder_of("large", &[("large.js", &vec![b' '; 30 << 20])]);
    let run = run_in(&folder, &["-e", "require('./large')", "--max-memory", "20MB"], "");
    assert!(run.code == 3 && run.stderr.contains("--> [eval]:1:1"), "{}", run.stderr);
}
