//! The subcommands. Each is a module with its `Arguments` and a function `run`.

mod completions;
mod corpus;
mod devices;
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
    Corpus corpus,
    Devices devices,
    Completions completions,
    Worker worker,
}
