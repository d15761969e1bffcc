//! The library with its default settings, on an ordinary thread.

use std::rc::Rc;
use std::thread;

use loopscope::hosts::{Settings, Surface};
use loopscope::system::Captured;
use loopscope::{Failure, Session};

fn evaluate(text: String) -> Result<(), Failure> {
    let run = move || {
        let mut session = Session::new(Settings::default(), Surface::new(Rc::new(Captured::default())))?;
        session.evaluate(&text).map(drop)
    };
    thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap()
}

#[test]
fn deep_source_is_refused_before_the_stack_runs_out() {
    for (open, close) in [("[", "]"), ("{", "}"), ("for (;0;)", ";"), ("`${", "}`"), ("({ a:", "})")] {
        let nested = |depth: usize| format!("{}1{}", open.repeat(depth), close.repeat(depth));
        assert_eq!(evaluate(nested(60)), Ok(()), "{open}");
        let refusal = evaluate(nested(3000)).unwrap_err().to_string();
        assert!(refusal.contains("Maximum call stack size exceeded"), "{open}: {refusal}");
    }
}

#[test]
fn the_deepest_source_compiles_at_the_bottom_of_a_recursion() {
    let source = "[".repeat(250) + &"]".repeat(250);
    let text = format!("(function down() {{ try {{ down(); }} catch {{ eval('{source}'); }} }})()");
    assert_eq!(evaluate(text), Ok(()));
}
