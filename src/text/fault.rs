//! Why parsing stopped, in words that show what is really in the file.

use super::{is_blank, is_line_end, line_start, visible};

/// How many bytes on each side of a fault a message may show.
pub(super) const CONTEXT: usize = 40;

pub(crate) type Parsed<T> = Result<T, Stop>;

#[derive(Debug)]
pub(crate) enum Stop {
    /// The chunk ends inside a case, which has at least this many more lines with text.
    NeedMore(usize),
    Fault(Box<Fault>),
}

impl Stop {
    /// The same stop, in a case that has `more` lines after the one being read.
    pub(super) fn before_lines(self, more: usize) -> Self {
        if let Self::NeedMore(lines) = self { Self::NeedMore(lines + more) } else { self }
    }
}

#[derive(Debug)]
pub(crate) struct Fault {
    /// An offset into the chunk.
    pub at: usize,
    pub expected: String,
    pub found: String,
}

/// Names what stands at `at`.
pub(super) fn describe(text: &[u8], at: usize) -> String {
    let name = match text[at..] {
        [] => "the end of the input",
        [b'\r', ..] => "a carriage return (CR or CRLF line end)",
        [b'\n', ..] if line_start(text, at) == at => "a blank line",
        [b'\n', ..] => "the end of the line",
        [b' ', ..] => "a space",
        [b'\t', ..] => "a tab",
        [0, ..] => "a NUL byte (binary data, or UTF-16 without a byte-order mark)",
        [0x1a, ..] => "a Ctrl-Z byte",
        [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "a byte-order mark",
        [0xc2, 0xa0, ..] => "a no-break space",
        [byte, ..] if !byte.is_ascii_graphic() => {
            return format!("the byte 0x{byte:02x}, which is not printable ASCII");
        }
        ref rest => {
            let length = rest.iter().take(CONTEXT).take_while(|&&byte| !is_blank(byte)).count();
            let more = if length == CONTEXT { "..." } else { "" };
            return format!("`{}{more}`", visible(&rest[..length]));
        }
    };
    name.to_owned()
}

/// The part of the line around `at`, made visible, and where `at` falls in it.
pub(crate) fn excerpt(text: &[u8], at: usize) -> (String, usize) {
    let before = visible(&text[line_start(text, at).max(at.saturating_sub(CONTEXT))..at]);
    let rest = &text[at..];
    let length = rest.iter().take(CONTEXT).take_while(|&&byte| !is_line_end(byte)).count();
    // A carriage return is shown only where it is the fault.
    let length = if rest.starts_with(b"\r") { 1 } else { length };
    (format!("{before}{}", visible(&rest[..length])), before.len())
}
