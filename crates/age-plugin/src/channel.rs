//! The stanzas that pass between age and a plugin. They carry identities and file keys, so every
//! buffer here is wiped, and none grows while it holds one.

use std::io::{self, ErrorKind, Read, Take, Write};
use std::ops::Range;

use base64ct::{Base64Unpadded, Encoding};
use codekem::layout;
use zeroize::Zeroizing;

/// Room for the arguments of other plugins' stanzas, which age passes on too.
const MAX_LINE_BYTES: usize = 128 << 10;
/// Room for a header with 5,000 recipients.
const MAX_INPUT_BYTES: u64 = 64 << 20;
const BODY_COLUMNS: usize = 64;
const BODY_LINE_BYTES: usize = BODY_COLUMNS / 4 * 3;

pub struct Command {
    line: Zeroizing<Vec<u8>>,
    pub body: Zeroizing<Vec<u8>>,
}

impl Command {
    /// Its name, and then its arguments.
    pub fn words(&self) -> Vec<&[u8]> {
        self.line.split(|&byte| layout::is_space(byte, &[(b' ', b' ')])).collect()
    }
}

pub struct Channel<'a> {
    input: Take<&'a mut dyn Read>,
    output: &'a mut dyn Write,
    buffer: Zeroizing<Vec<u8>>,
    unread: Range<usize>,
}

pub fn breach(cause: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, format!("age's plugin protocol is broken: {cause}"))
}

impl<'a> Channel<'a> {
    pub fn new(input: &'a mut dyn Read, output: &'a mut dyn Write) -> Self {
        let buffer = Zeroizing::new(vec![0; MAX_LINE_BYTES]);
        Self { input: Read::take(input, MAX_INPUT_BYTES), output, buffer, unread: 0..0 }
    }

    /// The client's next command, or `None` when it is done.
    pub fn receive(&mut self) -> io::Result<Option<Command>> {
        let line = layout::strip_prefix(self.line()?, b"-> ");
        let line = Zeroizing::new(line.ok_or_else(|| breach("a line is no command"))?.to_vec());
        let mut body = Zeroizing::new(Vec::with_capacity(BODY_LINE_BYTES));
        let mut room = Zeroizing::new([0; BODY_LINE_BYTES]);
        loop {
            let bytes = Base64Unpadded::decode(self.line()?, &mut *room)
                .map_err(|_| breach("a body is not canonical base64 in 64 columns"))?;
            body.extend_from_slice(bytes);
            if bytes.len() < BODY_LINE_BYTES {
                return Ok((!layout::equal(&line, b"done")).then_some(Command { line, body }));
            }
        }
    }

    fn line(&mut self) -> io::Result<&[u8]> {
        let mut length = 0;
        loop {
            if length == self.unread.len() {
                self.refill()?;
            }
            let start = self.unread.start;
            if layout::is_space(self.buffer[start + length], &[(b'\n', b'\n')]) {
                self.unread.start += length + 1;
                return Ok(&self.buffer[start..start + length]);
            }
            length += 1;
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
        }
        let cause = loop {
            match self.input.read(&mut self.buffer[self.unread.end..]) {
                Ok(0) if self.unread.end == MAX_LINE_BYTES => {
                    break format!("a line has more than {} KiB", MAX_LINE_BYTES >> 10);
                }
                Ok(0) if self.input.limit() == 0 => {
                    break format!("the client sent more than {} MiB", MAX_INPUT_BYTES >> 20);
                }
                Ok(0) => break "the client left before the end".into(),
                Ok(count) => {
                    self.unread.end += count;
                    return Ok(());
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        };
        Err(breach(&cause))
    }

    /// Sends a command, which the client must accept.
    pub fn send(&mut self, line: &str, body: &[u8]) -> io::Result<()> {
        self.write(line, body)?;
        match self.receive()? {
            Some(reply) if reply.words()[0] == b"ok" => Ok(()),
            _ => Err(breach(&format!("the client did not accept `{line}`"))),
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.write("done", &[])
    }

    fn write(&mut self, line: &str, body: &[u8]) -> io::Result<()> {
        let (heading, lines) = (format!("-> {line}\n"), body.len() / BODY_LINE_BYTES + 1);
        let mut text =
            Zeroizing::new(Vec::with_capacity(heading.len() + lines * (BODY_COLUMNS + 1)));
        let mut room = Zeroizing::new([0; BODY_COLUMNS]);
        text.extend(heading.bytes());
        // The last line is short, even if that leaves it empty.
        for bytes in body.chunks(BODY_LINE_BYTES).chain([&[][..]]).take(lines) {
            let characters = Base64Unpadded::encode(bytes, &mut *room).expect("a line fits");
            text.extend_from_slice(characters.as_bytes());
            text.push(b'\n');
        }
        self.output.write_all(&text)
    }
}
