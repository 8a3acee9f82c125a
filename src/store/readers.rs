//! Opens inputs, answers and other files for reading.

use std::io::{self, Read};
use std::path::Path;

use crate::base::cannot;
use crate::model::{Answer, Test};
use crate::os;
use crate::text::Readable;

impl Readable for &Path {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(os::open_regular(self).map_err(cannot("read", self))?))
    }
}

impl Readable for Answer {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(os::open_regular(&self.path).map_err(cannot("read", &self.path))?))
    }
}

impl Readable for Test {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        let what = if self.is_link { "cannot follow this link to an input" } else { "cannot read the input" };
        match os::open_regular(&self.input) {
            Ok(file) => Ok(Box::new(file)),
            Err(error) => Err(io::Error::new(error.kind(), format!("{what}: {error}"))),
        }
    }
}
