//! A value for the input and a value for the output.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct InOut<T> {
    pub input: T,
    pub output: T,
}
