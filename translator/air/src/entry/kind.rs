//! The kinds of function that a library lists.

use airlift_abi::Stage;

/// What a function is for. Only those of a [`Stage`] have an [`Entry`](super::Entry); the rest are listed and refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FunctionKind {
    /// A function of a stage that airlift translates.
    Stage(Stage),
    /// A mesh function.
    Mesh,
    /// An object function.
    Object,
    /// A function that others call through a table.
    Visible,
    /// An intersection function of a ray tracer.
    Intersection,
}

impl FunctionKind {
    /// How it is spelled in AIR, as in `!air.kernel`.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Stage(stage) => stage.keyword(),
            Self::Mesh => "mesh",
            Self::Object => "object",
            Self::Visible => "visible",
            Self::Intersection => "intersection",
        }
    }

    /// The kind of the functions in a named metadata list, such as `air.kernel`.
    pub(crate) fn of_list(name: &str) -> Option<Self> {
        let word = name.strip_prefix("air.")?;
        let stages = Stage::ALL.iter().copied().map(Self::Stage);
        let others = [Self::Mesh, Self::Object, Self::Visible, Self::Intersection];
        stages.chain(others).find(|kind| kind.keyword() == word)
    }

    /// Its stage, if airlift translates functions of this kind.
    pub fn stage(self) -> Option<Stage> {
        match self {
            Self::Stage(stage) => Some(stage),
            Self::Mesh | Self::Object | Self::Visible | Self::Intersection => None,
        }
    }
}
