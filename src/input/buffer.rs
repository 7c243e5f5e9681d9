//! The text of a chunk, which is borrowed from a slice or owned, and may start inside its bytes.

use std::borrow::Cow;
use std::io;
use std::ops::Deref;

use crate::os::make_room;

#[derive(Default)]
pub(crate) struct Buffer<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub start: usize,
}

impl<'a> Buffer<'a> {
    pub fn new(text: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { bytes: text.into(), start: 0 }
    }

    pub fn into_owned(self) -> Buffer<'static> {
        match self.bytes {
            Cow::Borrowed(_) => Buffer::new(self.to_vec()),
            Cow::Owned(bytes) => Buffer { bytes: bytes.into(), start: self.start },
        }
    }

    pub fn append(&mut self, text: &[u8]) -> io::Result<()> {
        let bytes = self.bytes.to_mut();
        make_room(bytes, bytes.len() + text.len())?;
        bytes.extend_from_slice(text);
        Ok(())
    }
}

impl Deref for Buffer<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[self.start..]
    }
}
