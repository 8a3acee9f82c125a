//! Opens inputs, answers and other files for reading.

use std::io::{self, Read};
use std::path::Path;

use crate::base::{cannot_read, explained, say};
use crate::model::{Answer, Test};
use crate::os;
use crate::text::Readable;

impl Readable for &Path {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(os::open_regular(self).map_err(cannot_read(self))?))
    }
}

impl Readable for Answer {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(os::open_regular(&self.path).map_err(cannot_read(&self.path))?))
    }
}

impl Readable for Test {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        let explain = |error| {
            if self.is_link {
                say!("the input is a link that cannot be followed: {error}", error)
            } else {
                say!("cannot read the input: {error}", error)
            }
        };
        Ok(Box::new(os::open_regular(&self.input).map_err(explained(explain))?))
    }
}
