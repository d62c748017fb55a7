//! Makes the changes that findings suggest.

mod bounds;
mod journal;
mod plan;
mod splice;
mod version_control;

pub use bounds::Bounds;
pub use journal::Journal;
pub use plan::{Obstacle, Plan, Rewrite};
pub use splice::splice;
pub use version_control::{Tolerance, check_version_control};
