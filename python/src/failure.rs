//! The library's errors and panics as Python's exceptions.

use std::any::Any;

use nimlab::{Error, ErrorKind};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

pyo3::import_exception!(nimlab._errors, InputError);
pyo3::import_exception!(nimlab._errors, LimitError);
pyo3::import_exception!(nimlab._errors, NimlabError);

pub type Fallible<T> = Result<T, Failure>;

pub enum Failure {
    Library(Error),
    Python(PyErr),
}

impl Failure {
    pub fn input(message: impl Into<String>) -> Self {
        Error::input(message).into()
    }

    /// Says where the library's error happened.
    pub fn at(self, place: impl std::fmt::Display) -> Self {
        if let Self::Library(error) = self { error.at(place).into() } else { self }
    }

    /// What unwound the stack: an exception on its way through the library, or a panic.
    pub fn of_unwinding(payload: Box<dyn Any + Send>) -> Self {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        let message = format!("a fault in nimlab itself: {}", message.unwrap_or("it panicked"));
        payload.downcast::<PyErr>().map_or_else(|_| Error::failure(message).into(), |raised| Self::Python(*raised))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let error = match failure {
            Failure::Python(raised) => return raised,
            Failure::Library(error) => error,
        };
        match error.kind() {
            ErrorKind::Input => InputError::new_err(error.to_string()),
            ErrorKind::Limit => LimitError::new_err((error.to_string(), error.most_allowed())),
            ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
            _ => NimlabError::new_err(error.to_string()),
        }
    }
}
