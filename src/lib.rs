//! A JavaScript interpreter whose call stack, heap and event loop you can watch, test and search.

pub mod regexp;
