//! The subcommands. Each is a module with its `Arguments` and a function `run`.

mod accuracy;
mod bench;
mod bisect;
mod compare;
mod completions;
mod corpus;
mod cube;
mod devices;
mod keep;
mod mutate;
mod record;
mod reduce;
mod report;
mod run;
mod sweep;
mod triage;
mod worker;

use crate::Status;

macro_rules! commands {
    ($($name:ident $module:ident,)*) => {
        #[derive(Debug, clap::Subcommand)]
        pub enum Command { $($name($module::Arguments),)* }

        impl Command {
            pub fn run(self) -> anyhow::Result<Status> {
                match self { $(Self::$name(arguments) => $module::run(arguments),)* }
            }
        }
    };
}

// In the order of `--help`.
commands! {
    Run run,
    Sweep sweep,
    Record record,
    Report report,
    Compare compare,
    Triage triage,
    Reduce reduce,
    Bisect bisect,
    Keep keep,
    Accuracy accuracy,
    Bench bench,
    Mutate mutate,
    Cube cube,
    Corpus corpus,
    Devices devices,
    Completions completions,
    Worker worker,
}
