//! Runs jobs in [worker processes](airdiff_worker).

mod pool;
mod process;
mod serve;
mod wire;

pub use pool::Workers;
pub use serve::serve;
