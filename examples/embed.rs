//! Embeds the interpreter, gives it a function written in Rust, and advances its clock.
//!
//! Run it with `cargo run --example embed`.

use std::rc::Rc;
use std::time::Duration;

use loopscope::hosts::{Settings, Surface};
use loopscope::runtime::Native;
use loopscope::system::StandardStreams;
use loopscope::{Failure, Session};

/// The `?` passes on whatever the argument's `toString` throws.
static SHOUT: Native = Native::new("shout", 1, |vm, call| {
    let text = vm.to_text(call.arg(0))?;
    Ok(vm.new_string(&text.to_uppercase()).into())
});

fn main() -> Result<(), Failure> {
    let mut session = Session::new(Settings::default(), Surface::new(Rc::new(StandardStreams::default())))?;
    session.define(&SHOUT);
    session.evaluate("let hours = 0; setInterval(() => console.log(shout(`hour ${++hours}`)), 3_600_000)")?;

    // This takes no real time.
    session.advance(Duration::from_hours(3))?;

    assert_eq!(session.evaluate("hours")?.as_number(), Some(3.0));
    for pending in session.pending() {
        println!("still pending: {}", pending.code);
    }
    Ok(())
}
